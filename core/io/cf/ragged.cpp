#include "core/io/cf/ragged.h"

#include <algorithm>
#include <cmath>

#include "core/io/cf/names.h"
#include "core/io/fields.h"
#include "core/io/metadata.h"

namespace sounder::cf {
namespace {

/// Each read takes in the values of all instances.
constexpr Index kMostInstances = 1 << 24;

struct RaggedLink {
  /// Each instance's number of samples if `counted`, else each sample's instance.
  FieldPtr field;
  bool counted;
  AxisPtr instances;
  AxisPtr samples;

  /// The instance of each sample in `range`, or NaN.
  std::vector<double> owners(Range range) const {
    if (!counted) return read_values(*field, {range});
    std::vector<double> found(range.count, NAN);
    const std::vector<double> counts = read_values(*field, field->grid().whole());
    const auto place = [&](double sample) {
      return found.begin() +
             static_cast<Index>(std::clamp<double>(sample - range.begin, 0, range.count));
    };
    double start = 0;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      if (!(counts[i] > 0)) continue;
      std::fill(place(start), place(start + counts[i]), i);
      start += counts[i];
    }
    return found;
  }
};

class PerSample final : public Field {
 public:
  PerSample(FieldInfo info, FieldPtr source, RaggedLink link)
      : Field(std::move(info)), source_(std::move(source)), link_(std::move(link)) {}

  void read(const Box& box, void* out) const override {
    const std::vector<double> values = read_values(*source_, source_->grid().whole());
    with_type(precision(), [&]<class T>(T) {
      T* next = static_cast<T*>(out);
      for (const double owner : link_.owners(box[0])) {
        *next++ = static_cast<T>(
            owner >= 0 && owner < values.size() ? values[static_cast<Index>(owner)] : NAN);
      }
    });
  }

 private:
  FieldPtr source_;
  RaggedLink link_;
};

std::vector<RaggedLink> find_links(const Dataset& dataset) {
  std::vector<RaggedLink> links;
  // Profiles are indexed to their stations before samples are counted to their profiles.
  for (const bool counted : {false, true}) {
    for (const FieldPtr& field : dataset.variables) {
      const AxisPtr other = dataset.find_axis(
          attribute(field->info().attributes, counted ? "sample_dimension" : "instance_dimension"));
      if (!other || field->grid().rank() != 1 || field->grid().axes[0] == other) continue;
      const AxisPtr own = field->grid().axes[0];
      links.push_back({field, counted, counted ? own : other, counted ? other : own});
    }
  }
  return links;
}

}  // namespace

void expand_ragged(Dataset& dataset) {
  const std::vector<RaggedLink> links = find_links(dataset);
  for (const RaggedLink& link : links) {
    std::erase(dataset.variables, link.field);
    dataset.auxiliary.push_back(link.field);
  }
  for (const RaggedLink& link : links) {
    if (link.instances->size > kMostInstances) continue;
    std::vector<FieldPtr> sources = dataset.variables;
    // The dates of profiles may have become their axis's coordinate.
    if (!link.instances->values.empty()) {
      const FieldPtr coordinate = coordinate_field(link.instances);
      FieldInfo info = coordinate->info();
      info.attributes = link.instances->attributes;
      sources.push_back(io::redescribed(coordinate, std::move(info)));
    }
    for (const FieldPtr& source : sources) {
      FieldInfo info = source->info();
      info.name = link.samples->name + "/" + std::string(bare_name(info.name));
      if (info.grid.axes != std::vector{link.instances} || dataset.find(info.name)) continue;
      info.grid.axes = {link.samples};
      dataset.variables.push_back(std::make_shared<PerSample>(std::move(info), source, link));
    }
  }
}

}  // namespace sounder::cf
