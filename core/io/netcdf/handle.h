#pragma once

#include "core/data/types.h"
#include "core/io/raw/input_file.h"

namespace sounder::netcdf {

/// Access to a file through netcdf-c, which opens it again when needed. Only the few files that
/// were used last are really open, and their chunk caches share one budget, so a series may have
/// any number of files. Every function but the destructor needs the netcdf-c lock, and throws
/// DataError.
class Handle {
 public:
  explicit Handle(io::KnownFile file) : file_(std::move(file)) {}
  ~Handle();
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;

  const io::KnownFile& file() const { return file_; }
  /// netcdf-c's number for a group, such as "/" or "/a/b/". Good until the lock is released.
  int group(const std::string& name) const;
  /// Sizes a variable's chunk cache so that boxes next to `box` find its chunks still inflated.
  void fit_cache(int group, int variable, const Box& box, Index value_size) const;

 private:
  io::KnownFile file_;
};

/// The lengths of a variable's chunks if they are compressed or filtered; else none.
std::vector<Index> packed_chunk(int group, int variable, std::size_t rank);

}  // namespace sounder::netcdf
