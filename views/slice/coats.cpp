#include "views/slice/coats.h"

#include <fmt/core.h>

#include "core/base/error.h"
#include "core/compute/filters/contrast.h"
#include "core/lang/arithmetic.h"
#include "core/lang/parser.h"
#include "core/state/program.h"
#include "views/figure/coloring.h"
#include "views/program/cell_colors.h"
#include "views/program/legend.h"

namespace sounder {
namespace {

constexpr kernel::Look kOwnColors{.style = kernel::Style::color};

/// Each channel leaves out its darkest and brightest cells, so that a few glints don't dim it all.
Task<Coats> composite(Session& session, std::vector<Expr> fields, Cells cells, bool equalized) {
  Coats own;
  Color color;
  for (std::size_t c = 0; c < 3; ++c) {
    const Distribution spread = co_await distribution_of(session, cells, fields[c]);
    const Interval range = spread.between(kStretchPercent / 100, 1 - kStretchPercent / 100);
    color.at(c) = clamped((fields[c] - range.low) / range.span(), 0, 1);
    own.coats.push_back({fields[c],
                         {.style = kernel::Style::channel,
                          .low = range.low,
                          .high = range.high,
                          .color = Rgba{255} << (8 * c)}});
  }
  if (equalized) {
    const Expr value = value_of(color);
    const Distribution spread = co_await distribution_of(session, cells, value);
    color = from_hsva(hue_of(color), saturation_of(color), spread.equalized(value), constant(1));
    own.coats = {{packed(color), kOwnColors}};
  }
  co_return own;
}

}  // namespace

Task<Subject> subject_of(const Scene& scene, SliceState state) {
  Subject subject;
  if (const Script::Render* render =
          render_block(scene.document(), state.block, Script::Render::Kind::slice)) {
    subject.names.emplace_back();
    subject.fields.push_back(co_await cell_colors(scene, *render));
    subject.title = "Program";
    if (const Expr sole = sole_field(subject.fields[0], scene.data())) {
      subject.title = subject.names.emplace_back(sole->field->name());
      subject.fields.push_back(sole);
    }
    co_return subject;
  }
  const std::vector<std::string>& names = subject.names = fields_of(state);
  if (names.size() != (state.composite ? 3U : 1U)) throw UsageError("choose a variable");
  for (const std::string& name : names) subject.fields.push_back(co_await scene.field(name));
  subject.title = state.composite
                      ? fmt::format("Red {}, green {}, blue {}", names[0], names[1], names[2])
                      : state.variable;
  co_return subject;
}

Task<Coats> coats_of(const Scene& scene, Subject subject, Cells cells, SliceState state) {
  Session& session = scene.session();
  Expr values = subject.fields[0];
  Coats own;
  if (subject.is_programmed()) {
    own.coats.push_back({values, kOwnColors});
    if (subject.fields.size() == 1) co_return own;
    const std::string label = caption(subject.fields[1], "");
    own.bar = co_await program_color_bar(session, values, subject.fields[1], cells, label);
    co_return own;
  }
  if (state.composite)
    co_return co_await composite(session, subject.fields, cells, state.equalized);
  if (state.equalized) {
    const Distribution spread = co_await distribution_of(session, cells, values);
    own.bar = ColorBar{caption(values, state.variable), &color_map(state.scale.map)};
    own.bar->value_at = [spread](double share) { return spread.value_at(share); };
    values = spread.equalized(values);
  } else {
    own.bar = co_await field_color_bar(scene, state.variable, values, cells, state.scale);
  }
  own.coats.push_back({values, ramp_look(*own.bar)});
  co_return own;
}

}  // namespace sounder
