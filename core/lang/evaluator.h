#pragma once

#include <map>

#include "core/data/dataset.h"
#include "core/lang/syntax/syntax.h"
#include "core/lang/value.h"

namespace sounder::lang {

/// Gives terms their meaning on a data set, as expressions. It reads no data.
/// Its methods throw SourceError.
class Evaluator {
 public:
  /// The value that a program has given to a name, or null.
  using Locals = std::function<const Value*(std::string_view)>;

  Evaluator(std::string_view source, const Dataset& data) : source_(source), data_(data) {}

  Value value(const Term& term);
  Expr number(const Term& term);
  /// A subscript names a box here, even of one index.
  Shape shape(const Term& term);

  /// Counts work, of which there is a limit so that an endless loop ends.
  void spend(const Token& at, std::size_t steps = 1);
  [[noreturn]] void fail(const Token& token, std::string cause) const;
  template <class Make>
  auto placed(const Token& token, Make make) const {
    return sounder::placed(source_, token.offset, make);
  }

  Active active;
  /// The grid that x, y, z, i, j and k mean if neither `active` nor the term tells.
  Grid context;
  Locals locals;
  /// For suggestions.
  std::function<std::vector<std::string>()> local_names;

 private:
  /// A guard that records the outermost term and the calls within it. The innermost of these that
  /// names any fields decides what x, y and z mean.
  class Within;

  Value meaning(const Term& term);
  std::optional<Value> known(std::string_view name);
  Value named(const Token& name);
  Value call(const Term& term);
  /// The coordinate that x, y or z means, for `position` 0 to 2; or the index, for 3 to 5.
  Expr coordinate(const Token& name, std::size_t position);
  /// What x, y, z or time means on a table of points; or null.
  FieldPtr position_of_points(std::string_view name);
  Expr coordinate_of(const AxisPtr& axis);
  /// The time axis in use, or null.
  AxisPtr time_axis();
  Table table(const Term& term);
  Scope subscripts(const Term& term, const Expr& array);
  Expr subscripted(const Term& term);
  Index index(const Term& term, const Axis& axis);

  // In operators.cpp.
  Value signed_or_negated(const Term& term);
  Value chain(const Term& term);
  Expr comparisons(const Term& term);
  /// The operands of a chain, with dates read in the calendar of a time among the others.
  std::vector<Value> operands(const Term& term);

  // In dates.cpp.
  /// The coordinate of a date: on `time`, or if that is null on the time axis in use.
  Expr date(const Term& term, const FieldPtr& time);

  std::vector<Shape> shapes_named_in(const Term& term);
  /// The likeliest first.
  const std::vector<Shape>& implied_shapes();

  std::string_view source_;
  const Dataset& data_;
  struct Enclosing {
    const Term* term;
    std::optional<std::vector<Shape>> shapes;
  };
  /// The outermost first.
  std::vector<Enclosing> enclosing_;
  /// The result of `implied_shapes` for the enclosing terms, once it has been needed.
  std::vector<Shape> implied_;
  /// How many of `implied_` come from the terms or the context. The others come from the data set.
  Index told_shapes_ = 0;
  /// Making a coordinate's field hashes its whole axis, which is far more than one step's work. So
  /// each name of the data set, and each axis that x, y or z means, is loaded once.
  std::map<std::string, Expr, std::less<>> loaded_;
  std::map<AxisPtr, Expr> coordinates_;
  std::size_t spent_ = 0;
};

}  // namespace sounder::lang
