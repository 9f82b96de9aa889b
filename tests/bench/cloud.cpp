#include "tests/bench/cloud.h"

#include <tbb/parallel_for.h>

#include <array>
#include <atomic>
#include <numbers>

#include "core/io/open.h"
#include "tests/support/fields.h"
#include "tests/support/files.h"

namespace sounder::bench {
namespace {

constexpr Index kSide = 1024;

float uniform(Index cell, std::uint64_t stream) {
  std::uint64_t bits = (2 * static_cast<std::uint64_t>(cell) + stream) * 0x9e3779b97f4a7c15;
  for (int round = 0; round < 2; ++round) bits = (bits ^ (bits >> 31)) * 0xd6e8feb86659fd93;
  return static_cast<float>(bits >> 40) * 0x1p-24F;
}

/// Rows of `kSide` cells, which are numbered through all other axes.
class RowsField final : public Field {
 public:
  using Fill = std::function<void(Index row, float* out)>;

  RowsField(FieldInfo info, Fill fill) : Field(std::move(info)), fill_(std::move(fill)) {}

  void read(const Box& box, void* out) const override {
    const int rank = grid().rank();
    const Range planes = rank == 3 ? box[0] : Range{0, 1};
    const Range rows = box[rank - 2];
    const Range columns = box[rank - 1];
    tbb::parallel_for(Index{0}, planes.count * rows.count, [&](Index row) {
      const Index k = planes.begin + row / rows.count;
      std::array<float, kSide> cells{};
      fill_(k * grid().axes[rank - 2]->size + rows.begin + row % rows.count, cells.data());
      std::copy_n(cells.begin() + columns.begin, columns.count,
                  static_cast<float*>(out) + row * columns.count);
    });
  }

 private:
  Fill fill_;
};

FieldPtr cloud_field(const Cloud& cloud, const std::string& name, const Grid& grid) {
  return std::make_shared<RowsField>(
      FieldInfo{name, grid}, [=](Index row, float* out) { cloud.fill_row(name, row, out); });
}

}  // namespace

class Ocean {
 public:
  Ocean() {
    const DatasetPtr data = open_dataset({{test::sample_path("levitus_climatology.cdf")}});
    for (const FieldPtr& field : data->variables) {
      if (field->name() != "SALT" && field->name() != "TEMP") continue;
      std::vector<float>& own = values_.at(field->name() == "TEMP" ? 1 : 0);
      own.resize(kLevels * kRows * kColumns);
      field->read(field->grid().whole(), own.data());
    }
  }

  /// Of salinity for the stream 0, and of temperature for 1.
  void fill_row(int stream, Index row, Index levels, float* cells) const {
    const auto place = [](Index step, Index steps, Index size) {
      const float at = static_cast<float>(step * (size - 1)) / static_cast<float>(steps);
      return std::pair(static_cast<Index>(at), at - std::floor(at));
    };
    const auto mix = [](float a, float b, float share) { return a + (b - a) * share; };
    const auto [k, down] = place(row / kSide, levels, kLevels);
    const auto [j, north] = place(row % kSide, kSide, kRows);
    std::array<float, kColumns> line{};
    for (Index i = 0; i < kColumns; ++i) {
      const float* upper = &values_.at(stream)[(k * kRows + j) * kColumns + i];
      const float* lower = upper + kRows * kColumns;
      const float value =
          mix(mix(*upper, upper[kColumns], north), mix(*lower, lower[kColumns], north), down);
      line[i] = stream == 0 ? (value - 32) / 6 : (value + 2) / 32;
    }
    for (Index c = 0; c < kSide; ++c) {
      constexpr float kNoise = 0.004F;
      const auto [i, east] = place(c, kSide, kColumns);
      cells[c] =
          mix(line[i], line[i + 1], east) + kNoise * (uniform(row * kSide + c, stream) - 0.5F);
    }
  }

 private:
  static constexpr Index kLevels = 20;
  static constexpr Index kRows = 180;
  static constexpr Index kColumns = 360;

  std::array<std::vector<float>, 2> values_;
};

Cloud ocean_cloud(int log2_cells) { return {log2_cells, false, std::make_shared<Ocean>()}; }

void Cloud::fill_row(const std::string& name, Index row, float* out) const {
  if (ocean && name != "z")
    return ocean->fill_row(name == "x" ? 0 : 1, row, cells() / (kSide * kSide), out);
  const auto coordinate = name == "x" ? &Cloud::x : name == "y" ? &Cloud::y : &Cloud::z;
  for (Index i = 0; i < kSide; ++i) out[i] = (this->*coordinate)(row * kSide + i);
}

float Cloud::x(Index cell) const {
  const float a = uniform(cell, 0);
  return skewed ? a * a * a * a * a * a : a;
}

float Cloud::y(Index cell) const {
  const float b = uniform(cell, 1);
  return skewed ? 0.5F + (b - 0.5F) * (0.004F + 0.3F * x(cell)) : b;
}

float Cloud::z(Index cell) const {
  const auto share = [&](Index stride, Index steps) {
    const Index step = cell / stride % steps;
    return static_cast<float>(step) / static_cast<float>(steps) - 0.5F;
  };
  return share(kSide * kSide, cells() / (kSide * kSide)) + share(kSide, kSide) * share(1, kSide);
}

DatasetPtr Cloud::dataset(bool with_z) const {
  const Grid grid{{test::make_axis("level", cells() / (kSide * kSide), Role::z),
                   test::make_axis("row", kSide, Role::y),
                   test::make_axis("column", kSide, Role::x)}};
  std::vector<FieldPtr> fields{cloud_field(*this, "x", grid), cloud_field(*this, "y", grid)};
  if (with_z) fields.push_back(cloud_field(*this, "z", grid));
  return std::make_shared<Dataset>(test::make_dataset(fields));
}

DatasetPtr Cloud::with_cube(Index bands) const {
  const Index rows = cells() / kSide;
  const Grid image{
      {test::make_axis("row", rows, Role::y), test::make_axis("column", kSide, Role::x)}};
  const Grid solid{{test::make_axis("band", bands, Role::band), image.axes[0], image.axes[1]}};
  const auto share = [](Index step, Index steps) {
    return static_cast<float>(step) / static_cast<float>(steps);
  };
  const auto fill = [=, cloud = *this](Index row, float* out) {
    const float band = share(row / rows, bands);
    for (Index i = 0; i < kSide; ++i) {
      out[i] = band + share(row % rows, rows) * share(i, kSide) +
               1e-3F * band * cloud.x(row % rows * kSide + i);
    }
  };
  return std::make_shared<Dataset>(
      test::make_dataset({std::make_shared<RowsField>(FieldInfo{"cube", solid}, fill),
                          cloud_field(*this, "x", image), cloud_field(*this, "y", image)}));
}

std::uint64_t Cloud::count_if(const std::function<bool(float, float)>& test) const {
  std::atomic<std::uint64_t> total{0};
  tbb::parallel_for(Index{0}, cells() / kSide, [&](Index row) {
    std::array<float, kSide> xs{};
    std::array<float, kSide> ys{};
    fill_row("x", row, xs.data());
    fill_row("y", row, ys.data());
    std::uint64_t count = 0;
    for (Index i = 0; i < kSide; ++i) count += test(xs[i], ys[i]) ? 1 : 0;
    total += count;
  });
  return total;
}

Point Cloud::lasso_middle(int step) const {
  const Point centre = ocean ? Point{0.45, 0.3} : Point{0.5, 0.5};
  const double orbit = ocean ? 0.1 : 0.25;
  const double turn = 0.01 * step / orbit;
  return {centre.x + orbit * std::cos(turn), centre.y + orbit * std::sin(turn)};
}

std::vector<Point> Cloud::moving_lasso(int step) const {
  constexpr int kVertices = 64;
  const Point middle = lasso_middle(step);
  std::vector<Point> polygon;
  for (int v = 0; v < kVertices; ++v) {
    const double angle = 2 * std::numbers::pi * v / kVertices;
    const double radius = 0.1778 * (1 + 0.15 * std::sin(5 * angle));
    polygon.push_back({middle.x + radius * std::cos(angle), middle.y + radius * std::sin(angle)});
  }
  return polygon;
}

}  // namespace sounder::bench
