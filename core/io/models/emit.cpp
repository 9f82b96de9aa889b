// EMIT stores its pixels as the instrument saw them. A table gives, for each cell of a map, the
// column and the row of its pixel, from 1.

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/io/image_plane.h"
#include "core/io/models/family.h"
#include "core/io/raw/input_file.h"

namespace sounder::models {
namespace {

/// From (row, column) or (row, column, band) to (y, x) or (band, y, x).
class OrthorectifiedField final : public Field {
 public:
  OrthorectifiedField(FieldInfo info, FieldPtr swath, std::array<FieldPtr, 2> table,
                      std::string path)
      : Field(std::move(info)),
        swath_(std::move(swath)),
        table_(std::move(table)),
        path_(std::move(path)) {}

  void read(const Box& box, void* out) const override {
    constexpr Index kCellsAtOnce = 1 << 22;
    const Box plane(box.end() - 2, box.end());
    const Range bands = box.size() > 2 ? box[0] : Range{0, 1};
    const std::vector<Pixel> pixels = pixels_of(plane);
    with_type(precision(), [&]<class T>(T) {
      T* cells = static_cast<T*>(out);
      std::fill_n(cells, cell_count(box), NAN);
      const Index rows = std::max<Index>(
          1, kCellsAtOnce / std::max<Index>(1, swath_->grid().axes[1]->size * bands.count));
      std::vector<T> values;
      for (auto first = pixels.begin(); first != pixels.end();) {
        const auto end =
            std::ranges::lower_bound(first, pixels.end(), first->row + rows, {}, &Pixel::row);
        const auto [left, right] = std::ranges::minmax(std::span(first, end), {}, &Pixel::column);
        Box source{{first->row, end[-1].row + 1 - first->row},
                   {left.column, right.column + 1 - left.column}};
        if (box.size() > 2) source.push_back(bands);
        values.resize(cell_count(source));
        swath_->read(source, values.data());
        for (; first != end; ++first) {
          const T* own = &values[((first->row - source[0].begin) * source[1].count + first->column -
                                  left.column) *
                                 bands.count];
          for (Index band = 0; band < bands.count; ++band)
            cells[band * plane[0].count * plane[1].count + first->cell] = own[band];
        }
      }
    });
  }

 private:
  struct Pixel {
    Index row;
    Index column;
    /// The cell's number within the box that is being read.
    Index cell;
  };

  /// The swath's pixels that the cells of `plane` show, sorted by row.
  std::vector<Pixel> pixels_of(const Box& plane) const {
    const std::vector<double> rows = read_values(*table_[0], plane);
    const std::vector<double> columns = read_values(*table_[1], plane);
    std::vector<Pixel> pixels;
    for (Index n = 0; n < std::ssize(rows); ++n) {
      if (!(rows[n] >= 1 && columns[n] >= 1)) continue;
      if (rows[n] > swath_->grid().axes[0]->size || columns[n] > swath_->grid().axes[1]->size) {
        io::refuse(
            path_,
            fmt::format("the lookup table names row {} and column {} at [{}, {}], and {} is {}",
                        rows[n], columns[n], plane[0].begin + n / plane[1].count,
                        plane[1].begin + n % plane[1].count, name(), swath_->grid().describe()));
      }
      pixels.push_back({static_cast<Index>(rows[n]) - 1, static_cast<Index>(columns[n]) - 1, n});
    }
    std::ranges::sort(pixels, {}, &Pixel::row);
    return pixels;
  }

  FieldPtr swath_;
  /// The lookup table: the swath's row for each cell of the map, and then its column.
  std::array<FieldPtr, 2> table_;
  std::string path_;
};

bool is_emit(const Dataset& dataset) {
  return dataset.find("location/glt_x") && dataset.find("location/glt_y") &&
         io::words(attribute(dataset.attributes, "geotransform")).size() == 6;
}

void put_emit_on_map(Dataset& dataset) {
  const std::array table{dataset.find("location/glt_y"), dataset.find("location/glt_x")};
  const Box map = table[0]->grid().whole();
  if (map.size() != 2 || table[1]->grid().whole() != map)
    io::refuse(dataset.paths[0], "location/glt_x and glt_y aren't two maps of one size");
  io::Transform transform{};
  std::ranges::transform(io::words(attribute(dataset.attributes, "geotransform")),
                         transform.begin(),
                         [](std::string_view word) { return parse_number(word).value_or(NAN); });
  const io::ImagePlane plane =
      io::add_image_plane(map[1].count, map[0].count, {"EPSG:4326", transform}, "", dataset);
  for (FieldPtr& field : dataset.variables) {
    FieldInfo info = field->info();
    std::vector<AxisPtr>& axes = info.grid.axes;
    if (axes.size() < 2 || axes.size() > 3 || axes[0]->name != "downtrack" ||
        axes[1]->name != "crosstrack")
      continue;
    FieldInfo stored = info;
    stored.name = "swath/" + info.name;
    dataset.auxiliary.push_back(io::redescribed(field, std::move(stored)));
    axes.erase(axes.begin(), axes.begin() + 2);
    axes.insert(axes.end(), {plane.y, plane.x});
    info.geometry = plane.geometry;
    field = std::make_shared<OrthorectifiedField>(std::move(info), field, table, dataset.paths[0]);
  }
}

}  // namespace

const Family emit_family{is_emit, "location/glt_x location/glt_y", put_emit_on_map, nullptr};

}  // namespace sounder::models
