#pragma once

#include <span>

#include "core/data/dataset.h"
#include "core/lang/value.h"

namespace sounder::lang {

/// What a built-in function is called with. Its methods throw UsageError.
struct Arguments {
  std::string_view function;
  std::vector<Value> values;
  /// What follows each `along:`.
  std::vector<std::string_view> along;
  const Dataset& data;
  const Active& active;
  /// The cells that are meant where no field says so.
  std::function<Shape()> implied_shape;
  /// What follows `by:`, or "".
  std::string_view by;
  /// The other arguments that have a label, such as `like: g`, by that label.
  std::map<std::string_view, Value> labelled;

  const Expr& operator[](std::size_t position) const { return as_number(values.at(position)); }
  /// One number, which may come from reductions.
  const Expr& single(std::size_t position, std::string_view what) const;
  /// The names of the axes of `array` that `along` means, in stored order.
  std::vector<std::string> axes_of(const Expr& array) const;
  /// For a function that takes one axis at most: its name, or "".
  std::string axis_of(const Expr& array) const;
};

struct Builtin {
  std::string_view name;
  /// For people, and for checking calls: "f, dx[, dy, dz]". What is in brackets may be left out,
  /// and "along: x" says that the function takes an argument with that label.
  std::string_view parameters;
  std::string_view summary;
  Value (*make)(const Arguments&);
};

// Each in its own file.
std::span<const Builtin> arithmetic_builtins();
std::span<const Builtin> reduction_builtins();
std::span<const Builtin> cell_builtins();
std::span<const Builtin> moving_builtins();
std::span<const Builtin> color_builtins();
std::span<const Builtin> filter_builtins();
std::span<const Builtin> seawater_builtins();
std::span<const Builtin> regridding_builtins();

/// All of them.
const std::vector<Builtin>& builtins();

/// Throws UsageError for an unknown name.
const Builtin& find_builtin(std::string_view name);
/// Throws UsageError for wrong arguments.
Value call_builtin(const Builtin& builtin, const Arguments& arguments);

/// Over the active cells: one number, or one for each line or plane along `axes`.
Expr reduction(Statistic statistic, const Expr& value, const Active& active,
               const std::vector<std::string>& axes = {});

}  // namespace sounder::lang
