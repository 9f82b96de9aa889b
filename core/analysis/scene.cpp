#include "core/analysis/scene.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/compute/levels.h"
#include "core/lang/parser.h"

namespace sounder {

Scene::Scene(Session& session, Document document)
    : session_(&session),
      document_(std::move(document)),
      domain_{document_.cuts, document_.scope(), nullptr} {}

Task<Scene> Scene::make(Session& session, Document document, std::string subject) {
  Scene scene(session, std::move(document));
  if (!subject.empty()) scene.context_ = parse_expression(subject, scene.data())->grid;
  const Expr narrowing = condition_of(scene.document_.narrowing, scene.data(), scene.context_);
  scene.domain_.filter = co_await scene.resolved(narrowing);
  co_return scene;
}

Task<Expr> Scene::field(std::string text) const {
  const Expr parsed = parse_expression(text, data(), context_);
  co_return co_await resolved(parsed);
}

Task<Highlight> Scene::highlight(Selection selection) const {
  Highlight highlight{selection.id, selection.name, selection.color, nullptr};
  const Expr condition = condition_of(selection.steps, data());
  highlight.condition = co_await resolved(condition);
  co_return highlight;
}

Task<std::vector<Highlight>> Scene::highlights() const {
  std::vector<Highlight> all;
  for (const Selection& selection : document_.selections) {
    if (selection.visible && has_meaning(selection, data()))
      all.push_back(co_await highlight(selection));
  }
  std::stable_partition(all.begin(), all.end(),
                        [&](const Highlight& one) { return one.id != document_.active; });
  co_return all;
}

Cells Scene::cells(std::vector<Expr> expressions) const {
  return cells_of(std::move(expressions), domain_.scope, domain_.filter);
}

Cells Scene::section(std::vector<Expr> expressions, const Grid& free) const {
  return cells_of(std::move(expressions), document_.pinned_except(free, document_.cuts),
                  domain_.filter);
}

std::optional<Cells> Scene::selected(const Cells& base, const Highlight& highlight) const {
  const Expr condition = on_levels_of(highlight.condition, base.grid);
  const std::optional<Grid> grid = join(base.grid, condition->grid);
  if (!grid || (base.filter && !join(base.filter->grid, condition->grid))) return std::nullopt;
  Cells cells{*grid, {}, both(base.filter, condition)};
  for (const AxisPtr& axis : grid->axes) {
    const auto own = base.grid.position(axis->name);
    cells.box.push_back(own ? base.box[*own]
                            : Range{document_.index(*axis), std::min<Index>(axis->size, 1)});
  }
  return cells;
}

}  // namespace sounder
