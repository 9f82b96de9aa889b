#pragma once

#include <unordered_map>

#include "core/lang/expr.h"

namespace sounder {

using NodeTest = std::function<bool(const Node&)>;

/// The nodes that pass `wanted` and are reached through such nodes, each once and after its
/// operands. It doesn't recurse, so chains may have any length.
std::vector<const Node*> post_order(const Expr& root, const NodeTest& wanted);

/// Maps nodes to the expressions that replace them.
class Replacements {
 public:
  void set(const Node& node, Expr replacement) { known_[&node] = std::move(replacement); }
  Expr of(const Expr& expr) const;
  std::vector<Expr> operands_of(const Node& node) const;

 private:
  std::unordered_map<const Node*, Expr> known_;
};

/// `root` with those nodes replaced by what `make` gives for them and their new operands.
Expr rewrite(const Expr& root, const NodeTest& wanted,
             const std::function<Expr(const Node&, std::vector<Expr>)>& make);

}  // namespace sounder
