#include "core/io/netcdf/stored_chunks.h"

#include <hdf5.h>

#include <algorithm>

namespace sounder::netcdf {
namespace {

/// Closes whatever HDF5 opened.
struct OwnedHdf5Id {
  ~OwnedHdf5Id() { H5Idec_ref(id); }

  hid_t id;
};

/// The number that is registered for Zstandard.
constexpr H5Z_filter_t kZstandard = 32015;

/// Whether the byte order differs from this machine's. None unless the values are native numbers of
/// `size` bytes apart from that.
std::optional<bool> is_swapped(hid_t variable, Index size) {
  const OwnedHdf5Id type{H5Dget_type(variable)};
  const OwnedHdf5Id native{H5Tget_native_type(type.id, H5T_DIR_ASCEND)};
  if (H5Tget_size(type.id) != static_cast<std::size_t>(size)) return std::nullopt;
  if (H5Tequal(type.id, native.id) > 0) return false;
  const OwnedHdf5Id turned{H5Tcopy(type.id)};
  H5Tset_order(turned.id, H5Tget_order(native.id));
  return H5Tequal(turned.id, native.id) > 0 ? std::optional(true) : std::nullopt;
}

/// The variable's filters; none unless they are a shuffle, a compression and checksums, with the
/// shuffle first.
std::optional<std::vector<Filter>> known_filters(hid_t settings, Index value_size) {
  unsigned options = 0;
  if (H5Pget_chunk_opts(settings, &options) < 0 || options != 0) return std::nullopt;
  std::vector<Filter> filters;
  bool is_shuffled = false;
  bool is_compressed = false;
  for (int n = 0; n < H5Pget_nfilters(settings); ++n) {
    unsigned first = 0;
    std::size_t count = 1;
    const H5Z_filter_t id =
        H5Pget_filter2(settings, n, nullptr, &count, &first, 0, nullptr, nullptr);
    if (id == H5Z_FILTER_FLETCHER32 && std::ranges::count(filters, Filter::fletcher32) == 0) {
      filters.push_back(Filter::fletcher32);
    } else if (id == H5Z_FILTER_SHUFFLE && !is_shuffled && !is_compressed && first == value_size) {
      filters.push_back(Filter::shuffle);
      is_shuffled = true;
    } else if ((id == H5Z_FILTER_DEFLATE || id == kZstandard) && !is_compressed) {
      filters.push_back(id == kZstandard ? Filter::zstandard : Filter::deflate);
      is_compressed = true;
    } else {
      return std::nullopt;
    }
  }
  return filters;
}

/// HDF5 1.10 finds an address by going through all chunks, which costs as much for each as copying
/// some tens of bytes. It gives wrong ones after a user block, and with some of its newer indices.
bool is_addressable(hid_t file, hid_t variable, const Chunks& chunks) {
  constexpr Index kBytesOfAStep = 128;
  const OwnedHdf5Id settings{H5Fget_create_plist(file)};
  hsize_t user_block = 1;
  H5D_chunk_index_t index = H5D_CHUNK_IDX_NTYPES;
  return cell_count(chunks.numbers(chunks.whole)) < chunks.bytes() / kBytesOfAStep &&
         H5Pget_userblock(settings.id, &user_block) >= 0 && user_block == 0 &&
         H5Dget_chunk_index_type(variable, &index) >= 0 && index == H5D_CHUNK_IDX_BTREE;
}

std::vector<hsize_t> each_of(const Box& box, Index Range::*member) {
  std::vector<hsize_t> all;
  for (const Range& range : box) all.push_back(range.*member);
  return all;
}

/// A variable may be shorter than an unlimited dimension that it shares with others.
bool has_shape(hid_t variable, hid_t settings, const Chunks& chunks) {
  const int rank = static_cast<int>(chunks.lengths.size());
  const OwnedHdf5Id space{H5Dget_space(variable)};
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
  const OwnedHdf5Id space{H5Dget_space(variable_)};
  std::vector<hsize_t> all(std::max(H5Sget_simple_extent_ndims(space.id), 0));
  H5Sget_simple_extent_dims(space.id, all.data(), nullptr);
  return {all.begin(), all.end()};
}

std::optional<Packing> StoredChunks::packing(const Chunks& chunks) const {
  const OwnedHdf5Id settings{H5Dget_create_plist(variable_)};
  const std::optional<bool> swapped = is_swapped(variable_, chunks.value_size);
  if (!swapped || !has_shape(variable_, settings.id, chunks)) return std::nullopt;
  return Packing{known_filters(settings.id, chunks.value_size), *swapped,
                 is_addressable(file_, variable_, chunks)};
}

std::optional<StoredChunk> StoredChunks::find(const Chunks& chunks, const Box& chunk,
                                              bool by_address) const {
  const std::vector<hsize_t> corner = each_of(chunk, &Range::begin);
  hsize_t size = 0;
  if (H5Dget_chunk_storage_size(variable_, corner.data(), &size) < 0 || size == 0 ||
      size > static_cast<hsize_t>(2 * chunks.bytes()) + 4096)
    return std::nullopt;
  StoredChunk own{.size = static_cast<Index>(size)};
  haddr_t address = HADDR_UNDEF;
  hsize_t found = 0;
  if (by_address &&
      H5Dget_chunk_info_by_coord(variable_, corner.data(), &own.skipped, &address, &found) >= 0 &&
      found == size) {
    own.address = address;
    return own;
  }
  own.bytes = ChunkBytes(own.size, chunks.value_size);
  if (H5Dread_chunk(variable_, H5P_DEFAULT, corner.data(), &own.skipped, own.bytes.data()) < 0)
    return std::nullopt;
  return own;
}

std::optional<ChunkBytes> StoredChunks::values(const Chunks& chunks, const Box& chunk) const {
  const std::vector<hsize_t> lengths(chunks.lengths.begin(), chunks.lengths.end());
  const std::vector<hsize_t> origin(lengths.size());
  const std::vector<hsize_t> corner = each_of(chunk, &Range::begin);
  const std::vector<hsize_t> counts = each_of(chunk, &Range::count);
  const OwnedHdf5Id type{H5Dget_type(variable_)};
  const OwnedHdf5Id from{H5Dget_space(variable_)};
  const OwnedHdf5Id to{H5Screate_simple(static_cast<int>(lengths.size()), lengths.data(), nullptr)};
  H5Sselect_hyperslab(from.id, H5S_SELECT_SET, corner.data(), nullptr, counts.data(), nullptr);
  H5Sselect_hyperslab(to.id, H5S_SELECT_SET, origin.data(), nullptr, counts.data(), nullptr);
  ChunkBytes own(chunks.bytes(), chunks.value_size);
  // The buffer is zeroed, since HDF5 writes nothing for an unwritten chunk that has no fill value.
  std::fill_n(own.data(), own.size(), std::byte{0});
  if (H5Dread(variable_, type.id, to.id, from.id, H5P_DEFAULT, own.data()) < 0) return std::nullopt;
  return own;
}

}  // namespace sounder::netcdf
