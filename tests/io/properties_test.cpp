#include <fmt/core.h>
#include <netcdf.h>
#include <rapidcheck.h>

#include <numeric>

#include "core/io/netcdf/library.h"
#include "core/io/time/time_units.h"
#include "tests/io/sample_files.h"

namespace sounder::test {
namespace {

using Properties = FileTest;
using Shape = std::array<Index, 3>;

Index between(Index low, Index high) {
  return *rc::gen::resize(100, rc::gen::inRange(low, high + 1));
}

/// One side may be long enough to take several tiles, and to leave gaps that are skipped.
Shape any_shape() {
  Shape shape{between(1, 6), between(1, 6), between(1, 6)};
  shape[between(0, 2)] *= between(0, 1) == 0 ? 1 : 3001;
  return shape;
}

/// The field's values are its cells' numbers in stored order.
void check_any_box(const Field& field) {
  Box box;
  for (const AxisPtr& axis : field.grid().axes) {
    const Index begin = between(0, 2) == 0 ? 0 : between(0, axis->size - 1);
    box.push_back(
        {begin, between(0, 2) == 0 ? axis->size - begin : between(1, axis->size - begin)});
  }
  const Box whole = field.grid().whole();
  std::vector<double> expected;
  for (Index k = box[0].begin; k < box[0].end(); ++k) {
    for (Index j = box[1].begin; j < box[1].end(); ++j) {
      for (Index i = box[2].begin; i < box[2].end(); ++i)
        expected.push_back(static_cast<double>((k * whole[1].count + j) * whole[2].count + i));
    }
  }
  const bool same = read_values(field, box) == expected;
  RC_ASSERT(same);
}

TEST_F(Properties, AnyBoxOfAnyInterleaveHoldsTheSameCells) {
  EXPECT_TRUE(rc::check([&] {
    const auto [bands, lines, samples] = any_shape();
    const std::vector<std::pair<const char*, Shape>> steps{{"bsq", {lines * samples, samples, 1}},
                                                           {"bil", {samples, bands * samples, 1}},
                                                           {"bip", {1, bands * samples, bands}}};
    for (const auto& [name, step] : steps) {
      std::vector<std::int32_t> cells(bands * lines * samples);
      for (Index n = 0; n < bands * lines * samples; ++n) {
        cells[n / (lines * samples) * step[0] + n / samples % lines * step[1] +
              n % samples * step[2]] = static_cast<std::int32_t>(n);
      }
      const auto d = open(envi(bands, lines, samples, bytes_of(cells),
                               {"data type = 3", fmt::format("interleave = {}", name)}));
      for (int i = 0; i < 3; ++i) check_any_box(*d->cube);
    }
  }));
}

/// v(record, b, c) of integers, with a second record variable in between.
void write_numbered(const std::string& path, const Shape& shape, bool compressed) {
  const auto lock = lock_netcdf();
  const auto check = [&](int status) { check_netcdf(status, path, "write it"); };
  int file = 0;
  int variable = 0;
  std::array<int, 3> dimensions{};
  check(nc_create(path.c_str(), compressed ? NC_NETCDF4 : NC_64BIT_OFFSET, &file));
  check(nc_def_dim(file, "a", NC_UNLIMITED, dimensions.data()));
  check(nc_def_dim(file, "b", shape[1], &dimensions[1]));
  check(nc_def_dim(file, "c", shape[2], &dimensions[2]));
  check(nc_def_var(file, "other", NC_BYTE, 1, dimensions.data(), &variable));
  check(nc_def_var(file, "v", NC_INT, 3, dimensions.data(), &variable));
  const std::vector<std::size_t> count(shape.begin(), shape.end());
  const std::array<std::size_t, 3> chunk{count[0] / 3 + 1, count[1] / 2 + 1, count[2] / 3 + 1};
  if (compressed) check(nc_def_var_chunking(file, variable, NC_CHUNKED, chunk.data()));
  if (compressed) check(nc_def_var_deflate(file, variable, 1, 1, 1));
  check(nc_enddef(file));
  std::vector<int> cells(shape[0] * shape[1] * shape[2]);
  std::iota(cells.begin(), cells.end(), 0);
  check(nc_put_vara_int(file, variable, std::array<std::size_t, 3>{}.data(), count.data(),
                        cells.data()));
  check(nc_close(file));
}

TEST_F(Properties, AnyBoxOfANetcdfVariableHoldsTheSameCells) {
  EXPECT_TRUE(rc::check([&] {
    write_numbered(dir / "a.nc", any_shape(), between(0, 1) == 1);
    const auto d = open(dir / "a.nc");
    for (int i = 0; i < 5; ++i) check_any_box(*d->find("v"));
  }));
}

TEST_F(Properties, DaysAndDatesRoundTripInEveryCalendar) {
  EXPECT_TRUE(rc::check([] {
    const auto calendar = static_cast<Calendar>(between(0, 5));
    const Index start = between(0, 1) == 0 ? between(-3'000'000, 3'000'000) : -141'800;
    for (Index day = start; day < start + 800; ++day) {
      const Date date = date_of(day, calendar);
      RC_ASSERT(is_valid(date, calendar) && day_number(date, calendar) == day);
    }
    const TimeUnits months = parse_time_units("months since 1500-01-30 06:00", calendar).value();
    const double value = static_cast<double>(between(-100'000, 100'000)) / 8;
    RC_ASSERT(std::abs(months.value(months.instant(value).value()) - value) < 1e-9);
  }));
}

}  // namespace
}  // namespace sounder::test
