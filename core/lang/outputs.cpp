// The statements that a program gives results by: field, select and render.

#include <fmt/core.h>

#include <algorithm>

#include "core/lang/arithmetic.h"
#include "core/lang/deferred.h"
#include "core/lang/interpreter.h"
#include "core/lang/units_of.h"

namespace sounder::lang {
namespace {

using Render = Script::Render;

constexpr std::size_t kMostFields = 512;
constexpr std::size_t kMostSelections = 32;
constexpr std::size_t kMostRenders = 16;

void check_room(std::size_t count, std::size_t most, std::string_view what) {
  if (count > most) throw UsageError(fmt::format("a program is limited to {} {}", most, what));
}

Render::Kind kind_named(std::string_view name) {
  if (name.empty()) return Render::Kind::slice;
  if (name == "isosurface") return Render::Kind::isosurface;
  return name == "volume" ? Render::Kind::volume : Render::Kind::scatter;
}

}  // namespace

Variable& Interpreter::declare_field(const Statement& statement,
                                     const std::optional<Shape>& shape) {
  if (evaluator_.active.on_surface) throw UsageError("a field can't be published from a surface");
  Variable& field = variables_.global(statement.name.text, Type::field);
  check_room(variables_.blocks().front().variables.size(), kMostFields, "fields");
  // A field that is declared again, as in both branches of a where, is the same field.
  if (field.type != Type::field || !field.assigned) {
    field.shape = shape;
  } else if (field.shape && (!shape || shape->extent != field.shape->extent)) {
    field.shape->extent.clear();
  }
  field.type = Type::field;
  return field;
}

void Interpreter::label_field(Variable& variable) {
  const Expr& value = as_number(variable.value);
  FieldInfo info{.name = variable.name, .units = units_of(value)};
  variable.value = load(
      published_field(std::move(info), variable.shape ? variable.shape->spread(value) : value));
}

void Interpreter::publish_fields() {
  for (Variable& variable : variables_.blocks().front().variables) {
    if (variable.type != Type::field) continue;
    const FieldPtr& own = as_number(variable.value)->field;
    if (!variable.assigned || !own) label_field(variable);
    script_.fields.push_back(as_number(variable.value)->field);
  }
}

void Interpreter::select(const Statement& statement) {
  if (evaluator_.active.on_surface) throw UsageError("select has no meaning on a surface");
  const Expr value = evaluator_.number(statement.terms[0]);
  check_fit(value, evaluator_.active.shape);
  Expr condition = converted(value, Type::truth);
  for (const Variables::Block& block : variables_.blocks())
    condition = both(block.condition, condition);

  const std::string name(statement.name.text);
  std::vector<Script::Quoted>& selections = script_.selections;
  const auto known = std::find_if(selections.begin(), selections.end(),
                                  [&](const Script::Quoted& own) { return own.text == name; });
  // A selection that is named again, as in both branches of a where, gains the new cells.
  if (known != selections.end()) {
    condition = known->value = operation(Op::logical_or, {known->value, condition});
  } else {
    selections.push_back({name, condition});
    check_room(selections.size(), kMostSelections, "selections");
  }
  Variable& variable = variables_.global(name, Type::truth);
  if (variable.type == Type::field) throw UsageError(fmt::format("{} is a field already", name));
  variable.value = condition;
}

std::vector<Script::Quoted> Interpreter::two_arguments(const Statement& statement) {
  const Term& first = statement.terms[0];
  const bool is_scatter = statement.name.text == "scatter";
  const bool merged = is_scatter && statement.terms.size() == 1 && first.kind == Term::Kind::call &&
                      first.token.text == "merge";
  const std::vector<Term>& terms = merged ? first.parts : statement.terms;
  if (terms.size() != 2) {
    throw UsageError(is_scatter ? "write render scatter with (fx, fy)"
                                : "write render isosurface with (f, level)");
  }
  std::vector<Script::Quoted> arguments;
  arguments.reserve(terms.size());
  for (const Term& term : terms) {
    Expr value = evaluator_.number(term);
    const bool is_level = !is_scatter && !arguments.empty();
    if (is_level != (value->grid.rank() == 0)) {
      evaluator_.fail(term.token, is_level ? "a level is one number" : "expected a field");
    }
    const std::optional<Shape>& shape = evaluator_.active.shape;
    if (!is_level && shape && !shape->extent.empty()) {
      value = shape->spread(only_where(shape->contains(), value));
    }
    arguments.push_back({std::string(term.text), value});
  }
  return arguments;
}

void Interpreter::render(const Statement& statement) {
  if (in_render_) throw UsageError("a render block can't stand inside another");
  check_room(script_.renders.size() + 1, kMostRenders, "render blocks");
  Render own{kind_named(statement.name.text)};
  Active active = evaluator_.active;
  Variables::Block box;
  const Grid context = evaluator_.context;
  std::optional<std::vector<Variables::Block>> outside;
  if (own.kind == Render::Kind::isosurface) {
    own.arguments = two_arguments(statement);
    evaluator_.context = own.arguments[0].value->grid;
    active.shape.reset();
    active.on_surface = true;
    // A value that was computed on the grid is interpolated to the surface as a whole. A view round
    // it marks it for that.
    outside = variables_.blocks();
    for (Variables::Block& block : variables_.blocks()) {
      for (Variable& variable : block.variables) {
        variable.shape.reset();
        variable.value = channelwise({variable.value}, [](const std::vector<Expr>& e) {
          return e[0]->grid.rank() == 0 || e[0]->field ? e[0]
                                                       : view(e[0], e[0]->grid, e[0]->extent);
        });
      }
    }
  } else if (own.kind == Render::Kind::scatter) {
    own.arguments = two_arguments(statement);
    active.shape = shape_of(own.arguments[0].value + own.arguments[1].value);
  } else {
    if (statement.terms.size() != 1) throw UsageError("write with (shapeof(f))");
    active.shape = shape_within(statement.terms[0]);
    box = {active.shape->contains(), true};
    own.arguments = {{std::string(statement.terms[0].text), active.shape->spread(constant(0))}};
  }

  variables_.enter(std::move(box));
  variables_.declare("image", Type::color);
  in_render_ = true;
  within({}, active, statement.body[0]);
  in_render_ = false;
  if (const Variable& image = *variables_.find("image"); image.assigned) {
    own.image = as_color(image.value);
    own.image->back() = only_where(active.condition, own.image->back());
  } else if (own.kind == Render::Kind::slice || own.kind == Render::Kind::volume) {
    throw UsageError("this block never sets image");
  }
  std::set<Digest> selections;
  for (const Script::Quoted& selection : script_.selections)
    selections.insert(selection.value->key);
  if (own.kind != Render::Kind::slice && own.kind != Render::Kind::volume) {
    for (Script::Quoted& argument : own.arguments)
      argument.value = following_sliders(argument.value, selections);
  }
  if (own.image) {
    for (Expr& channel : *own.image) channel = following_sliders(channel, selections);
  }
  variables_.leave();
  if (outside) variables_.blocks() = std::move(*outside);
  evaluator_.context = context;
  script_.renders.push_back(std::move(own));
}

}  // namespace sounder::lang
