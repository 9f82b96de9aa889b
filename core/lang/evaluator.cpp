#include "core/lang/evaluator.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/base/text.h"
#include "core/geo/ground.h"
#include "core/geo/vertical.h"
#include "core/io/csv/columns.h"
#include "core/lang/arithmetic.h"
#include "core/lang/builtins/builtin.h"
#include "core/lang/deferred.h"
#include "core/lang/selections.h"
#include "core/lang/staggered.h"
#include "core/lang/units_of.h"

namespace sounder::lang {
namespace {

/// The limit of `spend`: about a second's work, and more than the number of terms in the longest
/// allowed source.
constexpr std::size_t kMostSteps = 2'000'000;

/// The depths of a shape's cells if the levels of `axis` follow the terrain; else null. A shape
/// that is only a grid lies where a variable on that grid does.
FieldPtr terrain_depth(const Shape& shape, const Axis& axis, const Dataset& data) {
  const auto depth_of = [&](const FieldPtr& field) -> FieldPtr {
    if (!field || !field->grid().position(axis.name)) return nullptr;
    const Vertical vertical(field->info());
    return vertical.follows_terrain() && join(shape.grid, field->grid()) ? vertical.depth()
                                                                         : nullptr;
  };
  FieldPtr depth = depth_of(shape.like);
  if (shape.like && shape.like->grid().rank() > 1) return depth;
  for (std::size_t n = 0; !depth && n < data.variables.size(); ++n)
    depth = depth_of(data.variables[n]);
  return depth;
}

/// The depths at the centres of a model's cells, where its tracers lie; or else `otherwise`.
FieldPtr centred_depth(const Dataset& data, const FieldPtr& otherwise) {
  for (const FieldPtr& field : data.variables) {
    const Vertical vertical(field->info());
    if (vertical.follows_terrain() && Ground(field->info()).stagger() == Stagger{})
      return vertical.depth();
  }
  return otherwise;
}

void collect_names(const Term& term, std::vector<std::string_view>& names) {
  if (term.kind == Term::Kind::name) names.push_back(term.token.text);
  for (const Term& part : term.parts) collect_names(part, names);
}

}  // namespace

class Evaluator::Within {
 public:
  Within(Evaluator& evaluator, const Term& term)
      : evaluator_(evaluator),
        counts_(evaluator.enclosing_.empty() || term.kind == Term::Kind::call) {
    if (!counts_) return;
    evaluator.enclosing_.push_back({&term});
    evaluator.implied_.clear();
  }
  ~Within() {
    if (!counts_) return;
    evaluator_.enclosing_.pop_back();
    evaluator_.implied_.clear();
  }
  Within(const Within&) = delete;
  Within& operator=(const Within&) = delete;

 private:
  Evaluator& evaluator_;
  bool counts_;
};

void Evaluator::fail(const Token& token, std::string cause) const {
  throw SourceError(source_, token.offset, std::move(cause));
}

void Evaluator::spend(const Token& at, std::size_t steps) {
  spent_ += steps;
  if (spent_ <= kMostSteps) return;
  fail(at, fmt::format("the program is beyond the limit of {} steps; does a loop never end?",
                       format_count(kMostSteps)));
}

Value Evaluator::value(const Term& term) {
  const Within within(*this, term);
  spend(term.token);
  Value own = placed(term.token, [&] { return meaning(term); });
  if (auto* number = std::get_if<Expr>(&own)) *number = with_model_geometry(*number, data_);
  return own;
}

Expr Evaluator::number(const Term& term) {
  return placed(term.token, [&] { return as_number(value(term)); });
}

Shape Evaluator::shape(const Term& term) {
  const Within within(*this, term);
  return placed(term.token, [&] {
    const bool cut = term.kind == Term::Kind::subscript;
    const Value whole = value(cut ? term.parts[0] : term);
    if (const auto* own = std::get_if<Shape>(&whole)) return *own;
    const Expr array =
        std::holds_alternative<Color>(whole) ? packed(as_color(whole)) : as_number(whole);
    if (array->grid.rank() == 0) throw UsageError("one number has no shape; name a field");
    Shape shape = shape_of(array);
    for (const auto& [axis, range] : cut ? subscripts(term, array) : Scope())
      shape.extent[axis] = range;
    return shape;
  });
}

Value Evaluator::meaning(const Term& term) {
  const Token& token = term.token;
  switch (term.kind) {
    case Term::Kind::number: return constant(token.number);
    case Term::Kind::date: return date(term, nullptr);
    case Term::Kind::text: return std::string(token.text);
    case Term::Kind::name: return named(token);
    case Term::Kind::call: return call(term);
    case Term::Kind::subscript: return subscripted(term);
    case Term::Kind::list: return table(term);
    case Term::Kind::chain: return chain(term);
    case Term::Kind::unary: return signed_or_negated(term);
    case Term::Kind::conditional: {
      std::vector<Value> branches{number(term.parts[0]), value(term.parts[1]),
                                  value(term.parts[2])};
      carry_selections(branches, data_);
      const Expr condition = as_number(branches[0]);
      branches.erase(branches.begin());
      if (branches[0].index() != branches[1].index()) {
        branches = {as_color(branches[0]), as_color(branches[1])};
      }
      return channelwise(branches, [&](const std::vector<Expr>& e) {
        return choose(condition, e[0], in_units_of(e[1], e[0]));
      });
    }
    default: fail(token, "expected a value");
  }
}

std::optional<Value> Evaluator::known(std::string_view name) {
  if (const Value* own = locals ? locals(name) : nullptr) return *own;
  if (const auto found = loaded_.find(name); found != loaded_.end()) return found->second;
  if (const FieldPtr field = data_.find(name)) return loaded_[std::string(name)] = load(field);
  return std::nullopt;
}

Value Evaluator::named(const Token& name) {
  if (std::optional<Value> own = known(name.text)) return std::move(*own);
  if (name.text == "true" || name.text == "false") return constant(name.text == "true" ? 1 : 0);
  if (name.text == "null") return constant(NAN);
  if (const FieldPtr position = position_of_points(name.text)) return load(position);
  if (name.text == "time") {
    if (const AxisPtr axis = time_axis()) return coordinate_of(axis);
  }
  const std::size_t letter =
      name.text.size() == 1 ? std::string_view("xyzijk").find(name.text) : std::string_view::npos;
  if (letter == std::string_view::npos) {
    if (Expr selection = selection_named(name.text, data_)) return selection;
    // An expression may make an axis that no data set has, such as a section's distance.
    for (const AxisPtr& axis : context.axes) {
      if (axis->name == name.text) return coordinate_of(axis);
    }
    std::vector<std::string> names = data_.names();
    for (const FieldPtr& selection : data_.selections) names.push_back(selection->name());
    for (std::string& own : local_names ? local_names() : std::vector<std::string>()) {
      names.push_back(std::move(own));
    }
    if (csv::is_in_plain_table(data_, name.text)) {
      fail(name, fmt::format("there is no variable '{}', since {}", name.text,
                             csv::lacks_positions("its table")));
    }
    fail(name, fmt::format("there is no variable '{}'.{}", name.text, suggest(name.text, names)));
  }
  return coordinate(name, letter);
}

FieldPtr Evaluator::position_of_points(std::string_view name) {
  const std::optional<Role> role = parse_role(name);
  if (!role || role > Role::time || (!active.shape && implied_shapes().empty())) return nullptr;
  const Shape& shape = active.shape ? *active.shape : implied_.front();
  if (shape.grid.find(*role) || shape.grid.find(Role::x)) return nullptr;
  // A shape that is only a grid lies where a variable on that grid does.
  FieldPtr like = shape.like;
  for (std::size_t n = 0; !like && n < data_.variables.size(); ++n) {
    if (data_.variables[n]->grid().axes == shape.grid.axes) like = data_.variables[n];
  }
  if (!like) return nullptr;
  const Ground ground(like->info());
  if (!ground.has_points() && !ground.is_mesh()) return nullptr;
  const std::array positions{ground.longitude(), ground.latitude(), Vertical(like->info()).depth(),
                             ground.time()};
  return positions.at(static_cast<int>(*role));
}

Expr Evaluator::coordinate(const Token& name, std::size_t position) {
  const auto along = [&](const Shape& shape) { return axis_by_position(shape.grid, position % 3); };
  AxisPtr axis = active.shape ? along(*active.shape) : nullptr;
  for (std::size_t n = 0; !axis && n < implied_shapes().size(); ++n) axis = along(implied_[n]);
  if (!axis) fail(name, fmt::format("the data set has no {} axis", "xyz"[position % 3]));
  if (position >= 3) return load(index_field(axis));
  if (position == 2) {
    const bool is_active = active.shape && along(*active.shape);
    const auto implied = std::ranges::find(implied_, axis, along);
    const Shape& shape = is_active ? *active.shape : *implied;
    const bool is_guess = !is_active && implied - implied_.begin() >= told_shapes_;
    if (const FieldPtr depth = terrain_depth(shape, *axis, data_))
      return load(is_guess ? centred_depth(data_, depth) : depth);
  }
  return coordinate_of(axis);
}

AxisPtr Evaluator::time_axis() {
  AxisPtr axis = active.shape ? active.shape->grid.find(Role::time) : nullptr;
  for (std::size_t n = 0; !axis && n < implied_shapes().size(); ++n)
    axis = implied_[n].grid.find(Role::time);
  return axis;
}

Expr Evaluator::coordinate_of(const AxisPtr& axis) {
  Expr& known = coordinates_[axis];
  if (!known) known = load(coordinate_field(axis));
  return known;
}

std::vector<Shape> Evaluator::shapes_named_in(const Term& term) {
  std::vector<std::string_view> names;
  collect_names(term, names);
  std::vector<Shape> shapes;
  std::set<std::string_view> seen;
  for (const std::string_view name : names) {
    if (!seen.insert(name).second) continue;
    std::optional<Value> own = known(name);
    if (const Expr selection = own ? nullptr : selection_named(name, data_)) own = selection;
    const auto* array = own ? std::get_if<Expr>(&*own) : nullptr;
    if (array != nullptr && (*array)->grid.rank() > 0) shapes.push_back(shape_of(*array));
  }
  return shapes;
}

const std::vector<Shape>& Evaluator::implied_shapes() {
  if (!implied_.empty()) return implied_;
  std::vector<Shape>& shapes = implied_;
  for (Enclosing& own : enclosing_) {
    if (!own.shapes) own.shapes = shapes_named_in(*own.term);
    shapes.insert(shapes.begin(), own.shapes->begin(), own.shapes->end());
  }
  spent_ += (shapes.size() + data_.variables.size()) / 16;
  if (context.rank() > 0) shapes.push_back({context});
  told_shapes_ = std::ssize(shapes);
  for (const FieldPtr& field : data_.variables) shapes.push_back({field->grid(), {}, field});
  return shapes;
}

Value Evaluator::call(const Term& term) {
  if (term.token.text == "shapeof") {
    if (term.parts.size() != 1) throw UsageError("shapeof takes one field");
    return shape(term.parts[0]);
  }
  if (term.token.text == "range" || term.token.text == "mask") {
    throw UsageError(
        fmt::format("{} is a statement of a program, and gives no value", term.token.text));
  }
  const Builtin& builtin = find_builtin(term.token.text);
  const auto implied = [this] {
    if (!active.shape && implied_shapes().empty()) throw UsageError("the data set has no fields");
    return active.shape ? *active.shape : implied_.front();
  };
  Arguments arguments{builtin.name, {}, {}, data_, active, implied};
  for (const Term& part : term.parts) {
    if (part.kind == Term::Kind::along) {
      arguments.along.push_back(part.token.text);
    } else if (part.kind == Term::Kind::by) {
      if (!arguments.by.empty()) fail(part.token, "by: is given twice");
      arguments.by = part.token.text;
    } else if (part.kind == Term::Kind::labelled) {
      if (!arguments.labelled.emplace(part.token.text, value(part.parts[0])).second)
        fail(part.token, fmt::format("{}: is given twice", part.token.text));
    } else {
      arguments.values.push_back(value(part));
    }
  }
  return call_builtin(builtin, arguments);
}

Table Evaluator::table(const Term& term) {
  Table all;
  for (const Term& part : term.parts) {
    Table row =
        part.kind == Term::Kind::list
            ? table(part)
            : Table{{}, {placed(part.token, [&] { return as_constant(value(part), "an entry"); })}};
    row.lengths.insert(row.lengths.begin(), static_cast<Index>(term.parts.size()));
    if (!all.lengths.empty() && row.lengths != all.lengths) {
      fail(part.token, "the rows of a table must be equally long");
    }
    all.lengths = row.lengths;
    all.numbers.insert(all.numbers.end(), row.numbers.begin(), row.numbers.end());
  }
  return all;
}

Scope Evaluator::subscripts(const Term& term, const Expr& array) {
  constexpr std::array kPositions{"x", "y", "z or band", "time"};
  Scope box;
  for (std::size_t position = 0; position + 1 < term.parts.size(); ++position) {
    const Term& part = term.parts[position + 1];
    if (position == kPositions.size()) fail(part.token, "subscripts are [x, y, z or band, time]");
    const Term& first = part.kind == Term::Kind::range ? part.parts[0] : part;
    const Term& last = part.kind == Term::Kind::range ? part.parts[1] : part;
    if (first.kind == Term::Kind::absent && last.kind == Term::Kind::absent) continue;
    const AxisPtr axis = axis_by_position(array->grid, position);
    if (!axis) {
      fail(part.token,
           fmt::format("{} has no {} axis", term.parts[0].text, kPositions.at(position)));
    }
    const Index from = first.kind == Term::Kind::absent ? 0 : index(first, *axis);
    const Index to = last.kind == Term::Kind::absent ? axis->size - 1 : index(last, *axis);
    if (to < from) fail(part.token, "a range runs from its lower index to its higher");
    box[axis->name] = {from, to - from + 1};
  }
  return box;
}

Expr Evaluator::subscripted(const Term& term) {
  Expr array = number(term.parts[0]);
  Scope ranges;
  for (const auto& [axis, range] : subscripts(term, array)) {
    const Axis& own = *array->grid.axes[*array->grid.position(axis)];
    if (range.count == 1) {
      array = pinned(array, axis, range.begin);
    } else if (range.count < own.size || own.role == Role::time) {
      ranges[axis] = range;
    }
  }
  if (ranges.empty()) return array;
  const Expr inside = Shape{array->grid, ranges}.contains();
  ranges.insert(array->extent.begin(), array->extent.end());
  return view(only_where(inside, array), array->grid, ranges);
}

Index Evaluator::index(const Term& term, const Axis& axis) {
  const Expr own = number(term);
  const double i = own->number;
  if (!is_constant(own) || i != std::floor(i) || i < 0 || i >= static_cast<double>(axis.size)) {
    fail(term.token,
         fmt::format("an index of {} is a whole number from 0 to {}", axis.name, axis.size - 1));
  }
  return static_cast<Index>(i);
}

}  // namespace sounder::lang
