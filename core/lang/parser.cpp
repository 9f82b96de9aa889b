#include "core/lang/parser.h"

#include "core/lang/evaluator.h"
#include "core/lang/units_of.h"

namespace sounder {

Expr parse_expression(std::string_view text, const Dataset& data, const Grid& context) {
  if (FieldPtr field = data.find(text)) return load(std::move(field));
  lang::Evaluator evaluator(text, data);
  evaluator.context = context;
  return evaluator.number(lang::parse_term(text));
}

std::string caption(const Expr& expr, std::string_view text) {
  if (!expr->field) return caption(text, "", units_of(expr));
  const FieldInfo& info = expr->field->info();
  return caption(info.name, info.long_name, info.units);
}

}  // namespace sounder
