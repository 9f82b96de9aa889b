#pragma once

#include <list>

#include "core/lang/syntax/syntax.h"
#include "core/lang/value.h"

namespace sounder::lang {

struct Variable {
  std::string name;
  Type type = Type::real;
  Value value;
  /// The cells that it has, where its declaration says so.
  std::optional<Shape> shape;
  bool is_parameter = false;
  bool assigned = false;
};

/// A program's variables, in nested blocks. Assigning never changes an array: it binds the name to
/// a new expression, which keeps the old one at the cells that aren't active.
/// Its methods throw UsageError.
class Variables {
 public:
  struct Block {
    /// How it narrows the active cells, or null.
    Expr condition;
    /// The condition is that of a `with`'s box.
    bool is_box = false;
    std::list<Variable> variables;
  };

  /// The program's own block lies within one for its fields and the data set's variables.
  Variables() : blocks_(2) {}

  void enter(Block block) { blocks_.push_back(std::move(block)); }
  void leave() { blocks_.pop_back(); }
  std::vector<Block>& blocks() { return blocks_; }

  Variable* find(std::string_view name);
  std::vector<std::string> names() const;

  /// In the innermost block, and missing at first.
  Variable& declare(std::string_view name, Type type);
  /// Like `declare`, in the outermost block. Returns the existing variable if there is one.
  Variable& global(std::string_view name, Type type);

  /// Assigns at the cells that are still active in the blocks nested inside the variable's block;
  /// or with `everywhere`, at all cells.
  void assign(Variable& variable, const Value& value, bool everywhere = false);

 private:
  std::vector<Block> blocks_;
};

/// `number` as a variable of that type holds it.
Expr converted(const Expr& number, Type type);

}  // namespace sounder::lang
