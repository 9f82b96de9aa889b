#include "views/program/legend.h"

#include <fmt/core.h>

#include "core/lang/arithmetic.h"
#include "core/lang/node.h"
#include "core/lang/walk.h"

namespace sounder {

Expr is_visible(const Expr& colors) { return is_less(constant(0xffffff), colors); }

Expr sole_field(const Expr& colors, const Dataset& data) {
  std::map<Digest, Expr> inputs;
  for (const Node* node : post_order(colors, [](const Node& own) { return !own.field; })) {
    for (const Expr& operand : node->operands) {
      if (operand->field && operand->grid.rank() > 0) inputs[operand->key] = operand;
    }
  }
  if (inputs.size() != 1) return nullptr;
  const Expr& only = inputs.begin()->second;
  return data.find(only->field->name()) ? only : nullptr;
}

Task<ColorBar> program_color_bar(Session& session, Expr colors, Expr input, Cells cells,
                                 std::string label) {
  const auto pending = session.ask(Request::moments(cells, only_where(is_visible(colors), input)));
  const Result values = co_await pending;
  const Interval range = range_of(values.moments);

  const auto steps = std::make_shared<Axis>(Axis{"ramp", kernel::kRampColors});
  const Expr share = (load(index_field(steps)) + 0.5) / kernel::kRampColors;
  Expr ramp = retyped(share * range.span() + range.low, input->precision, input->precision_rank);
  const Expr along_ramp = rewrite(
      colors, [](const Node& node) { return node.grid.rank() > 0; },
      [&](const Node& node, std::vector<Expr> operands) {
        if (node.key == input->key) return ramp;
        // Any other leaf is a part of `input`, which the ramp replaces whole, so its value is
        // unused.
        if (operands.empty()) return constant(NAN);
        return node.kind == Node::Kind::view ? operands[0]
                                             : with_operands(node, std::move(operands));
      });
  const Cells all = cells_of({ramp}, {});
  const std::vector<double> packed = co_await fetch_values(session, all, along_ramp);
  const auto map = std::make_shared<ColorMap>();
  for (std::size_t i = 0; i < packed.size(); ++i) {
    map->colors.at(i) = kernel::present(packed[i]) ? static_cast<Rgba>(packed[i]) : 0;
  }
  const ColorBar bar{label, map.get(), range, false, map};
  co_return bar;
}

std::string describe_color(double packed) {
  if (!kernel::present(packed)) return "none";
  const auto color = static_cast<Rgba>(packed);
  const std::string rgb =
      fmt::format("#{:02x}{:02x}{:02x}", color & 255, color >> 8 & 255, color >> 16 & 255);
  return color >> 24 == 255 ? rgb : fmt::format("{}, {:.0f}% opaque", rgb, (color >> 24) / 2.55);
}

}  // namespace sounder
