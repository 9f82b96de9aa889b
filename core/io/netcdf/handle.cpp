#include "core/io/netcdf/handle.h"

#include <netcdf.h>
#include <netcdf_filter.h>

#include <algorithm>
#include <list>
#include <optional>

#include "core/base/memory_plan.h"
#include "core/io/netcdf/library.h"

namespace sounder::netcdf {
namespace {

constexpr std::size_t kMostOpenFiles = 32;
/// Parts of an uncompressed chunk larger than this are read faster straight from the file.
constexpr Index kSmallChunk = Index{64} << 10;

struct OpenFile {
  io::FileStamp stamp;
  int ncid;
};

struct Cache {
  int ncid;
  int group;
  int variable;
  Index bytes;
};

/// Both lists have the last used first.
struct Pool {
  std::list<OpenFile> files;
  std::list<Cache> caches;

  void close(std::list<OpenFile>::iterator file) {
    caches.remove_if([&](const Cache& cache) { return cache.ncid == file->ncid; });
    nc_close(file->ncid);
    files.erase(file);
  }

  std::list<OpenFile>::iterator find(const io::FileStamp& stamp) {
    return std::find_if(files.begin(), files.end(),
                        [&](const OpenFile& file) { return file.stamp.same_file(stamp); });
  }
};

/// Never destroyed, since a static data set may outlive it otherwise.
Pool& pool() {
  static Pool& instance = *new Pool;
  return instance;
}

struct ChunkLayout {
  std::vector<std::size_t> lengths;
  bool filtered;
};

std::optional<ChunkLayout> layout_of(int group, int variable, std::size_t rank) {
  std::vector<std::size_t> lengths(rank);
  int storage = NC_CONTIGUOUS;
  std::size_t filters = 0;
  if (nc_inq_var_chunking(group, variable, &storage, lengths.data()) != NC_NOERR ||
      storage != NC_CHUNKED ||
      nc_inq_var_filter_ids(group, variable, &filters, nullptr) != NC_NOERR) {
    return std::nullopt;
  }
  return ChunkLayout{std::move(lengths), filters > 0};
}

/// The bytes and the number of the chunks worth keeping after a read of `box`.
std::pair<Index, Index> cache_need(int group, int variable, const Box& box, Index value_size) {
  const std::optional<ChunkLayout> chunk = layout_of(group, variable, box.size());
  if (!chunk) return {-1, 0};
  Index chunk_bytes = value_size;
  Index touched = 1;
  Index layer = 1;
  bool partly = false;
  for (std::size_t d = 0; d < box.size(); ++d) {
    const auto length = static_cast<Index>(chunk->lengths[d]);
    chunk_bytes *= length;
    const Index across = (box[d].end() - 1) / length - box[d].begin / length + 1;
    touched *= across;
    // Sweeps go on in stored order, so they come back only to the last layer of chunks along the
    // outermost axis on which they take a part of a chunk.
    partly |= box[d].begin % length != 0 || box[d].end() % length != 0;
    if (partly) layer *= across;
  }
  if (!chunk->filtered && chunk_bytes > kSmallChunk) return {0, 1};
  // One variable may take two thirds of what all share, unless a single chunk is larger.
  const Index room =
      static_cast<Index>(reader_cache_bytes() / 3 * 2) / std::max(chunk_bytes, Index{4096});
  // A section or a profile takes a sliver of each chunk, and its neighbour needs them all again.
  const bool sliver = touched <= room && 4 * cell_count(box) * value_size < touched * chunk_bytes;
  const Index kept = sliver ? touched : std::clamp<Index>(room, 1, layer);
  return {kept * chunk_bytes, kept};
}

}  // namespace

Handle::~Handle() {
  const auto lock = lock_netcdf();
  const auto open = pool().find(file_.stamp);
  if (open != pool().files.end() && open->stamp == file_.stamp) pool().close(open);
}

int Handle::group(const std::string& name) const {
  std::list<OpenFile>& files = pool().files;
  const auto open = pool().find(file_.stamp);
  if (open != files.end() && open->stamp == file_.stamp) {
    files.splice(files.begin(), files, open);
  } else {
    // HDF5 would share the stale metadata of a file that was since rewritten in place.
    if (open != files.end()) pool().close(open);
    if (files.size() == kMostOpenFiles) pool().close(std::prev(files.end()));
    int ncid = 0;
    check_netcdf(nc_open(file_.location.c_str(), NC_NOWRITE, &ncid), file_.path,
                 "open it as NetCDF");
    files.push_front({file_.stamp, ncid});
  }
  int id = files.front().ncid;
  if (name != "/") {
    check_netcdf(nc_inq_grp_full_ncid(files.front().ncid, name.c_str(), &id), file_.path,
                 "find the group " + name);
  }
  return id;
}

void Handle::fit_cache(int group, int variable, const Box& box, Index value_size) const {
  const auto [bytes, chunks] = cache_need(group, variable, box, value_size);
  if (bytes < 0) return;
  std::list<Cache>& caches = pool().caches;
  const auto found = std::find_if(caches.begin(), caches.end(), [&](const Cache& cache) {
    return cache.group == group && cache.variable == variable;
  });
  if (found == caches.end()) {
    caches.push_front({this->group("/"), group, variable, -1});
  } else {
    caches.splice(caches.begin(), caches, found);
  }
  if (caches.front().bytes >= bytes) return;
  // Chunks that share a slot evict each other, and HDF5 spaces their numbers by powers of two.
  const std::size_t slots = std::max<Index>(chunks * 16, 1024) + 1;
  check_netcdf(nc_set_var_chunk_cache(group, variable, bytes, slots, 0.75F), file_.path,
               "size a chunk cache");
  caches.front().bytes = bytes;
  Index total = 0;
  for (const Cache& cache : caches) total += cache.bytes;
  for (; total > static_cast<Index>(reader_cache_bytes()) && caches.size() > 1; caches.pop_back()) {
    nc_set_var_chunk_cache(caches.back().group, caches.back().variable, 0, 1, 0.75F);
    total -= caches.back().bytes;
  }
}

std::vector<Index> packed_chunk(int group, int variable, std::size_t rank) {
  const std::optional<ChunkLayout> own = layout_of(group, variable, rank);
  if (!own || !own->filtered) return {};
  return {own->lengths.begin(), own->lengths.end()};
}

}  // namespace sounder::netcdf
