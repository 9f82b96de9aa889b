#include "core/cluster/expressions.h"

#include <algorithm>

#include "core/compute/boxes.h"
#include "core/lang/node.h"
#include "core/lang/walk.h"

namespace sounder::cluster {

template <>
constexpr std::optional kLast<Node::Kind> = Node::Kind::view;
template <>
constexpr std::optional kLast<Node::PrecisionRank> = Node::PrecisionRank::value;
template <>
constexpr std::optional kLast<Op> = static_cast<Op>(kernel::kOpCount - 1);
template <>
constexpr std::optional kLast<Recipe::Kind> = Recipe::Kind::once;

void members(auto& wire, Recipe& own) { wire(own.kind, own.number, own.pins); }

namespace {

std::vector<Expr> roots_of(const Workload& workload) {
  std::vector<Expr> roots = workload.expressions;
  roots.push_back(workload.cells.filter);
  return roots;
}

/// All nodes of the workload, each once and after its operands.
std::vector<const Node*> nodes_of(const Workload& workload,
                                  std::map<const Node*, std::size_t>& numbers) {
  std::vector<const Node*> nodes;
  for (const Expr& root : roots_of(workload)) {
    if (!root) continue;
    for (const Node* node :
         post_order(root, [&](const Node& n) { return !numbers.contains(&n); })) {
      numbers[node] = nodes.size();
      nodes.push_back(node);
    }
  }
  return nodes;
}

std::vector<const Node*> nodes_of(const Workload& workload) {
  std::map<const Node*, std::size_t> numbers;
  return nodes_of(workload, numbers);
}

void put_grid(Packer& out, const Grid& grid, const Catalogue& catalogue) {
  out(grid.rank());
  for (const AxisPtr& axis : grid.axes) out(catalogue.number_of(*axis).value());
}

Grid take_grid(Unpacker& in, const Catalogue& catalogue) {
  Grid grid;
  for (std::size_t n = in.count(); n > 0; --n) grid.axes.push_back(in.among(catalogue.axes()));
  return grid;
}

/// Rebuilds a node exactly as it was sent, without the usual rules for precision, so that it is
/// computed in the same types.
Expr take_node(Unpacker& in, const std::vector<Expr>& earlier, const Catalogue& catalogue) {
  const auto kind = in.get<Node::Kind>();
  if (kind == Node::Kind::constant) return constant(in.get<double>());
  if (kind == Node::Kind::field) return load(catalogue.follow(in.get<Recipe>()));
  std::vector<Expr> operands(in.count());
  const std::size_t most = kind == Node::Kind::operation ? 3 : kind == Node::Kind::lasso ? 2 : 1;
  require(!operands.empty() && operands.size() <= most);
  for (Expr& operand : operands) operand = in.among(earlier);
  Node node = compound(kind, std::move(operands));
  const std::string_view own = in.rest();
  in(node.precision, node.precision_rank, node.op, node.polygon, node.table);
  require(node.polygon.empty() != (kind == Node::Kind::lasso));
  require(node.table.empty() != (kind == Node::Kind::lookup));
  if (kind == Node::Kind::view) node.grid = take_grid(in, catalogue);
  node.key.add(own.substr(0, own.size() - in.rest().size()));
  return finish(std::move(node));
}

}  // namespace

std::vector<FieldPtr> Workload::fields() const {
  std::vector<FieldPtr> all;
  for (const Node* node : nodes_of(*this)) {
    if (node->kind == Node::Kind::field) all.push_back(node->field);
  }
  return all;
}

bool Workload::can_travel(const Catalogue& catalogue) const {
  const auto known = [&](const Grid& grid) {
    return std::ranges::all_of(
        grid.axes, [&](const AxisPtr& axis) { return catalogue.number_of(*axis).has_value(); });
  };
  return known(cells.grid) && std::ranges::all_of(nodes_of(*this), [&](const Node* node) {
           if (node->kind == Node::Kind::field)
             return catalogue.recipe_of(*node->field).has_value();
           return node->kind != Node::Kind::view || known(node->grid);
         });
}

void Workload::put(Packer& out, const Catalogue& catalogue) const {
  std::map<const Node*, std::size_t> numbers;
  const std::vector<const Node*> nodes = nodes_of(*this, numbers);
  out(nodes.size());
  for (const Node* node : nodes) {
    out(node->kind);
    if (node->kind == Node::Kind::constant) out(node->number);
    if (node->kind == Node::Kind::field) out(catalogue.recipe_of(*node->field).value());
    if (node->operands.empty()) continue;
    out(node->operands.size());
    for (const Expr& operand : node->operands) out(numbers.at(operand.get()));
    out(node->precision, node->precision_rank, node->op, node->polygon, node->table);
    if (node->kind == Node::Kind::view) put_grid(out, node->grid, catalogue);
  }
  out(expressions.size());
  for (const Expr& root : roots_of(*this)) out(root ? numbers.at(root.get()) : nodes.size());
  put_grid(out, cells.grid, catalogue);
  out(cells.box);
}

Workload Workload::take(Unpacker& in, const Catalogue& catalogue) {
  std::vector<Expr> nodes;
  for (std::size_t n = in.count(); n > 0; --n) nodes.push_back(take_node(in, nodes, catalogue));
  nodes.emplace_back();
  Workload workload;
  workload.expressions.resize(in.count());
  for (Expr& root : workload.expressions) root = in.among(nodes);
  workload.cells.filter = in.among(nodes);
  const Grid& grid = workload.cells.grid = take_grid(in, catalogue);
  in(workload.cells.box);
  require(lies_in(workload.cells.box, grid.whole()));
  for (const FieldPtr& field : workload.fields()) {
    for (const AxisPtr& axis : field->grid().axes) {
      const auto place = grid.position(axis->name);
      require(place && workload.cells.box[*place].end() <= axis->size);
    }
  }
  return workload;
}

}  // namespace sounder::cluster
