#include "core/io/grib/grids.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "core/data/memory_field.h"
#include "core/geo/crs.h"
#include "core/geo/sphere.h"
#include "core/io/encoding.h"
#include "core/io/fields.h"
#include "core/io/image_plane.h"
#include "core/io/mesh/cell_fields.h"

namespace sounder::grib {
namespace {

constexpr double kLongestSide = 1 << 20;
constexpr Index kMostPoints = 1 << 27;

/// The places that ecCodes works out for a grid that we don't know.
class ListedPlaces {
 public:
  ListedPlaces(std::shared_ptr<const MessageFile> file, Record record, MessageGrid grid)
      : file_(std::move(file)), record_(std::move(record)), grid_(std::move(grid)) {}

  void write(Range cells, bool north, double* out) const {
    const std::scoped_lock lock(mutex_);
    std::vector<double>& all = north ? latitudes_ : longitudes_;
    if (all.empty()) {
      const auto count = static_cast<std::size_t>(cell_count(grid_.plane.whole()));
      all = file_->with_message(record_, true, [&](const Message& own) {
        return own.numbers(north ? "latitudes" : "longitudes", count);
      });
      all.resize(count, NAN);
      grid_.arrange(all);
    }
    std::copy_n(all.begin() + cells.begin, cells.count, out);
  }

 private:
  std::shared_ptr<const MessageFile> file_;
  Record record_;
  MessageGrid grid_;
  mutable std::mutex mutex_;
  mutable std::vector<double> longitudes_;
  mutable std::vector<double> latitudes_;
};

class GridReader {
 public:
  GridReader(const MessageFile& file, const Message& message, const std::string& suffix,
             Dataset& dataset)
      : file_(file),
        message_(message),
        suffix_(suffix),
        dataset_(dataset),
        type_(grid_type(message)) {
    grid_.by_columns = is_set("jPointsAreConsecutive");
    grid_.alternates = is_set("alternativeRowScanning");
  }

  MessageGrid read(const std::shared_ptr<const MessageFile>& file, const Record& record) {
    if (io::is_one_of(type_, "regular_ll regular_gg rotated_ll rotated_gg")) {
      read_degrees();
    } else if (io::is_one_of(type_, "reduced_gg reduced_ll")) {
      read_reduced();
    } else if (const std::string projection = proj_string(); !projection.empty()) {
      read_projected(projection);
    } else if (type_ == "unstructured_grid" || !message_.number("Nx")) {
      // The message has no positions for these cells. They come from the model's grid file.
      add_axis({"ncells" + suffix_, count_of("numberOfDataPoints", kMostPoints)});
      grid_.by_columns = grid_.alternates = false;
    } else {
      const auto [columns, rows] = sides();
      add_axis({"y" + suffix_, rows, Role::y});
      add_axis({"x" + suffix_, columns, Role::x});
      const auto places = std::make_shared<ListedPlaces>(file, record, grid_);
      mesh::set_centres(grid_.geometry, grid_.plane, std::bind_front(&ListedPlaces::write, places));
      add_positions();
      grid_.turns_vectors = is_set("uvRelativeToGrid");
    }
    return std::move(grid_);
  }

 private:
  bool is_set(const char* key) const { return message_.number(key).value_or(0) != 0; }

  double need(const char* key) const {
    const std::optional<double> value = message_.number(key);
    if (!value) throw DataError(fmt::format("its grid ({}) lacks {}", type_, key));
    return *value;
  }

  Index count_of(const char* key, double most) const {
    const double count = need(key);
    if (count < 1 || count > most)
      throw DataError(fmt::format("its {} of {} is beyond the limits", key, count));
    return static_cast<Index>(count);
  }

  std::pair<Index, Index> sides() const {
    const bool by_letter = message_.number("Ni").has_value();
    const std::pair own{count_of(by_letter ? "Ni" : "Nx", kLongestSide),
                        count_of(by_letter ? "Nj" : "Ny", kLongestSide)};
    if (own.first * own.second > kMostPoints)
      throw DataError("its grid is beyond the limit of 2^27 points");
    return own;
  }

  void add_axis(Axis axis) {
    grid_.plane.axes.push_back(
        dataset_.axes.emplace_back(std::make_shared<const Axis>(std::move(axis))));
  }

  /// Evenly spaced values, computed from both ends since the step that the message states is
  /// rounded.
  static std::vector<double> spread(double first, double last, Index count) {
    std::vector<double> values;
    for (Index n = 0; n < count; ++n)
      values.push_back(first + (last - first) * static_cast<double>(n) /
                                   static_cast<double>(std::max<Index>(count - 1, 1)));
    return values;
  }

  /// The rows' latitudes, and one more at either end: the next row's, or NaN.
  std::vector<double> latitudes(Index rows) const {
    const double first = need("latitudeOfFirstGridPointInDegrees");
    const double last = need("latitudeOfLastGridPointInDegrees");
    if (!type_.ends_with("gg")) {
      const double step = rows > 1 ? (last - first) / static_cast<double>(rows - 1) : NAN;
      std::vector<double> own = spread(first, last, rows);
      own.insert(own.begin(), first - step);
      own.push_back(last + step);
      return own;
    }
    std::vector<double> all = file_.plugin().gaussian_latitudes(count_of("N", 1 << 13));
    if (first < last) std::ranges::reverse(all);
    const auto start =
        std::ranges::min_element(all, {}, [&](double own) { return std::abs(own - first); }) -
        all.begin();
    if (start + rows > std::ssize(all)) throw DataError("its rows aren't those of a Gaussian grid");
    all.insert(all.begin(), NAN);
    all.push_back(NAN);
    return {all.begin() + start, all.begin() + start + rows + 2};
  }

  /// The first and the last longitude, which run on without a jump the way that the rows are
  /// scanned.
  std::pair<double, double> longitudes() const {
    double first = need("longitudeOfFirstGridPointInDegrees");
    double last = need("longitudeOfLastGridPointInDegrees");
    const bool westwards = is_set("iScansNegatively");
    if (westwards ? last > first : last < first) (westwards ? last : first) -= 360;
    return {first, last};
  }

  void read_degrees() {
    const auto [columns, rows] = sides();
    auto [first, last] = longitudes();
    const double way = is_set("iScansNegatively") ? -1 : 1;
    if (first == last && columns > 1) last += way * 360;
    // Edition 1 rounds the last to a thousandth of a degree.
    const double round_globe = way * (360 - 360 / static_cast<double>(columns));
    if (columns > 2 && std::abs(last - first - round_globe) < 0.002) last = first + round_globe;
    const std::vector<double> all = latitudes(rows);
    Axis y{
        "latitude", rows, Role::y, "latitude", "degrees_north", {all.begin() + 1, all.end() - 1}};
    Axis x{"longitude", columns,        Role::x,
           "longitude", "degrees_east", spread(first, last, columns)};
    for (Axis* axis : {&y, &x}) {
      if (type_.starts_with("rotated")) {
        axis->attributes = {{"standard_name", "grid_" + axis->name}};
        axis->long_name = "rotated " + axis->name;
        axis->name = "r" + axis->name.substr(0, 3);
        axis->units = "degrees";
      }
      axis->name += suffix_;
      add_axis(*axis);
    }
    if (type_.starts_with("rotated")) add_rotated_pole();
  }

  void add_rotated_pole() {
    const auto degrees = [](double value) { return fmt::format("{}", value); };
    const std::vector<Attribute> mapping{
        {"grid_mapping_name", "rotated_latitude_longitude"},
        {"grid_north_pole_latitude", degrees(-need("latitudeOfSouthernPoleInDegrees"))},
        {"grid_north_pole_longitude",
         degrees(wrap_longitude(need("longitudeOfSouthernPoleInDegrees") +
                                    message_.number("angleOfRotationInDegrees").value_or(0) + 180,
                                -180))}};
    const std::string name = "rotated_pole" + suffix_;
    dataset_.auxiliary.push_back(
        memory_field({.name = name, .attributes = mapping}, std::vector{0.0}));
    grid_.attributes = {{"grid_mapping", name}};
    grid_.turns_vectors = is_set("uvRelativeToGrid");
  }

  void read_reduced() {
    const std::vector<double> counts = message_.numbers("pl", 1 << 16);
    const auto is_count = [](double own) { return own >= 0 && own <= kLongestSide; };
    if (counts.empty() || !std::ranges::all_of(counts, is_count) || grid_.by_columns ||
        grid_.alternates || is_set("iScansNegatively"))
      throw DataError("the rows of its reduced grid are damaged, or don't run eastwards");
    const std::vector<double> all = latitudes(std::ssize(counts));
    ReducedRows grid{{all.begin() + 1, all.end() - 1}};
    for (std::size_t j = 0; j <= counts.size(); ++j) {
      const double middle = (all[j] + all[j + 1]) / 2;
      grid.edges.push_back(std::isnan(middle) ? std::copysign(90, all[j == 0 ? 1 : j])
                                              : std::clamp(middle, -90.0, 90.0));
    }
    const auto [west, east] = longitudes();
    const bool goes_round = east - west > 360 - 360 / std::ranges::max(counts) - 0.002;
    Index total = 0;
    for (const double count : counts)
      total += grid.rows.emplace_back(row_of(count, west, east, goes_round)).count;
    if (total == 0 || total > kMostPoints) throw DataError("its grid has no points, or over 2^27");
    add_axis({.name = "values" + suffix_, .size = total, .is_mesh = true});
    grid_.geometry = reduced_geometry(grid_.plane.axes[0], std::move(grid));
    add_positions();
  }

  /// On a part of a Gaussian grid, `count` is still that of the whole parallel.
  ReducedRows::Row row_of(double count, double west, double east, bool goes_round) const {
    const double step = 360 / std::max(count, 1.0);
    if (goes_round || count == 0) return {static_cast<Index>(count), west, step};
    if (type_ == "reduced_ll")
      return {static_cast<Index>(count), west, (east - west) / std::max(count - 1, 1.0)};
    const double first = std::ceil(west / step - 1e-9);
    return {std::max<Index>(0, static_cast<Index>(std::floor(east / step + 1e-9) - first) + 1),
            first * step, step};
  }

  void add_positions() {
    for (FieldPtr* own : {&grid_.geometry.longitude, &grid_.geometry.latitude}) {
      FieldInfo info = (*own)->info();
      info.name += suffix_;
      *own = dataset_.auxiliary.emplace_back(io::redescribed(*own, std::move(info)));
    }
  }

  /// "" if the grid lies on no projection that we know.
  std::string proj_string() const {
    std::string own;
    if (type_ == "lambert") {
      own = fmt::format("+proj=lcc +lon_0={} +lat_0={} +lat_1={} +lat_2={}", need("LoVInDegrees"),
                        need("Latin1InDegrees"), need("Latin1InDegrees"), need("Latin2InDegrees"));
    } else if (type_ == "polar_stereographic") {
      const double pole = is_set("southPoleOnProjectionPlane") ? -90 : 90;
      own = fmt::format("+proj=stere +lon_0={} +lat_0={} +lat_ts={}",
                        need("orientationOfTheGridInDegrees"), pole,
                        std::copysign(message_.number("LaDInDegrees").value_or(60), pole));
    } else if (type_ == "mercator") {
      // Centred on the grid, which may span the date line.
      const auto [first, last] = longitudes();
      own = fmt::format("+proj=merc +lon_0={} +lat_ts={}", std::round((first + last) / 2),
                        need("LaDInDegrees"));
    } else if (type_ == "lambert_azimuthal_equal_area") {
      own = fmt::format("+proj=laea +lon_0={} +lat_0={}", need("centralLongitudeInDegrees"),
                        need("standardParallelInDegrees"));
    } else {
      return own;
    }
    return own + (is_set("earthIsOblate")
                      ? fmt::format(" +a={} +b={}", need("earthMajorAxisInMetres"),
                                    need("earthMinorAxisInMetres"))
                      : fmt::format(" +R={}", need("radius")));
  }

  void read_projected(const std::string& projection) {
    const auto [columns, rows] = sides();
    const auto crs = find_crs(projection);
    std::array x{wrap_longitude(need("longitudeOfFirstGridPointInDegrees"), -180)};
    std::array y{need("latitudeOfFirstGridPointInDegrees")};
    if (crs) crs->from_lon_lat(x, y);
    if (!crs || std::isnan(x[0])) throw DataError("PROJ refuses its projection, " + projection);
    const auto step = [&](std::array<const char*, 2> in_metres, const char* in_millimetres) {
      for (const char* key : in_metres) {
        if (const auto own = message_.number(key)) return *own;
      }
      return need(in_millimetres) / 1000;
    };
    const double dx = step({"DxInMetres", "DiInMetres"}, "xDirectionGridLengthInMillimetres") *
                      (is_set("iScansNegatively") ? -1 : 1);
    const double dy = step({"DyInMetres", "DjInMetres"}, "yDirectionGridLengthInMillimetres") *
                      (is_set("jScansPositively") ? 1 : -1);
    const io::ImagePlane plane = io::add_image_plane(
        columns, rows, {projection, io::Transform{x[0] - dx / 2, dx, 0, y[0] - dy / 2, 0, dy}},
        suffix_, dataset_);
    grid_.plane = {{plane.y, plane.x}};
    grid_.geometry = plane.geometry;
    grid_.turns_vectors = is_set("uvRelativeToGrid");
  }

  const MessageFile& file_;
  const Message& message_;
  const std::string& suffix_;
  Dataset& dataset_;
  std::string type_;
  MessageGrid grid_;
};

}  // namespace

void MessageGrid::arrange(std::vector<double>& values) const {
  if (!by_columns && !alternates) return;
  const Index columns = plane.axes[1]->size;
  const Index rows = plane.axes[0]->size;
  const Index line = by_columns ? rows : columns;
  for (Index first = line; alternates && first < std::ssize(values); first += 2 * line)
    std::reverse(values.begin() + first, values.begin() + first + line);
  if (!by_columns) return;
  const std::vector<double> stored = values;
  for (Index n = 0; n < std::ssize(stored); ++n) values[n % rows * columns + n / rows] = stored[n];
}

std::string grid_type(const Message& message) {
  if (message.number("edition") != 1) return message.text("gridType");
  // In edition 1, ecCodes has that key only with the values. These are from the WMO's table 6.
  const std::string rows = message.number("PLPresent") == 1 ? "reduced_" : "regular_";
  const std::map<double, std::string> names{{0, rows + "ll"},
                                            {1, "mercator"},
                                            {3, "lambert"},
                                            {4, rows + "gg"},
                                            {5, "polar_stereographic"},
                                            {10, "rotated_ll"},
                                            {14, "rotated_gg"},
                                            {50, "sh"},
                                            {60, "sh"},
                                            {70, "sh"},
                                            {80, "sh"}};
  const auto found = names.find(message.number("dataRepresentationType").value_or(-1));
  return found == names.end() ? "other" : found->second;
}

bool is_spectral(std::string_view type) { return type.ends_with("sh") || type.ends_with("_bf"); }

MessageGrid read_grid(const std::shared_ptr<const MessageFile>& file, const Record& record,
                      const Message& message, const std::string& suffix, Dataset& dataset) {
  return GridReader(*file, message, suffix, dataset).read(file, record);
}

}  // namespace sounder::grib
