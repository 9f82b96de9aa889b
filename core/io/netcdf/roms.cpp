#include "core/io/netcdf/roms.h"

#include <algorithm>

#include "core/io/fields.h"

namespace sounder::netcdf {
namespace {

/// A part of a field, on axes of its own.
class Window final : public Field {
 public:
  Window(FieldInfo info, FieldPtr source, Index row, Index column)
      : Field(std::move(info)), source_(std::move(source)), row_(row), column_(column) {}

  void read(const Box& box, void* out) const override {
    Box moved = box;
    moved[box.size() - 2].begin += row_;
    moved[box.size() - 1].begin += column_;
    source_->read(moved, out);
  }

 private:
  FieldPtr source_;
  Index row_;
  Index column_;
};

const Axis& from_end(const Grid& grid, std::size_t n) { return *grid.axes[grid.rank() - n]; }

bool is_roms_plane(const Grid& grid) {
  return grid.rank() >= 2 && from_end(grid, 2).name.starts_with("eta_") &&
         from_end(grid, 1).name.starts_with("xi_");
}

/// The one, two or four rho points round each of `target`'s points; or none.
std::vector<FieldPtr> neighbours(const FieldPtr& field, const Grid& target) {
  if (!is_roms_plane(field->grid()) || !is_roms_plane(target)) return {};
  const std::string& eta = from_end(target, 2).name;
  const std::string& xi = from_end(target, 1).name;
  const Index rows = eta == "eta_v" || eta == "eta_psi" ? 1 : 0;
  const Index columns = xi == "xi_u" || xi == "xi_psi" ? 1 : 0;
  // In a subset of other sizes, nothing tells which points are neighbours.
  if (from_end(field->grid(), 2).size != from_end(target, 2).size + rows ||
      from_end(field->grid(), 1).size != from_end(target, 1).size + columns) {
    return {};
  }
  FieldInfo info = field->info();
  std::copy(target.axes.end() - 2, target.axes.end(), info.grid.axes.end() - 2);
  std::vector<FieldPtr> found;
  for (Index row = 0; row <= rows; ++row) {
    for (Index column = 0; column <= columns; ++column) {
      found.push_back(std::make_shared<Window>(info, field, row, column));
    }
  }
  return found;
}

}  // namespace

FieldPtr from_rho_points(const FieldPtr& field, const Grid& target) {
  const std::vector<FieldPtr> round = neighbours(field, target);
  if (round.empty()) return nullptr;
  return io::computed(round[0]->info(), round, [](std::span<const double> values) {
    double sum = 0;
    for (const double value : values) sum += value;
    return sum / static_cast<double>(values.size());
  });
}

FieldPtr roms_mask(const FieldIndex& fields, const FieldInfo& info, io::Notices& notices) {
  for (const char* name : {"mask_rho", "mask_u", "mask_v", "mask_psi"}) {
    FieldPtr mask = fields.resolve(name, info.name);
    if (mask && mask->grid().rank() >= 2 && io::lies_within(mask->grid(), info.grid)) return mask;
  }
  const FieldPtr rho = fields.resolve("mask_rho", info.name);
  const std::vector<FieldPtr> round = rho ? neighbours(rho, info.grid) : std::vector<FieldPtr>();
  if (round.empty() || !io::lies_within(round[0]->grid(), info.grid)) return nullptr;
  notices.emplace_back(
      "Staggered points have no mask in the file; as in the model, those next to "
      "land in mask_rho are missing.");
  return io::computed(round[0]->info(), round, [](std::span<const double> values) {
    return std::all_of(values.begin(), values.end(), [](double wet) { return wet > 0; }) ? 1.0
                                                                                         : 0.0;
  });
}

}  // namespace sounder::netcdf
