#include "core/io/netcdf/hdf5_field.h"

#include <fmt/core.h>
#include <netcdf.h>

#include <algorithm>
#include <atomic>

#include "core/base/error.h"
#include "core/io/cf/names.h"
#include "core/io/fields.h"
#include "core/io/netcdf/hdf5_chunks.h"
#include "core/io/netcdf/library.h"

namespace sounder::netcdf {
namespace {

/// Only the library's part of a read holds the lock.
class Hdf5Field final : public Field, public Chunked {
 public:
  Hdf5Field(FieldInfo info, std::shared_ptr<const Handle> handle, const cf::Variable& variable,
            std::string stored_name, io::Decoder decoder)
      : Field(std::move(info)),
        handle_(std::move(handle)),
        group_(variable.group),
        stored_name_(std::move(stored_name)),
        renamed_(stored_name_ != variable.name),
        id_(variable.id),
        decoder_(std::move(decoder)) {}

  void read(const Box& box, void* out) const override {
    const Index cells = cell_count(box);
    if (cells == 0) return;
    if (const io::ChunkReader* own = chunk_reader()) {
      if (needs_library_) {
        const auto lock = lock_netcdf();
        fit_cache(open_group(), Box(box.size(), {0, 1}));
      }
      return own->read(box, out);
    }
    const Index size = io::stored_size(decoder_.type);
    std::byte* stored = static_cast<std::byte*>(out) + cells * (size_of(precision()) - size);
    read_stored(box, stored);
    decoder_.decode(stored, size, cells, out);
  }

  Chunking chunking() const override {
    try {
      const io::ChunkReader* own = chunk_reader();
      return own != nullptr ? own->chunking() : Chunking();
    } catch (const DataError&) {
      return {};
    }
  }

 private:
  /// Needs the lock.
  int open_group() const {
    // HDF5 reads zeros beyond the end of a file that was cut while it was open.
    const io::InputFile unchanged(handle_->file());
    return handle_->group(group_);
  }

  /// Needs the lock. To size a cache netcdf-c opens the variable again by its plain name, and so
  /// gets the dimension in place of a variable that is stored under another.
  void fit_cache(int group, const Box& box) const {
    if (!renamed_) handle_->fit_cache(group, id_, box, io::stored_size(decoder_.type));
  }

  /// Null unless the variable has filtered chunks.
  const io::ChunkReader* chunk_reader() const {
    if (inspected_) return chunk_reader_.get();
    const auto lock = lock_netcdf();
    if (inspected_) return chunk_reader_.get();
    const Chunks chunks{grid().whole(), packed_chunk(open_group(), id_, grid().rank()),
                        io::stored_size(decoder_.type)};
    if (auto packing = chunks.lengths.empty()
                           ? std::nullopt
                           : StoredChunks(handle_->file().location, stored_name_).packing(chunks)) {
      needs_library_ = !packing->filters;
      io::Decoder decoder = decoder_;
      decoder.swap = packing->swapped;
      chunk_reader_ = std::make_unique<io::ChunkReader>(
          std::make_unique<Hdf5Chunks>(*handle_, name(), stored_name_, chunks, std::move(*packing)),
          chunks, std::move(decoder));
    }
    inspected_ = true;
    return chunk_reader_.get();
  }

  void read_stored(const Box& box, std::byte* out) const {
    const auto lock = lock_netcdf();
    const int group = open_group();
    fit_cache(group, box);
    std::vector<std::size_t> start;
    std::vector<std::size_t> count;
    for (const Range& range : box) {
      start.push_back(range.begin);
      count.push_back(range.count);
    }
    check_netcdf(nc_get_vara(group, id_, start.data(), count.data(), out), handle_->file().path,
                 "read " + name());
  }

  std::shared_ptr<const Handle> handle_;
  std::string group_;
  std::string stored_name_;
  bool renamed_;
  int id_;
  io::Decoder decoder_;
  /// Set on first use, under the library's lock.
  mutable std::unique_ptr<io::ChunkReader> chunk_reader_;
  mutable bool needs_library_ = false;
  mutable std::atomic<bool> inspected_{false};
};

/// The variable's name in HDF5. A variable that has a dimension's name without being its coordinate
/// is stored with a prefix.
std::string name_in_hdf5(const cf::Schema& schema, const cf::Variable& variable) {
  for (std::size_t d = 0; d < schema.dimensions.size(); ++d) {
    if (schema.dimensions[d].path == variable.name &&
        (variable.dimensions.empty() || variable.dimensions[0] != d)) {
      return fmt::format("{}_nc4_non_coord_{}", cf::group_of(variable.name),
                         cf::bare_name(variable.name));
    }
  }
  return variable.name;
}

}  // namespace

FieldPtr hdf5_field(FieldInfo info, std::shared_ptr<const Handle> handle, const cf::Schema& schema,
                    const cf::Variable& variable, io::Decoder decoder) {
  info.precision = decoder.precision();
  std::string stored_name = name_in_hdf5(schema, variable);
  const Grid whole = info.grid;
  // netcdf-c scrambles a box that reaches beyond what was written along an inner unlimited
  // dimension, so it is asked only for what is there.
  const auto is_unlimited = [&](std::size_t d) { return schema.dimensions[d].unlimited; };
  if (whole.rank() > 1 &&
      std::any_of(variable.dimensions.begin() + 1, variable.dimensions.end(), is_unlimited)) {
    const auto lock = lock_netcdf();
    handle->group("/");  // Opens the file, if it isn't open.
    const std::vector<Index> sizes = StoredChunks(handle->file().location, stored_name).sizes();
    for (std::size_t d = 0; sizes.size() == whole.rank() && d < sizes.size(); ++d) {
      if (sizes[d] < whole.axes[d]->size)
        info.grid.axes[d] = std::make_shared<const Axis>(Axis{whole.axes[d]->name, sizes[d]});
    }
  }
  FieldPtr field = std::make_shared<Hdf5Field>(std::move(info), std::move(handle), variable,
                                               std::move(stored_name), std::move(decoder));
  for (std::size_t d = 0; d < whole.rank(); ++d) {
    if (field->grid().axes[d] != whole.axes[d]) field = io::shifted(field, d, whole.axes[d], 0);
  }
  return field;
}

}  // namespace sounder::netcdf
