#include "core/io/netcdf/stored_chunks.h"

#include <hdf5.h>

#include <algorithm>

namespace sounder::netcdf {
namespace {

/// Closes whatever HDF5 opened.
struct Owned {
  ~Owned() { H5Idec_ref(id); }

  hid_t id;
};

bool has_native_values(hid_t variable, Index size) {
  const Owned type{H5Dget_type(variable)};
  const Owned native{H5Tget_native_type(type.id, H5T_DIR_ASCEND)};
  return H5Tequal(type.id, native.id) > 0 && H5Tget_size(type.id) == static_cast<std::size_t>(size);
}

/// A variable may be shorter than an unlimited dimension that it shares with others.
bool has_shape(hid_t variable, hid_t settings, const Chunks& chunks) {
  const int rank = static_cast<int>(chunks.lengths.size());
  const Owned space{H5Dget_space(variable)};
  std::vector<hsize_t> sizes(rank);
  std::vector<hsize_t> lengths(rank);
  return H5Sget_simple_extent_ndims(space.id) == rank &&
         H5Sget_simple_extent_dims(space.id, sizes.data(), nullptr) == rank &&
         H5Pget_chunk(settings, rank, lengths.data()) == rank &&
         std::ranges::equal(sizes, chunks.whole, {}, {}, &Range::count) &&
         std::ranges::equal(lengths, chunks.lengths);
}

}  // namespace

StoredChunks::StoredChunks(const std::string& location, const std::string& variable)
    : file_(H5Fopen(location.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT)),
      variable_(H5Dopen2(file_, variable.c_str(), H5P_DEFAULT)) {}

StoredChunks::~StoredChunks() {
  H5Dclose(variable_);
  H5Fclose(file_);
}

std::vector<Index> StoredChunks::sizes() const {
  const Owned space{H5Dget_space(variable_)};
  std::vector<hsize_t> all(std::max(H5Sget_simple_extent_ndims(space.id), 0));
  H5Sget_simple_extent_dims(space.id, all.data(), nullptr);
  return {all.begin(), all.end()};
}

StoredChunks::Packing StoredChunks::packing(const Chunks& chunks) const {
  const Owned settings{H5Dget_create_plist(variable_)};
  if (!has_native_values(variable_, chunks.value_size) ||
      !has_shape(variable_, settings.id, chunks))
    return Packing::other;
  std::vector<H5Z_filter_t> filters;
  for (int n = 0; n < H5Pget_nfilters(settings.id); ++n)
    filters.push_back(
        H5Pget_filter2(settings.id, n, nullptr, nullptr, nullptr, 0, nullptr, nullptr));
  if (filters == std::vector{H5Z_FILTER_DEFLATE}) return Packing::deflated;
  return filters == std::vector{H5Z_FILTER_SHUFFLE, H5Z_FILTER_DEFLATE}
             ? Packing::shuffled_and_deflated
             : Packing::other;
}

std::vector<std::byte> StoredChunks::bytes(const Box& chunk, Index most) const {
  std::vector<hsize_t> corner;
  for (const Range& range : chunk) corner.push_back(range.begin);
  hsize_t size = 0;
  if (H5Dget_chunk_storage_size(variable_, corner.data(), &size) < 0 || size == 0 ||
      size > static_cast<hsize_t>(most))
    return {};
  std::vector<std::byte> all(size);
  std::uint32_t skipped = 0;
  if (H5Dread_chunk(variable_, H5P_DEFAULT, corner.data(), &skipped, all.data()) < 0 ||
      skipped != 0)
    return {};
  return all;
}

}  // namespace sounder::netcdf
