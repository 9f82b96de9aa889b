#include "core/io/combine/combine.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "core/io/combine/align.h"
#include "core/io/combine/series_field.h"
#include "core/io/combine/timeline.h"
#include "core/io/edit.h"
#include "core/io/encoding.h"
#include "core/io/fields.h"
#include "core/io/raw/input_file.h"

namespace sounder::io {
namespace {

/// One file's copy of a field.
struct Copy {
  std::size_t part;
  FieldPtr field;
};

/// How some of the files make up a timeline.
struct Cover {
  Runs runs;
  bool overlaps = false;
  bool has_gaps = false;
};

/// Each step comes from the first of `parts` that has it. A run's source is a position in `parts`.
Cover cover_of(const Timeline& timeline, const std::vector<std::size_t>& parts) {
  Cover cover;
  std::vector<Run> steps(timeline.axis->size);
  for (std::size_t source = 0; source < parts.size(); ++source) {
    const std::vector<Index>& own = timeline.steps[parts[source]];
    for (Index i = 0; i < std::ssize(own); ++i) {
      if (steps[own[i]].source) {
        cover.overlaps = true;
      } else {
        steps[own[i]] = {.source = source, .index = i};
      }
    }
  }
  std::vector<Run> runs;
  for (Index at = 0; at < std::ssize(steps); ++at) {
    const Run& step = steps[at];
    if (!step.source) cover.has_gaps = true;
    const bool continues =
        !runs.empty() && runs.back().source == step.source &&
        (!step.source || runs.back().index + runs.back().steps.count == step.index);
    if (!continues) runs.push_back({{at, 0}, step.source, step.index});
    ++runs.back().steps.count;
  }
  cover.runs = std::make_shared<const std::vector<Run>>(std::move(runs));
  return cover;
}

/// Says once what every file says, and names the files for the rest.
Notices gather_notices(const std::vector<Dataset>& parts) {
  std::vector<std::string> order;
  std::map<std::string, std::set<std::size_t>> sayers;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    for (const std::string& notice : parts[i].notices) {
      if (!sayers.contains(notice)) order.push_back(notice);
      sayers[notice].insert(i);
    }
  }
  for (std::string& notice : order) {
    const std::set<std::size_t>& files = sayers[notice];
    if (files.size() == parts.size()) continue;
    const std::string others =
        files.size() > 1 ? fmt::format(" and {} more", files.size() - 1) : "";
    notice = fmt::format("{}{}: {}", parts[*files.begin()].paths[0], others, notice);
  }
  return order;
}

class Combiner {
 public:
  explicit Combiner(std::vector<Dataset> parts) : parts_(std::move(parts)) {
    whole_.notices = gather_notices(parts_);
    stack_by_date(parts_, whole_.notices);
    align_time_names(parts_);
    align_grids(parts_, whole_.notices);
    merge_time_axes();
  }

  Dataset finish() {
    std::vector<std::string> names;
    std::map<std::string, std::vector<Copy>> copies;
    std::set<std::string> auxiliary;
    for (const std::size_t i : order_) {
      const Dataset& part = parts_[i];
      for (const FieldPtr& field : part.auxiliary) auxiliary.insert(field->name());
      for (const auto* fields : {&part.variables, &part.auxiliary}) {
        for (const FieldPtr& field : *fields) {
          if (!copies.contains(field->name())) names.push_back(field->name());
          copies[field->name()].push_back({i, field});
        }
      }
      add_metadata(part);
    }
    for (const std::string& name : names) add(copies[name], auxiliary.contains(name));
    if (!gapped_.empty()) {
      whole_.notices.push_back(fmt::format(
          "At times that only other variables have, these are missing: {}.", list_names(gapped_)));
    }
    if (!timeless_.empty()) {
      whole_.notices.push_back(fmt::format(
          "These have no time axis, and are read from the earliest file that has them: {}.",
          list_names(timeless_)));
    }
    return std::move(whole_);
  }

 private:
  /// Also puts the files of a series in order of time, so that the order given doesn't matter.
  void merge_time_axes() {
    std::map<std::string, AxisPtr> shared;
    std::vector<Index> starts(parts_.size(), std::numeric_limits<Index>::max());
    for (const Dataset& part : parts_) {
      for (const AxisPtr& axis : part.axes) {
        if (axis->role != Role::time || shared.contains(axis->name) || series_.contains(axis->name))
          continue;
        Timeline timeline = merge_times(parts_, axis->name, whole_.notices);
        bool everywhere = timeline.is_shared();
        for (std::size_t i = 0; i < parts_.size(); ++i) {
          const AxisPtr own = parts_[i].find_axis(axis->name);
          everywhere = everywhere && (!own || own->size == timeline.axis->size);
          if (!timeline.steps[i].empty())
            starts[i] = std::min(starts[i], timeline.steps[i].front());
        }
        if (everywhere) {
          shared[axis->name] = timeline.axis;
        } else {
          series_[axis->name] = std::move(timeline);
        }
      }
    }
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      replace_axes(parts_[i], shared);
      order_.push_back(i);
    }
    if (series_.empty()) return;
    std::sort(order_.begin(), order_.end(), [&](std::size_t a, std::size_t b) {
      return std::tie(starts[a], parts_[a].paths) < std::tie(starts[b], parts_[b].paths);
    });
  }

  void add_metadata(const Dataset& part) {
    for (const AxisPtr& axis : part.axes) {
      if (whole_.find_axis(axis->name)) continue;
      whole_.axes.push_back(series_.contains(axis->name) ? series_.at(axis->name).axis : axis);
    }
    for (const Attribute& entry : part.attributes) {
      if (attribute_names_.insert(entry.name).second) whole_.attributes.push_back(entry);
    }
    const Georeference& known = whole_.georeference;
    if (known.wkt.empty() && known.grid_mapping.empty() && !known.transform)
      whole_.georeference = part.georeference;
  }

  void add(const std::vector<Copy>& copies, bool auxiliary) {
    std::vector<FieldPtr>& list = auxiliary ? whole_.auxiliary : whole_.variables;
    const Copy& first = copies.front();
    FieldPtr field = first.field;
    const AxisPtr time = field->grid().find(Role::time);
    if (time && series_.contains(time->name)) {
      const Timeline& timeline = series_.at(time->name);
      // Its numbers would count from each file's own origin.
      if (timeline.converted && auxiliary &&
          (field->name() == attribute(time->attributes, "bounds") ||
           field->info().units == time->units))
        return;
      field = join(copies, *field->grid().position(time->name), timeline, auxiliary);
    }
    for (const AxisPtr& axis : field->grid().axes) {
      if (axis == whole_.find_axis(axis->name)) continue;
      whole_.notices.push_back(
          fmt::format("Skipped {}, which has two time axes to join along.", field->name()));
      return;
    }
    list.push_back(field);
    if (!whole_.cube && first.field == parts_[first.part].cube) {
      whole_.cube = field;
      whole_.default_bands = parts_[first.part].default_bands;
    }
    if (field != first.field || auxiliary || copies.size() == 1) return;
    if (!series_.empty() && !time) {
      if (field->grid().rank() > 0) timeless_.push_back(field->name());
      return;
    }
    for (std::size_t n = 1; n < copies.size(); ++n) list.push_back(set_apart(copies[n]));
  }

  /// A second variable of one name at the same times, as from another run of a model.
  FieldPtr set_apart(const Copy& copy) {
    FieldInfo info = copy.field->info();
    const std::string& path = parts_[copy.part].paths[0];
    info.name = file_label(path) + "/" + copy.field->name();
    for (int number = 2; whole_.find(info.name); ++number) {
      info.name = fmt::format("{}_{}/{}", file_label(path), number, copy.field->name());
    }
    whole_.notices.push_back(
        fmt::format("Variables of {} that an earlier file has too, for the same "
                    "times, are named {}/….",
                    path, info.name.substr(0, info.name.find('/'))));
    return redescribed(copy.field, std::move(info));
  }

  FieldPtr join(const std::vector<Copy>& copies, std::size_t dimension, const Timeline& timeline,
                bool auxiliary) {
    FieldInfo info = copies.front().field->info();
    info.grid.axes[dimension] = timeline.axis;
    const std::string& first_path = parts_[copies.front().part].paths[0];
    std::vector<std::size_t> parts;
    std::vector<FieldPtr> sources;
    for (const auto& [part, field] : copies) {
      const auto same_name = [](const AxisPtr& a, const AxisPtr& b) { return a->name == b->name; };
      const std::vector<AxisPtr>& axes = field->grid().axes;
      if (!std::equal(axes.begin(), axes.end(), info.grid.axes.begin(), info.grid.axes.end(),
                      same_name)) {
        refuse(parts_[part].paths[0],
               fmt::format("{} can't be joined to that of {}: its axes are {} here and {} there",
                           info.name, first_path, field->grid().describe(),
                           copies.front().field->grid().describe()));
      }
      if (squeeze(field->info().units) != squeeze(info.units)) {
        whole_.notices.push_back(
            fmt::format("{} is in \"{}\" in {}, but in \"{}\" in other files; its "
                        "values are not converted.",
                        info.name, info.units, first_path, field->info().units));
      }
      parts.push_back(part);
      sources.push_back(field);
    }
    Cover& cover = covers_[{timeline.axis->name, parts}];
    if (!cover.runs) cover = cover_of(timeline, parts);
    if (!auxiliary && cover.overlaps && !std::exchange(told_of_overlap_, true)) {
      whole_.notices.emplace_back(
          "Some times are in several files; the file that starts first is used.");
    }
    if (!auxiliary && cover.has_gaps) gapped_.push_back(info.name);
    return series_field(std::move(info), dimension, std::move(sources), cover.runs);
  }

  std::vector<Dataset> parts_;
  /// Positions in `parts_`.
  std::vector<std::size_t> order_;
  /// The time axes that differ between files, by name.
  std::map<std::string, Timeline> series_;
  /// By time axis and files.
  std::map<std::pair<std::string, std::vector<std::size_t>>, Cover> covers_;
  bool told_of_overlap_ = false;
  std::set<std::string> attribute_names_;
  std::vector<std::string> gapped_;
  std::vector<std::string> timeless_;
  Dataset whole_;
};

}  // namespace

Dataset combine(std::vector<Dataset> parts) {
  return parts.size() == 1 ? std::move(parts[0]) : Combiner(std::move(parts)).finish();
}

std::string file_label(const std::string& path) {
  return to_utf8(std::filesystem::path(path).stem().string());
}

}  // namespace sounder::io
