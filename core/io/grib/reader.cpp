#include "core/io/grib/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/io/chunks/chunk_reader.h"
#include "core/io/corrections.h"
#include "core/io/grib/description.h"
#include "core/io/grib/grids.h"
#include "core/io/time/time_axis.h"

namespace sounder::grib {
namespace {

using FilePtr = std::shared_ptr<const MessageFile>;

/// Each message is a chunk.
class MessageChunks final : public io::ChunkSource {
 public:
  /// The key of each of `records` is the message's indices along the axes that come before the
  /// grid's.
  MessageChunks(FilePtr file, MessageGrid grid, std::map<std::vector<Index>, const Record*> records,
                Precision precision)
      : file_(std::move(file)),
        grid_(std::move(grid)),
        records_(std::move(records)),
        precision_(precision) {}

  std::vector<Load> find(std::span<const Box> chunks) override {
    std::vector<Load> loads;
    for (const Box& chunk : chunks) {
      std::vector<Index> indices;
      for (std::size_t d = 0; d + grid_.plane.rank() < chunk.size(); ++d)
        indices.push_back(chunk[d].begin);
      const auto found = records_.find(indices);
      loads.emplace_back([this, record = found != records_.end() ? found->second : nullptr] {
        return with_type(precision_, [&]<class T>(T) { return load<T>(record); });
      });
    }
    return loads;
  }

 private:
  template <class T>
  io::ChunkBytes load(const Record* record) const {
    const Index count = cell_count(grid_.plane.whole());
    const T missing = NAN;
    if (record == nullptr)
      return io::ChunkBytes::repeating(&missing, count * Index{sizeof(T)}, sizeof(T));
    std::vector<double> values(count);
    file_->with_message(*record, true, [&](Message& message) { message.values(values); });
    grid_.arrange(values);
    io::ChunkBytes bytes(count * Index{sizeof(T)}, sizeof(T));
    std::ranges::transform(values, reinterpret_cast<T*>(bytes.data()),
                           [](double own) { return static_cast<T>(own); });
    return bytes;
  }

  FilePtr file_;
  MessageGrid grid_;
  std::map<std::vector<Index>, const Record*> records_;
  Precision precision_;
};

/// When a forecast began, when the field holds, its member and its level.
using Place = std::array<double, 4>;

/// The fields of one variable.
struct VariableRecords {
  Description first;
  std::size_t grid;
  std::map<Place, const Record*> records;
};

class DatasetBuilder {
 public:
  DatasetBuilder(const std::string& path, const Source& source)
      : file_(std::make_shared<const MessageFile>(path)), source_(source) {
    dataset_.paths = {path};
  }

  Dataset read() {
    for (const Record& record : file_->records())
      file_->with_message(record, false, [&](const Message& message) { add(record, message); });
    if (!spectral_.empty()) {
      const std::string cause = fmt::format(
          "spectral fields (spherical harmonics) have no places, and must be put on a grid first: "
          "{}",
          io::list_names({spectral_.begin(), spectral_.end()}));
      if (variables_.empty()) io::refuse(file_->path(), cause);
      dataset_.notices.push_back("Skipped, since " + cause + ".");
    }
    for (const VariableRecords& own : variables_) dataset_.variables.push_back(variable_of(own));
    // In the usual order, so that time comes first.
    std::ranges::stable_partition(
        dataset_.axes, [](const AxisPtr& own) { return own->role > Role::y && !own->is_mesh; });
    return std::move(dataset_);
  }

 private:
  void add(const Record& record, const Message& message) {
    Description own = describe(message);
    if (is_spectral(grid_type(message))) {
      spectral_.insert(own.info.name);
      return;
    }
    if (dataset_.attributes.empty()) {
      dataset_.attributes = {{"GRIB_edition", std::to_string(record.edition)},
                             {"institution", message.text("centreDescription")}};
    }
    const auto [grid, is_new] = grid_numbers_.try_emplace(grid_key(record, message), grids_.size());
    if (is_new) {
      const std::string suffix = grids_.empty() ? "" : fmt::format("_{}", grids_.size() + 1);
      grids_.push_back(read_grid(file_, record, message, suffix, dataset_));
    }
    // If a field of this kind already has the same dates, member and level, this one must differ in
    // something else, so it starts another variable.
    const Place place{own.start, own.time, own.member, own.level};
    const std::string kind = fmt::format("{} {}", own.kind, grid->second);
    const auto [number, is_first] =
        by_kind_.try_emplace({kind, repeats_[{kind, place}]++}, variables_.size());
    if (is_first) variables_.push_back({std::move(own), grid->second, {}});
    variables_[number->second].records[place] = &record;
  }

  /// A key that is equal for messages on one grid. It leaves out the coefficients of model levels,
  /// which edition 1 keeps in the grid's section.
  std::string grid_key(const Record& record, const Message& message) const {
    std::string key = file_->bytes(record.grid);
    if (record.edition != 1 || key.size() < 32) return key + message.text("gridDefinition");
    const std::size_t lists = std::max<std::size_t>(static_cast<unsigned char>(key[4]), 1) - 1;
    const std::size_t coefficients =
        4 * static_cast<std::size_t>(static_cast<unsigned char>(key[3]));
    if (coefficients > 0 && lists < key.size()) key.erase(lists, coefficients);
    return key.substr(5);
  }

  /// Variables with the same coordinates share an axis.
  AxisPtr shared(Axis axis) {
    const std::string stem = axis.name;
    for (int number = 2;; axis.name = fmt::format("{}_{}", stem, number++)) {
      AxisPtr known = dataset_.find_axis(axis.name);
      if (!known) return dataset_.axes.emplace_back(std::make_shared<const Axis>(std::move(axis)));
      if (known->values == axis.values) return known;
    }
  }

  std::string name_for(const VariableRecords& own) const {
    const Description& first = own.first;
    const std::string& name = first.info.name;
    const auto namesake = std::ranges::find(
        variables_, name, [](const VariableRecords& other) { return other.first.info.name; });
    std::string stem = name;
    if (namesake->first.level_type != first.level_type) stem += "_" + first.level_type;
    if (namesake->first.step_type != first.step_type) stem += "_" + first.step_type;
    std::string unique = stem;
    for (int number = 2; dataset_.find(unique); ++number)
      unique = fmt::format("{}_{}", stem, number);
    return unique;
  }

  FieldPtr variable_of(const VariableRecords& own) {
    using Coordinate = double (*)(const Place&);
    const auto values_of = [&](Coordinate of) {
      std::set<double> all;
      for (const auto& [place, record] : own.records) all.insert(of(place));
      return std::vector(all.begin(), all.end());
    };
    FieldInfo info = own.first.info;
    std::vector<std::pair<Coordinate, std::vector<double>>> along;
    const auto add_axis = [&](Coordinate of, const auto& make) {
      std::vector<double> values = values_of(of);
      std::optional<Axis> axis = make(values);
      if (!axis) return;
      info.grid.axes.push_back(shared(std::move(*axis)));
      along.emplace_back(of, std::move(values));
    };
    const auto dated = [](const std::vector<double>& instants) { return dated_axis(instants); };
    if (forecasts_overlap(own)) {
      add_axis([](const Place& at) { return at[0]; }, dated);
      add_axis([](const Place& at) { return (at[1] - at[0]) / 3600; },
               [](const std::vector<double>& hours) {
                 return Axis{"step",      std::ssize(hours),
                             Role::other, "time since the forecast began",
                             "hours",     hours};
               });
    } else {
      add_axis([](const Place& at) { return at[1]; }, dated);
    }
    add_axis([](const Place& at) { return at[2]; },
             [](const std::vector<double>& members) {
               const Axis axis{"number", std::ssize(members), Role::other, "ensemble member", "",
                               members};
               return members.size() > 1 ? std::optional(axis) : std::nullopt;
             });
    add_axis([](const Place& at) { return at[3]; },
             [&](const std::vector<double>& levels) {
               return level_axis(own.first.level_type, levels);
             });
    if (!info.grid.find(Role::z))
      info.attributes.push_back({"GRIB_level", fmt::format("{}", own.first.level)});

    std::map<std::vector<Index>, const Record*> records;
    for (const auto& [place, record] : own.records) {
      std::vector<Index> indices;
      for (const auto& [of, values] : along)
        indices.push_back(std::ranges::lower_bound(values, of(place)) - values.begin());
      records[indices] = record;
    }
    info.name = name_for(own);
    return field_of(std::move(info), grids_[own.grid], std::move(records));
  }

  /// Whether two forecasts hold at one time, so that the time alone doesn't order the fields.
  static bool forecasts_overlap(const VariableRecords& own) {
    std::map<double, double> starts;
    return std::ranges::any_of(own.records, [&](const auto& entry) {
      return starts.try_emplace(entry.first[1], entry.first[0]).first->second != entry.first[0];
    });
  }

  FieldPtr field_of(FieldInfo info, const MessageGrid& grid,
                    std::map<std::vector<Index>, const Record*> records) {
    constexpr int kBitsOfFloat = 24;
    constexpr Index kEmptiest = 1 << 10;
    if (static_cast<double>(std::ssize(records) * kEmptiest) < size_of_grid(info.grid))
      io::refuse(file_->path(), fmt::format("the {} fields of {} fill less than a thousandth of {}",
                                            records.size(), info.name, info.grid.describe()));
    const bool is_wide = std::ranges::any_of(
        records, [](const auto& own) { return own.second->bits > kBitsOfFloat; });
    io::Decoder decoder{is_wide ? io::StoredType::f64 : io::StoredType::f32};
    io::mask_added_value(decoder, info.name, source_, dataset_.notices);
    io::Chunks chunks{{}, std::vector<Index>(info.grid.rank(), 1), io::stored_size(decoder.type)};
    for (const AxisPtr& axis : grid.plane.axes) {
      info.grid.axes.push_back(axis);
      chunks.lengths.push_back(axis->size);
    }
    chunks.whole = info.grid.whole();
    info.geometry = grid.geometry;
    info.attributes.insert(info.attributes.end(), grid.attributes.begin(), grid.attributes.end());
    orient_vector(info, grid.turns_vectors);
    auto source =
        std::make_unique<MessageChunks>(file_, grid, std::move(records), decoder.precision());
    return io::chunked_field(std::move(info), std::move(source), std::move(chunks),
                             std::move(decoder));
  }

  static double size_of_grid(const Grid& grid) {
    double size = 1;
    for (const AxisPtr& axis : grid.axes) size *= static_cast<double>(axis->size);
    return size;
  }

  FilePtr file_;
  const Source& source_;
  Dataset dataset_;
  std::vector<MessageGrid> grids_;
  std::map<std::string, std::size_t> grid_numbers_;
  std::vector<VariableRecords> variables_;
  /// Positions in `variables_`, by the kind of field and how many such came before at its place.
  std::map<std::pair<std::string, int>, std::size_t> by_kind_;
  std::map<std::pair<std::string, Place>, int> repeats_;
  std::set<std::string> spectral_;
};

}  // namespace

bool recognises(const io::Probe& probe) {
  constexpr std::size_t kLongestHeading = 256;
  return starts_message(std::string_view(probe.head).substr(0, kLongestHeading));
}

Dataset open(const std::string& path, const Source& source) {
  return DatasetBuilder(path, source).read();
}

}  // namespace sounder::grib
