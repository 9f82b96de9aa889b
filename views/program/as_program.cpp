#include "views/program/as_program.h"

#include <fmt/ranges.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/color_maps.h"
#include "core/lang/lexer.h"
#include "core/lang/parser.h"
#include "core/lang/value.h"
#include "core/state/composites.h"
#include "core/state/planes.h"
#include "core/state/program.h"
#include "views/figure/coloring.h"
#include "views/slice/paints.h"
#include "views/space/scenery.h"

namespace sounder {
namespace {

class Author {
 public:
  Author(const Document& document, const Figure* shown)
      : document_(document), data_(*document.data), shown_(shown) {}

  std::string write(const SliceState& state) {
    std::vector<std::string> fields;
    for (const std::string& text : fields_of(state)) fields.push_back(named(text, "shown"));
    if (fields.empty()) throw UsageError("the slice shows no variable");
    const Grid grid = parse_expression(fields_of(state)[0], data_)->grid;
    const std::string shape = fields[0] + subscripts(grid, state);
    over_time_ = grid.find(Role::time) != nullptr;
    ColorScale scale = state.scale;
    if (!fields.empty())
      scale.map = color_map_for(parse_expression(fields_of(state)[0], data_), {scale.map}).name;
    if (scale.range == ColorScale::Range::steps && !over_time_)
      scale.range = ColorScale::Range::shown;
    if (state.composite) {
      state.hsv ? compose_hsv(fields, state) : compose(fields, state);
    } else {
      paint(fields[0], scale, state.equalized);
    }
    return finish(fmt::format("with (shapeof({}))", shape));
  }

  std::string write(const IsosurfaceState& state) {
    const std::string field = named(state.variable, "shown");
    if (shown_ == nullptr || !shown_->scenery) throw UsageError("the view shows no surface yet");
    const auto& [now, range] = shown_->scenery->level.value();
    const std::string level =
        declare(head_, "param float", "level",
                fmt::format("{} [{:.6g}, {:.6g}]", now, range.low, range.high));
    state.color.empty() ? void(body_ = "  image = rgb(0.36, 0.6, 0.82);\n")
                        : paint(named(state.color, "shade"), state.scale);
    return finish(fmt::format("isosurface with ({}, {})", field, level));
  }

  std::string write(const ScatterState& state) {
    const std::string x = named(state.x, "across");
    const std::string y = named(state.y, "up");
    if (state.color.empty()) {
      body_ = fmt::format(
          "  // Points are coloured by their density until image is set:\n"
          "  // image = colormap(\"viridis\", norm({}));\n",
          y);
    } else {
      paint(named(state.color, "shade"), state.field_scale);
    }
    return finish(fmt::format("scatter with ({}, {})", x, y));
  }

 private:
  /// Adds a declaration under a name that is free, and gives that name.
  std::string declare(std::string& where, const std::string& type, const std::string& wanted,
                      const std::string& value) {
    std::string name = wanted;
    const auto taken = [&] {
      return data_.find(name) || program_of(document_).text.find(name) != std::string::npos ||
             !names_.insert(name).second;
    };
    for (int n = 2; taken(); ++n) name = wanted + std::to_string(n);
    where += fmt::format("{}{} {} = {};\n", &where == &body_ ? "  " : "", type, name, value);
    return name;
  }

  /// The name for `text` in the program: a variable's own name, or a newly declared one for an
  /// expression.
  std::string named(const std::string& text, const std::string& wanted) {
    return data_.find(text) ? quote_name(text) : declare(head_, "float", wanted, text);
  }

  /// The subscripts that keep the drawn axes whole, and index each other axis but time by a new
  /// `param`, which gets a slider.
  std::string subscripts(const Grid& grid, const SliceState& slice) {
    constexpr std::array kNames{"column", "row", "level"};
    const auto drawn = plane_axes(grid, slice);
    std::vector<std::string> parts;
    for (std::size_t position = 0; drawn && position <= kNames.size(); ++position) {
      const AxisPtr axis = lang::axis_by_position(grid, position);
      const bool is_drawn = axis == drawn->first || axis == drawn->second;
      if (position == kNames.size() && is_drawn) {
        parts.push_back(fmt::format("0:{}", axis->size - 1));
      } else if (position == kNames.size() || !axis || is_drawn || axis->size < 2) {
        parts.emplace_back(":");
      } else {
        parts.push_back(declare(head_, "param int", kNames.at(position),
                                fmt::format("{} [0, {}]", document_.index(*axis), axis->size - 1)));
      }
    }
    if (std::count(parts.begin(), parts.end(), ":") == std::ssize(parts)) return "";
    if (parts.back() == ":") parts.pop_back();
    return fmt::format("[{}]", fmt::join(parts, ", "));
  }

  void compose(std::vector<std::string> channels, const SliceState& state) {
    for (std::size_t c = 0; c < channels.size(); ++c) {
      const auto [percent, range] = parse_stretches(state.stretches).at(c);
      channels[c] =
          range ? fmt::format("clamp(({} - {}) / {}, 0, 1)", channels[c], range->low, range->span())
                : fmt::format("stretch({}, {})", channels[c], percent);
    }
    body_ += fmt::format("  image = rgb({});\n", fmt::join(channels, ",\n              "));
    if (state.equalized) body_ += "  image = equalize(image);\n";
  }

  void compose_hsv(std::vector<std::string> channels, const SliceState& state) {
    for (std::size_t c = 0; c < channels.size(); ++c) {
      if (c > 0 && parse_number(state.channels.at(c))) continue;
      const std::string share =
          state.equalized ? "equalize(" + channels[c] + ")" : "stretch(" + channels[c] + ", 2)";
      channels[c] = c == 0 ? fmt::format("{} * (1 - {})", kBlueHue, share)
                           : fmt::format("{} + {} * {}", kLeastShade, 1 - kLeastShade, share);
    }
    body_ += fmt::format("  image = hsv({});\n", fmt::join(channels, ",\n              "));
  }

  void paint(const std::string& field, const ColorScale& scale, bool equalized = false) {
    const auto scaled = [&](const std::string& text) {
      return scale.logarithmic ? "log(" + text + ")" : text;
    };
    std::string share = "norm(" + scaled(field) + ")";
    if (equalized) {
      share = "equalize(" + field + ")";
    } else if (scale.range == ColorScale::Range::percentile) {
      const std::string low =
          declare(body_, "float", "low", "quantile(" + scaled(field) + ", 0.02)");
      const std::string high =
          declare(body_, "float", "high", "quantile(" + scaled(field) + ", 0.98)");
      share = fmt::format("({0} - {1}) / ({2} - {1})", scaled(field), low, high);
    } else if (scale.range != ColorScale::Range::shown) {
      const auto end = [&](const char* name, double typed, const std::string& reduction) {
        // Over all times of the plane that is shown.
        if (scale.range == ColorScale::Range::steps && over_time_)
          return declare(body_, "float", name,
                         fmt::format("{0}({0}({1}, along: time))", reduction, scaled(field)));
        const bool is_typed = scale.range == ColorScale::Range::typed;
        return declare(
            head_, "float", name,
            is_typed ? scaled(fmt::format("{}", typed)) : reduction + "(" + scaled(field) + ")");
      };
      const std::string low = end("low", scale.typed.low, "min");
      const std::string high = end("high", scale.typed.high, "max");
      share = fmt::format("({0} - {1}) / ({2} - {1})", scaled(field), low, high);
    } else if (color_map(scale.map).diverging && !scale.logarithmic) {
      share = fmt::format("min({0}) < 0 && max({0}) > 0 ? 0.5 + 0.5 * {0} / max(abs({0})) : {1}",
                          field, share);
    }
    const std::string t = declare(body_, "float", "share", share);
    body_ += fmt::format("  image = colormap(\"{}\", {});\n",
                         color_map(scale.map, scale.reversed).name, t);
  }

  std::string finish(const std::string& opening) const {
    return fmt::format("{}{}render {} {{\n{}}}\n", head_, head_.empty() ? "" : "\n", opening,
                       body_);
  }

  const Document& document_;
  const Dataset& data_;
  const Figure* shown_;
  bool over_time_ = false;
  std::set<std::string> names_;
  std::string head_;
  std::string body_;
};

template <class State>
concept Programmable = requires(Author author, State state) {
  author.write(state);
};

}  // namespace

bool has_program(const ViewState& state) {
  const auto* slice = std::get_if<SliceState>(&state);
  return block_of(state) == 0 &&
         (slice == nullptr || (slice->track.empty() && slice->steps.empty())) &&
         std::visit([]<class State>(const State&) { return Programmable<State>; }, state);
}

std::string as_program(const Document& document, const ViewState& state, const Figure* shown) {
  return std::visit(
      [&]<class State>(const State& own) -> std::string {
        if constexpr (Programmable<State>) return Author(document, shown).write(own);
        throw UsageError("this kind of view has no program");
      },
      state);
}

}  // namespace sounder
