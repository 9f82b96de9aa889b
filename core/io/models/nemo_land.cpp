#include "core/io/models/nemo_land.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/io/encoding.h"

namespace sounder::models {
namespace {

/// 0 where both fields are 0, else 1. The second is read only where the first has a zero.
class EitherNonZero final : public Field {
 public:
  EitherNonZero(const FieldPtr& first, const FieldPtr& second)
      : Field({"mask", first->grid()}, Digest::of("not zero", first->id(), second->id()).word()),
        first_(first),
        second_(second) {}

  void read(const Box& box, void* out) const override {
    const std::vector<double> first = read_values(*first_, box);
    const bool needs_second = first_ != second_ && std::ranges::count(first, 0.0) > 0;
    const std::vector<double> second = needs_second ? read_values(*second_, box) : first;
    for (std::size_t n = 0; n < first.size(); ++n)
      static_cast<float*>(out)[n] = first[n] == 0 && second[n] == 0 ? 0 : 1;
  }

 private:
  FieldPtr first_;
  FieldPtr second_;
};

/// The variable of the same run with most axes that is of that quantity, at those points.
FieldPtr find_quantity(const Cells& cells, std::string_view quantity, std::string_view names,
                       const Stagger& stagger) {
  FieldPtr best;
  for (const FieldPtr& field : cells.dataset.variables) {
    const FieldInfo& info = field->info();
    const std::string_view standard = attribute(info.attributes, "standard_name");
    const bool is_it = io::is_one_of(cf::bare_name(info.name), names) ||
                       (standard.ends_with(quantity) && !standard.starts_with("sea_ice") &&
                        (standard.starts_with("sea_") || standard.starts_with("upward_sea")));
    if (is_it && info.geometry.stagger == stagger && info.grid.find(Role::x) &&
        cf::group_of(info.name) == cf::group_of(cells.info.name) &&
        (!best || info.grid.rank() > best->grid().rank())) {
      best = field;
    }
  }
  return best;
}

/// The last time step of a field if its land is stored as zeros; else null. Zero may also be a true
/// value, so this tests that the deepest level, which in NEMO is always land, is all zeros and that
/// the first level isn't.
FieldPtr with_land_as_zeros(FieldPtr field) {
  const AxisPtr time = field ? field->grid().find(Role::time) : nullptr;
  if (!field || cell_count(field->grid().whole()) == 0) return nullptr;
  if (time) field = pinned_field(field, *field->grid().position(time->name), time->size - 1);
  const Grid& grid = field->grid();
  if (grid.rank() != 3 || grid.axes[0]->role != Role::z) return nullptr;
  const auto row_is_zero = [&](Index level) {
    const Box row{
        {level, 1}, {grid.axes[1]->size / 2, 1}, {0, std::min<Index>(grid.axes[2]->size, 1 << 14)}};
    const std::vector<double> values = read_values(*field, row);
    return std::ranges::count(values, 0.0) > 0 &&
           std::ranges::none_of(values, [](double value) { return std::abs(value) > 0; });
  };
  return row_is_zero(grid.axes[0]->size - 1) && !row_is_zero(0) ? field : nullptr;
}

}  // namespace

FieldPtr nemo_land_from_zeros(const Cells& cells) {
  const auto told = [&](FieldPtr mask, const std::string& where) {
    if (mask) {
      cells.notices.push_back(fmt::format(
          "NEMO's mesh_mask.nc isn't among the files; land is taken to be where {} zero.", where));
    }
    return mask;
  };
  // Models of the air and the land share NEMO's time axis. Only a restart's "sn" is salinity.
  if (!cells.stored("nav_lon nav_lon_u nav_lon_v nav_lon_grid_T") &&
      !cells.is_on("deptht depthu depthv depthw"))
    return nullptr;
  const std::string names = std::string("vosaline so soce sosaline sos sss") +
                            (cells.stored("tn") && cells.stored("un") ? " sn" : "");
  const FieldPtr salinity = find_quantity(cells, "_salinity", names, {});
  const FieldPtr temperature = find_quantity(
      cells, "_temperature", "votemper thetao bigthetao toce tn sosstsst tos sst", {});
  if (salinity) {
    // Fresh water has no salt either, but it has a temperature.
    const bool both = temperature && temperature->grid().axes == salinity->grid().axes;
    const FieldPtr sea = std::make_shared<EitherNonZero>(salinity, both ? temperature : salinity);
    return told(cells.staggered_mask(cells.fit_mask(sea)),
                both ? fmt::format("{} and {} are", temperature->name(), salinity->name())
                     : salinity->name() + " is");
  }
  const Stagger& stagger = cells.info.geometry.stagger;
  const FieldPtr sign =
      stagger == Stagger{}
          ? temperature
          : find_quantity(cells, "_velocity", "vozocrtx vomecrty vovecrtz uo vo wo uoce voce woce",
                          stagger);
  const FieldPtr last = with_land_as_zeros(sign);
  if (!last) return nullptr;
  return told(cells.fit_mask(std::make_shared<EitherNonZero>(last, last)), sign->name() + " is");
}

}  // namespace sounder::models
