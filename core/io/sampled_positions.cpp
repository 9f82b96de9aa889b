#include "core/io/sampled_positions.h"

#include <algorithm>

#include "core/geo/sphere.h"

namespace sounder::io {
namespace {

/// Where the pixels of a range lie among the samples along one side.
struct SampleLine {
  Range needed;
  /// For each pixel: the sample before it, counted in `needed`, and its share of the way to the
  /// next. Beyond the outer samples that is less than 0, or more than 1.
  std::vector<std::pair<Index, double>> places;

  SampleLine(Range pixels, double first, double step, Index samples) {
    const auto position = [&](Index pixel) { return (static_cast<double>(pixel) - first) / step; };
    const auto before = [&](Index pixel) {
      return static_cast<Index>(std::fmax(std::fmin(std::floor(position(pixel)), samples - 2), 0));
    };
    needed.begin = before(pixels.begin);
    needed.count = std::min(before(pixels.end() - 1) + 2, samples) - needed.begin;
    for (Index i = pixels.begin; i < pixels.end(); ++i)
      places.emplace_back(before(i) - needed.begin, samples > 1 ? position(i) - before(i) : 0);
  }
};

class SampledField final : public Field {
 public:
  SampledField(FieldInfo info, PositionSamples samples, bool latitude)
      : Field(std::move(info)), samples_(std::move(samples)), latitude_(latitude) {}

  void read(const Box& box, void* out) const override {
    if (cell_count(box) == 0) return;
    const Box all = samples_.longitude->grid().whole();
    const SampleLine rows(box[0], samples_.first.y, samples_.step.y, all[0].count);
    const SampleLine columns(box[1], samples_.first.x, samples_.step.x, all[1].count);
    const std::vector<double> east =
        read_values(*samples_.longitude, {rows.needed, columns.needed});
    const std::vector<double> north =
        read_values(*samples_.latitude, {rows.needed, columns.needed});
    std::vector<Vector> known(east.size());
    for (std::size_t n = 0; n < known.size(); ++n) known[n] = to_vector({east[n], north[n]});

    // A sample that has no share may be missing, or lie beyond the last.
    const auto blend = [](double share, auto sample) {
      return share == 0   ? sample(0)
             : share == 1 ? sample(1)
                          : (1 - share) * sample(0) + share * sample(1);
    };
    auto* next = static_cast<double*>(out);
    for (const auto& row : rows.places) {
      for (const auto& column : columns.places) {
        const Vector at = blend(row.second, [&](Index below) {
          const Index start = (row.first + below) * columns.needed.count + column.first;
          return blend(column.second, [&](Index right) { return known[start + right]; });
        });
        *next++ = (latitude_ ? std::atan2(at.z, std::hypot(at.x, at.y)) : std::atan2(at.y, at.x)) /
                  kDegree;
      }
    }
  }

 private:
  PositionSamples samples_;
  bool latitude_;
};

}  // namespace

void place_by_samples(Geometry& geometry, const Grid& plane, const PositionSamples& samples,
                      const std::string& suffix) {
  const auto make = [&](const std::string& name, const char* units, bool latitude) {
    FieldInfo info{name + suffix, plane, Precision::f64, name, units, {{"standard_name", name}}};
    return std::make_shared<SampledField>(std::move(info), samples, latitude);
  };
  geometry.longitude = make("longitude", "degrees_east", false);
  geometry.latitude = make("latitude", "degrees_north", true);
}

}  // namespace sounder::io
