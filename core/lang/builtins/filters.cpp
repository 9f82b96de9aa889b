#include <fmt/ranges.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/lang/arithmetic.h"
#include "core/lang/builtins/builtin.h"
#include "core/lang/deferred.h"
#include "core/lang/on_mesh.h"
#include "core/lang/walk.h"

namespace sounder::lang {
namespace {

/// What a filter works over.
enum class Over : std::uint8_t { planes, volume };

constexpr Index kLongestKernel = 15;

/// y and x, or else the two fastest axes; and before them, for a volume, z or the band.
std::vector<std::string> axes_of(const Arguments& a, const Grid& grid, Over over) {
  if (grid.rank() == 0)
    throw UsageError(fmt::format("{} needs a field, not one number", a.function));
  std::vector<AxisPtr> axes{grid.find(Role::y), grid.find(Role::x)};
  if (!axes[0] || !axes[1])
    axes.assign(grid.axes.end() - (grid.rank() > 1 ? 2 : 1), grid.axes.end());
  if (over == Over::volume) {
    const Grid others = without(without(grid, axes.front()->name), axes.back()->name);
    const AxisPtr third = others.rank() == 1 ? others.axes[0] : axis_by_position(others, 2);
    if (!third) {
      throw UsageError(fmt::format("{} needs a volume, not {}", a.function, grid.describe()));
    }
    axes.insert(axes.begin(), third);
  }
  std::vector<std::string> names;
  names.reserve(axes.size());
  for (const AxisPtr& axis : axes) names.push_back(axis->name);
  return names;
}

void take_kernel(const Arguments& a, Filter& filter) {
  const auto* table = std::get_if<Table>(&a.values[1]);
  if (table == nullptr || table->lengths.size() > filter.axes.size()) {
    throw UsageError(fmt::format("the kernel of {} is written as {}", a.function,
                                 filter.on_volume()        ? "[[[1, 0], [0, 1]], [[0, 1], [1, 0]]]"
                                 : filter.axes.size() == 2 ? "[[1, 0], [0, 1]]"
                                                           : "[1, 0, -1]"));
  }
  if (*std::max_element(table->lengths.begin(), table->lengths.end()) > kLongestKernel) {
    throw UsageError(fmt::format("a kernel of {} is beyond the limit of {} a side",
                                 fmt::join(table->lengths, " × "), kLongestKernel));
  }
  filter.lengths = table->lengths;
  filter.weights = table->numbers;
}

/// With the call's other arguments. `more` follow them among the operands.
Expr filtered(const Arguments& a, Filter filter, const Expr& array, Over over = Over::planes,
              const std::vector<Expr>& more = {}) {
  // The faces of a cubed sphere are filtered each by itself.
  if (!array->grid.find(Role::x)) require_rows(array, a.function);
  filter.axes = axes_of(a, array->grid, over);
  std::vector<Expr> operands{array};
  if (filter.kind == Filter::Kind::convolve) take_kernel(a, filter);
  for (std::size_t i = 1; i < a.values.size() && filter.kind != Filter::Kind::convolve; ++i) {
    operands.push_back(a.single(i, "each setting"));
    if (is_constant(a[i])) check_filter_number(filter, i - 1, a[i]->number);
  }
  operands.insert(operands.end(), more.begin(), more.end());
  return defer({.kind = Deferred::Kind::filter, .filter = std::move(filter)}, std::move(operands));
}

/// Each of red, green and blue over all the colour's cells, and missing where the colour is.
Color whole_channels(const Color& color) {
  const Expr all = packed(color);
  Color own = color;
  for (std::size_t c = 0; c < 3; ++c) own.at(c) = where_present(color.at(c), all);
  return own;
}

/// A colour is filtered channel by channel, and keeps its opacity.
template <Filter::Kind kind, Over over = Over::planes>
Value each_channel(const Arguments& a) {
  const auto* color = std::get_if<Color>(&a.values.front());
  if (color == nullptr) return filtered(a, {kind}, a[0], over);
  Color own = whole_channels(*color);
  for (std::size_t c = 0; c < 3; ++c) own.at(c) = filtered(a, {kind}, own.at(c), over);
  return own;
}

/// A colour keeps its hue and saturation.
Value equalize(const Arguments& a) {
  const auto* color = std::get_if<Color>(&a.values.front());
  if (color == nullptr) return filtered(a, {Filter::Kind::equalize}, a[0]);
  return from_hsva(hue_of(*color), saturation_of(*color),
                   filtered(a, {Filter::Kind::equalize}, value_of(*color)), color->back());
}

Value kuwahara(const Arguments& a) {
  const auto* color = std::get_if<Color>(&a.values.front());
  if (color == nullptr) return filtered(a, {Filter::Kind::kuwahara}, a[0]);
  Color own = whole_channels(*color);
  const std::vector<Expr> channels{own[0], own[1], own[2]};
  const Expr guide = value_of(own);
  for (int c = 0; c < 3; ++c)
    own.at(c) =
        filtered(a, {.kind = Filter::Kind::kuwahara, .channel = c}, guide, Over::planes, channels);
  return own;
}

/// Cells that were missing before the forward transform filled them become missing again.
Value inverse_transform(const Arguments& a) {
  Expr result = filtered(a, {Filter::Kind::idwt}, a[0]);
  const auto is_transform = [](const Node& node) {
    return node.deferred && node.deferred->kind == Deferred::Kind::filter &&
           node.deferred->filter.kind == Filter::Kind::dwt;
  };
  post_order(a[0], [&](const Node& node) {
    const bool fits = is_transform(node) && node.grid.axes == a[0]->grid.axes;
    if (fits) result = where_present(result, node.operands[0]);
    return node.has_deferred && (!node.deferred || node.deferred->kind == Deferred::Kind::store);
  });
  return result;
}

Value forward_transform(const Arguments& a) { return filtered(a, {Filter::Kind::dwt}, a[0]); }

constexpr auto kFilters = std::to_array<Builtin>({
    {"bilateral", "f, sigma, sigma_value", "Smooths each plane, but not across edges",
     each_channel<Filter::Kind::bilateral>},
    {"bilateral3", "f, sigma, sigma_value", "Smooths a volume, but not across edges",
     each_channel<Filter::Kind::bilateral, Over::volume>},
    {"convolve", "f, kernel", "Each plane, with a kernel such as [[0, 1], [1, 0]]",
     each_channel<Filter::Kind::convolve>},
    {"convolve3", "f, kernel", "A volume, with a kernel of planes of rows",
     each_channel<Filter::Kind::convolve, Over::volume>},
    {"denoise", "f, levels, threshold", "Shrinks each plane's wavelet coefficients",
     each_channel<Filter::Kind::denoise>},
    {"diffuse", "f, kappa, steps", "Perona–Malik diffusion of each plane",
     each_channel<Filter::Kind::diffuse>},
    {"diffuse3", "f, kappa, steps", "Perona–Malik diffusion of a volume",
     each_channel<Filter::Kind::diffuse, Over::volume>},
    {"dwt", "f, levels", "The CDF 9/7 wavelet transform of each plane", forward_transform},
    {"equalize", "f", "The share of each plane's cells that are no greater", equalize},
    {"gaussian", "f, sigma", "Smooths each plane; sigma is in cells",
     each_channel<Filter::Kind::gaussian>},
    {"gaussian3", "f, sigma", "Smooths a volume; sigma is in cells",
     each_channel<Filter::Kind::gaussian, Over::volume>},
    {"idwt", "f, levels", "The inverse of dwt", inverse_transform},
    {"kuwahara", "f, w", "The mean of the evenest of four corner windows", kuwahara},
    {"median", "f, r", "The median of a square window", each_channel<Filter::Kind::median>},
    {"median3", "f, r", "The median of a cubic window",
     each_channel<Filter::Kind::median, Over::volume>},
    {"stretch", "f[, percent]", "Each plane from 0 to 1, with a percentage cut at each end",
     each_channel<Filter::Kind::stretch>},
});

}  // namespace

std::span<const Builtin> filter_builtins() { return kFilters; }

}  // namespace sounder::lang
