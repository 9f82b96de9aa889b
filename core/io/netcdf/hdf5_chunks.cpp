#include "core/io/netcdf/hdf5_chunks.h"

#include "core/io/netcdf/library.h"

namespace sounder::netcdf {

Hdf5Chunks::Hdf5Chunks(const Handle& handle, std::string name, std::string stored_name,
                       Chunks chunks, Packing packing)
    : handle_(handle),
      name_(std::move(name)),
      stored_name_(std::move(stored_name)),
      chunks_(std::move(chunks)),
      packing_(std::move(packing)) {}

std::vector<io::ChunkSource::Load> Hdf5Chunks::find(std::span<const Box> chunks) {
  const auto file = std::make_shared<const io::InputFile>(handle_.file());
  std::vector<Load> loads;
  if (chunks.empty()) return loads;
  const auto lock = lock_netcdf();
  handle_.group("/");  // Opens the file, if it isn't open.
  const StoredChunks variable(handle_.file().location, stored_name_);
  for (const Box& cells : chunks) {
    if (auto stored =
            packing_.filters ? variable.find(chunks_, cells, packing_.addressable) : std::nullopt) {
      loads.emplace_back(
          [this, cells, file, own = std::make_shared<StoredChunk>(std::move(*stored))] {
            return inflate(*own, cells, *file);
          });
      continue;
    }
    std::optional<ChunkBytes> values = variable.values(chunks_, cells);
    if (!values) {
      io::refuse_chunk(
          handle_.file().path, name_, cells,
          packing_.filters ? "is damaged" : "is damaged, or needs a filter that HDF5 lacks");
    }
    loads.emplace_back(
        [own = std::make_shared<ChunkBytes>(std::move(*values))] { return std::move(*own); });
  }
  return loads;
}

ChunkBytes Hdf5Chunks::inflate(StoredChunk& stored, const Box& cells,
                               const io::InputFile& file) const {
  const std::uint64_t address = stored.address.value_or(0);
  bool is_sound = address < file.size() && address + stored.size <= file.size();
  if (is_sound && stored.address) {
    stored.bytes = ChunkBytes(stored.size, chunks_.value_size);
    file.read(address, stored.bytes.data(), stored.size);
  }
  // If memory runs out meanwhile, the filters that were undone aren't undone again.
  stored.address.reset();
  const std::vector<Filter> filters = packing_.filters.value_or(std::vector<Filter>());
  for (std::size_t n = filters.size(); is_sound && n-- > 0; stored.skipped |= 1U << n) {
    if ((stored.skipped >> n & 1) == 0) is_sound = stored.bytes.undo(filters[n], chunks_.bytes());
  }
  if (!is_sound || stored.bytes.size() != chunks_.bytes())
    io::refuse_chunk(handle_.file().path, name_, cells, "is damaged");
  return std::move(stored.bytes);
}

}  // namespace sounder::netcdf
