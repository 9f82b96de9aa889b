#include "core/lang/interpreter.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/base/text.h"
#include "core/lang/arithmetic.h"
#include "core/lang/builtins/builtin.h"
#include "core/lang/deferred.h"
#include "core/lang/walk.h"

namespace sounder {
namespace lang {
namespace {

/// A value that has grown beyond these, as in a loop, is stored. One pass would otherwise outgrow
/// a GPU's registers and take long to compile.
constexpr std::size_t kMostFusedSteps = 256;
constexpr std::size_t kMostFusedInputs = 12;

}  // namespace

Interpreter::Interpreter(std::string_view source, const Dataset& data,
                         const std::map<std::string, double>& settings)
    : data_(data), settings_(settings), evaluator_(source, data) {
  evaluator_.locals = [this](std::string_view name) -> const Value* {
    const Variable* own = variables_.find(name);
    return own != nullptr ? &own->value : nullptr;
  };
  evaluator_.local_names = [this] { return variables_.names(); };
}

Script Interpreter::run(const Statement& program) {
  for (const Statement& statement : program.body) execute(statement);
  publish_fields();
  return std::move(script_);
}

void Interpreter::execute(const Statement& statement) {
  evaluator_.spend(statement.token);
  const bool has_name = statement.name.is_name();
  evaluator_.placed(has_name ? statement.name : statement.token, [&] {
    switch (statement.kind) {
      case Statement::Kind::block: return within({}, evaluator_.active, statement);
      case Statement::Kind::declare: return declare(statement);
      case Statement::Kind::parameter: return declare_parameter(statement);
      case Statement::Kind::assign: {
        const Value value = evaluator_.value(statement.terms[0]);
        return assign(target(statement.name), value, statement.name);
      }
      case Statement::Kind::call: return call(statement.terms[0]);
      case Statement::Kind::select: return select(statement);
      case Statement::Kind::with: return with(statement);
      case Statement::Kind::where: return where(statement);
      case Statement::Kind::loop: return loop(statement);
      case Statement::Kind::render: return render(statement);
    }
  });
}

void Interpreter::within(Variables::Block own, Active active, const Statement& block) {
  std::swap(active, evaluator_.active);
  variables_.enter(std::move(own));
  for (const Statement& statement : block.body) execute(statement);
  variables_.leave();
  evaluator_.active = std::move(active);
}

void Interpreter::declare(const Statement& statement) {
  const auto given = [&](int n) { return statement.terms[n].kind != Term::Kind::absent; };
  std::optional<Shape> shape;
  if (given(0)) shape = evaluator_.shape(statement.terms[0]);
  std::optional<Value> value;
  if (given(1)) value = evaluator_.value(statement.terms[1]);
  Variable& variable = statement.type == Type::field
                           ? declare_field(statement, shape ? shape : evaluator_.active.shape)
                           : variables_.declare(statement.name.text, statement.type);
  if (statement.type != Type::field) variable.shape = shape;
  if (value) assign(variable, *value, statement.name);
}

void Interpreter::declare_parameter(const Statement& statement) {
  std::vector<double> numbers;
  numbers.reserve(statement.terms.size());
  for (const Term& term : statement.terms) {
    numbers.push_back(evaluator_.placed(term.token, [&] {
      return as_constant(converted(evaluator_.number(term), statement.type), "a param");
    }));
  }
  numbers.resize(3);
  if (statement.terms.size() > 1 && numbers[1] >= numbers[2]) {
    evaluator_.fail(statement.terms[1].token, "a range is [least, greatest]");
  }
  const std::string name(statement.name.text);
  const auto setting = settings_.find(name);
  const Expr value = converted(constant(setting == settings_.end() ? numbers[0] : setting->second),
                               statement.type);
  Variable& variable = variables_.declare(name, statement.type);
  variable.value = value;
  variable.is_parameter = true;
  const Script::Parameter own{name,       static_cast<Script::Parameter::Type>(statement.type),
                              numbers[0], value->number,
                              numbers[1], numbers[2]};
  for (const Script::Parameter& known : script_.parameters) {
    if (known == own) return;
    if (known.name == name) throw UsageError(fmt::format("there is another param {}", name));
  }
  script_.parameters.push_back(own);
}

void Interpreter::call(const Term& term) {
  const std::vector<Term>& parts = term.parts;
  const auto is_name = [&](std::size_t n) { return parts[n].kind == Term::Kind::name; };
  if (term.token.text == "mask") {
    if (parts.size() < 2 || !is_name(0)) throw UsageError("write mask(variable, value)");
    Expr array = evaluator_.number(parts[0]);
    const FieldPtr named = array->field;
    for (std::size_t n = 1; n < parts.size(); ++n) {
      const Expr is_masked = unary(Op::is_true, is_equal(array, evaluator_.number(parts[n])));
      array = choose(is_masked, constant(NAN), array);
    }
    // It is still that variable, to the user.
    if (named) array = load(published_field(named->info(), array));
    variables_.assign(target(parts[0].token), array, true);
    return;
  }
  if (parts.size() != 3 || !is_name(1) || !is_name(2)) {
    throw UsageError("write range(f, lo, hi), where lo and hi are variables");
  }
  const Expr array = evaluator_.number(parts[0]);
  for (const auto& [n, statistic] : {std::pair(1, Statistic::min), {2, Statistic::max}}) {
    assign(target(parts[n].token), reduction(statistic, array, evaluator_.active), parts[n].token);
  }
}

Shape Interpreter::shape_within(const Term& term) {
  Shape shape = evaluator_.shape(term);
  if (const std::optional<Shape>& outer = evaluator_.active.shape) {
    for (const auto& entry : outer->extent) {
      if (shape.grid.position(entry.first)) shape.extent.insert(entry);
    }
  }
  return shape;
}

void Interpreter::with(const Statement& statement) {
  Active active = evaluator_.active;
  if (active.on_surface) throw UsageError("with has no meaning on a surface");
  active.shape = shape_within(statement.terms[0]);
  const Expr inside = active.shape->contains();
  within({inside, true}, std::move(active), statement.body[0]);
}

void Interpreter::where(const Statement& statement) {
  const Expr condition = evaluator_.number(statement.terms[0]);
  check_fit(condition, evaluator_.active.shape);
  const std::array branches{condition, unary(Op::logical_not, condition)};
  for (std::size_t n = 0; n < branches.size(); ++n) {
    const Expr holds = unary(Op::is_true, branches.at(n));
    if (is_constant(holds) && holds->number == 0) continue;
    const Expr narrowing = is_constant(holds) ? nullptr : holds;
    Active active = evaluator_.active;
    active.condition = both(active.condition, narrowing);
    within({narrowing}, std::move(active), statement.body[n]);
  }
}

void Interpreter::loop(const Statement& statement) {
  const auto count = [&](const Statement& part) {
    counting_ = true;
    for (const Statement& own : part.body) execute(own);
    counting_ = false;
  };
  const auto goes_on = [&] {
    const Term& test = statement.terms[0];
    return evaluator_.placed(
        test.token, [&] { return as_constant(evaluator_.value(test), "a loop's condition") != 0; });
  };
  variables_.enter({});
  for (count(statement.body[0]); goes_on(); count(statement.body[1])) execute(statement.body[2]);
  variables_.leave();
}

Variable& Interpreter::target(const Token& name) {
  if (Variable* own = variables_.find(name.text)) return *own;
  if (name.text == "image") evaluator_.fail(name, "image is set inside a render block");
  // The program gets a copy, and the data set stays as it is.
  if (const FieldPtr field = data_.find(name.text)) {
    Variable& copy = variables_.global(name.text, Type::real);
    copy.value = load(field);
    return copy;
  }
  evaluator_.fail(name, fmt::format("{0} isn't declared; write float {0} or field {0}.{1}",
                                    quote_name(name.text), suggest(name.text, variables_.names())));
}

void Interpreter::check_fit(const Expr& value, const std::optional<Shape>& shape) {
  if (!shape) return;
  const Grid joined = shape->spread(value)->grid;
  for (const AxisPtr& axis : joined.axes) {
    const auto own = value->extent.find(axis->name);
    const auto wanted = shape->extent.find(axis->name);
    const Range range = wanted == shape->extent.end() ? Range{0, axis->size} : wanted->second;
    if (!shape->grid.position(axis->name) && !axis->name.starts_with("pair")) {
      throw UsageError(fmt::format("the shapes differ: this has an axis {}, and ({}) has none",
                                   axis->name, shape->grid.describe()));
    }
    if (own != value->extent.end() && !own->second.holds(range)) {
      throw UsageError(fmt::format("the shapes differ: this has {}:{} of {}, and {}:{} is active",
                                   own->second.begin, own->second.end() - 1, axis->name,
                                   range.begin, range.end() - 1));
    }
  }
}

void Interpreter::assign(Variable& variable, const Value& value, const Token& at) {
  const Active& active = evaluator_.active;
  const Value fitted = channelwise({value}, [&](const std::vector<Expr>& e) {
    check_fit(e[0], active.shape ? active.shape : variable.shape);
    const bool spreads = variable.shape && e[0]->grid.rank() < variable.shape->grid.rank();
    return spreads ? Shape{variable.shape->grid, {}, variable.shape->like}.spread(e[0]) : e[0];
  });
  variables_.assign(variable, fitted, counting_);
  variable.value = channelwise({variable.value}, [&](const std::vector<Expr>& e) {
    std::set<Digest> inputs;
    const std::vector<const Node*> steps = post_order(e[0], [&](const Node& node) {
      const bool is_input = node.deferred || node.kind == Node::Kind::field;
      if (is_input && node.grid.rank() > 0) inputs.insert(node.key);
      return !is_input && node.grid.rank() > 0;
    });
    evaluator_.spend(at, steps.size() / 8);
    if (steps.size() <= kMostFusedSteps && inputs.size() <= kMostFusedInputs) return e[0];
    return defer({Deferred::Kind::store, "", {}, active.on_surface}, {e[0]});
  });
  if (variable.type == Type::field && !active.on_surface) label_field(variable);
}

}  // namespace lang

Script check_program(std::string_view source, const Dataset& data,
                     const std::map<std::string, double>& settings) {
  return lang::Interpreter(source, data, settings).run(lang::parse_statements(source));
}

}  // namespace sounder
