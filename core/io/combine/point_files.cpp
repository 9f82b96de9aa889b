#include "core/io/combine/point_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/data/units.h"
#include "core/io/cf/points.h"
#include "core/io/cf/roles.h"
#include "core/io/encoding.h"
#include "core/io/fields.h"
#include "core/io/metadata.h"
#include "core/io/raw/input_file.h"
#include "core/io/time/time_axis.h"

namespace sounder::io {
namespace {

/// Fields that follow one another along their first axis, and are missing beyond their others.
class ConcatenatedField final : public Field {
 public:
  /// Where a field starts along that axis.
  using Piece = std::pair<Index, FieldPtr>;

  ConcatenatedField(FieldInfo info, std::vector<Piece> pieces)
      : Field(std::move(info)), pieces_(std::move(pieces)) {}

  void read(const Box& box, void* out) const override {
    with_type(precision(), [&]<class T>(T) {
      std::fill_n(static_cast<T*>(out), cell_count(box), NAN);
      for (const auto& [start, field] : pieces_) {
        Box own = box;
        own[0].begin -= start;
        for (std::size_t d = 0; d < own.size(); ++d) {
          const Index begin = std::max<Index>(own[d].begin, 0);
          own[d] = {begin, std::max<Index>(
                               std::min(own[d].end(), field->grid().axes[d]->size) - begin, 0)};
        }
        if (cell_count(own) == 0) continue;
        const std::vector<double> values = read_values(*field, own);
        own[0].begin += start;
        const double* next = values.data();
        for (const Box& row : split_box(own, own.back().count)) {
          Index at = 0;
          for (std::size_t d = 0; d < box.size(); ++d)
            at = at * box[d].count + row[d].begin - box[d].begin;
          std::copy_n(next, row.back().count, static_cast<T*>(out) + at);
          next += row.back().count;
        }
      }
    });
  }

 private:
  std::vector<Piece> pieces_;
};

bool places_points(const FieldInfo& info) {
  return cf::is_longitude(info.name, info.attributes) ||
         cf::is_latitude(info.name, info.attributes) ||
         is_one_of(attribute(info.attributes, "standard_name"),
                   "time depth height sea_water_pressure");
}

bool have_same_points(const Dataset& a, const Dataset& b) {
  return std::ranges::all_of(a.variables, [&](const FieldPtr& own) {
    if (!places_points(own->info())) return true;
    const FieldPtr other = b.find(own->name());
    const Box all = own->grid().whole();
    const auto same = [](double u, double v) { return u == v || (std::isnan(u) && std::isnan(v)); };
    return other && other->grid().whole() == all &&
           std::ranges::equal(read_values(*own, all), read_values(*other, all), same);
  });
}

/// `field`, of the file at `path`, in the units of `first`.
FieldPtr in_units_of_first(const FieldPtr& field, const FieldInfo& first, const std::string& path) {
  FieldInfo info = field->info();
  if (info.units == first.units || info.units.empty() || first.units.empty()) return field;
  info.precision = Precision::f64;
  const auto from = time_units(info.units, info.attributes);
  const auto to = time_units(first.units, first.attributes);
  if (from && to && from->calendar == to->calendar) {
    return computed(info, {field}, [=](std::span<const double> at) {
      const std::optional<double> instant = from->instant(at[0]);
      return instant ? to->value(*instant) : NAN;
    });
  }
  const std::optional<Conversion> change = conversion(info.units, first.units);
  if (!change) {
    refuse(path, fmt::format("{} is in {}, which can't be converted to {}", info.name, info.units,
                             first.units));
  }
  return computed(info, {field}, [=](std::span<const double> at) { return (*change)(at[0]); });
}

class PointFiles {
 public:
  explicit PointFiles(const std::vector<Dataset>& parts) : parts_(parts) {
    whole_.attributes = parts[0].attributes;
    for (const Dataset& part : parts) {
      for (const FieldPtr& field : part.variables) {
        if (field->grid().rank() > 0) starts_.try_emplace(field->grid().axes[0]->name);
      }
    }
  }

  /// False if an axis has coordinates that differ between the files.
  bool add_axes() {
    for (const AxisPtr& first : parts_[0].axes) {
      Axis axis = *first;
      const auto appended = starts_.find(axis.name);
      if (appended != starts_.end()) axis = {first->name};
      for (const Dataset& part : parts_) {
        const AxisPtr own = part.find_axis(axis.name);
        if (!own || own->role == Role::time ||
            (own->role != Role::other && !own->values.empty() &&
             (appended != starts_.end() || own->values != first->values)))
          return false;
        if (appended != starts_.end()) appended->second.push_back(axis.size);
        axis.size =
            appended != starts_.end() ? axis.size + own->size : std::max(axis.size, own->size);
      }
      if (std::ssize(axis.values) != axis.size) axis.values.clear();
      if (std::ssize(axis.labels) != axis.size) axis.labels.clear();
      whole_.axes.push_back(std::make_shared<const Axis>(std::move(axis)));
    }
    return true;
  }

  Dataset finish() {
    for (const Dataset& part : parts_) {
      for (const auto list : {&Dataset::variables, &Dataset::auxiliary}) {
        for (const FieldPtr& field : part.*list) {
          if (whole_.find(field->name())) continue;
          if (FieldPtr own = joined(field, list == &Dataset::variables))
            (whole_.*list).push_back(std::move(own));
        }
      }
    }
    return std::move(whole_);
  }

 private:
  /// The field joined across all files; null if it isn't a field of points.
  FieldPtr joined(const FieldPtr& first, bool is_variable) {
    FieldInfo info = first->info();
    for (AxisPtr& axis : info.grid.axes) {
      const bool is_first = &axis == info.grid.axes.data();
      axis = whole_.find_axis(axis->name);
      if (!axis || starts_.contains(axis->name) != is_first) return nullptr;
    }
    if (info.grid.rank() == 0) return nullptr;
    std::vector<ConcatenatedField::Piece> pieces;
    for (std::size_t n = 0; n < parts_.size(); ++n) {
      const std::string& path = parts_[n].paths[0];
      const FieldPtr own = parts_[n].find(info.name);
      if (own &&
          std::ranges::equal(own->grid().axes, info.grid.axes, {}, &Axis::name, &Axis::name)) {
        pieces.emplace_back(starts_.at(info.grid.axes[0]->name)[n],
                            in_units_of_first(own, info, path));
        info.precision = std::max(info.precision, pieces.back().second->precision());
      } else if (is_variable && places_points(info)) {
        refuse(path,
               fmt::format("it has no {}, which places the points of other files", info.name));
      }
    }
    if (is_variable && pieces.size() < parts_.size()) {
      whole_.tell(info.name,
                  fmt::format("Some files have no {}, which is missing there.", info.name));
    }
    return std::make_shared<ConcatenatedField>(std::move(info), std::move(pieces));
  }

  const std::vector<Dataset>& parts_;
  /// For each axis that runs through the files, where each of them starts.
  std::map<std::string, std::vector<Index>> starts_;
  Dataset whole_;
};

}  // namespace

std::optional<Dataset> join_point_files(const std::vector<Dataset>& parts) {
  const auto is_scalar_place = [](const FieldPtr& own) {
    return own->grid().rank() == 0 && places_points(own->info());
  };
  for (const Dataset& part : parts) {
    if (!cf::holds_features(part) || part.variables.empty() ||
        std::ranges::any_of(part.auxiliary, is_scalar_place) ||
        std::ranges::any_of(part.variables, is_scalar_place))
      return std::nullopt;
  }
  // Other measurements at the same points are pooled, like those on a grid.
  if (std::ranges::all_of(parts,
                          [&](const Dataset& own) { return have_same_points(parts[0], own); }))
    return std::nullopt;
  PointFiles files(parts);
  return files.add_axes() ? std::optional(files.finish()) : std::nullopt;
}

}  // namespace sounder::io
