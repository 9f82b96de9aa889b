#pragma once

#include <netcdf.h>

#include <functional>

#include "core/base/memory_plan.h"
#include "core/data/types.h"
#include "core/io/netcdf/library.h"

namespace sounder::test {

/// A NetCDF-4 file with one deflated variable, `v`, on the last of the axes time, z, y and x.
struct ChunkedFile {
  static void check(int status) { check_netcdf(status, "a test's file", "use it"); }

  /// `values` are those of `part`. The steps are months of 30 days.
  void write(const Box& part, const void* values) const {
    const auto lock = lock_netcdf();
    int file = 0;
    check(nc_create(path.c_str(), NC_NETCDF4, &file));
    std::vector<int> axes(whole.size());
    for (std::size_t d = 0; d < axes.size(); ++d) {
      const char* name = std::array{"time", "z", "y", "x"}.at(4 - axes.size() + d);
      check(nc_def_dim(file, name, whole[d].count, &axes[d]));
    }
    check(nc_def_var(file, "v", type, static_cast<int>(axes.size()), axes.data(), nullptr));
    check(nc_def_var_chunking(file, 0, NC_CHUNKED, lengths.data()));
    check(nc_def_var_deflate(file, 0, shuffled ? 1 : 0, 1, 1));
    if (checked) check(nc_def_var_fletcher32(file, 0, 1));
    if (big_endian) check(nc_def_var_endian(file, 0, NC_ENDIAN_BIG));
    if (axes.size() == 4) add_dates(file, axes[0]);
    std::vector<std::size_t> start;
    std::vector<std::size_t> count;
    for (const Range& range : part) {
      start.push_back(range.begin);
      count.push_back(range.count);
    }
    check(nc_put_vara(file, 0, start.data(), count.data(), values));
    check(nc_close(file));
  }

  void add_dates(int file, int axis) const {
    int id = 0;
    check(nc_def_var(file, "time", NC_DOUBLE, 1, &axis, &id));
    for (const auto& [name, text] : {std::pair<const char*, std::string>("calendar", "360_day"),
                                     {"units", "days since 2000-01-01"}})
      check(nc_put_att_text(file, id, name, text.size(), text.data()));
    std::vector<double> days(whole[0].count);
    for (std::size_t n = 0; n < days.size(); ++n) days[n] = 15 + 30 * static_cast<double>(n);
    check(nc_put_var_double(file, id, days.data()));
  }

  Index chunks() const {
    Index count = 1;
    for (std::size_t d = 0; d < whole.size(); ++d)
      count *= 1 + (whole[d].count - 1) / static_cast<Index>(lengths[d]);
    return count;
  }

  std::string path;
  Box whole;
  std::vector<std::size_t> lengths;
  nc_type type = NC_FLOAT;
  bool shuffled = true;
  bool checked = false;
  bool big_endian = false;
};

/// For as long as it lives, the readers keep the least that they may: 24 MB of chunks.
struct SmallReaderCaches {
  SmallReaderCaches() { limit_reader_caches(1); }
  ~SmallReaderCaches() { limit_reader_caches(SIZE_MAX); }
  SmallReaderCaches(const SmallReaderCaches&) = delete;
  SmallReaderCaches& operator=(const SmallReaderCaches&) = delete;
};

}  // namespace sounder::test
