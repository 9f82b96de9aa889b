#include "views/profile/chosen_history.h"

#include "core/change/definition.h"
#include "core/lang/directions.h"

namespace sounder {

std::optional<Cells> through_chosen(const Document& document, Cells cells, const Axis& axis) {
  const Scope& chosen = change::settings_of(document).chosen;
  if (!chosen.contains(axis.name)) return std::nullopt;
  for (std::size_t d = 0; d < cells.box.size(); ++d) {
    const auto own = chosen.find(cells.grid.axes[d]->name);
    if (own == chosen.end() || own->first == axis.name) continue;
    if (!own->second.holds(cells.box[d])) return std::nullopt;
    cells.box[d] = own->second;
  }
  return cells;
}

Task<std::vector<double>> means_along(Session& session, Cells cells, Expr field, AxisPtr axis) {
  if (const auto directions = Directions::of(field)) {
    std::vector<double> means = co_await means_along(session, cells, directions->sine(field), axis);
    const auto cosines = co_await means_along(session, cells, directions->cosine(field), axis);
    for (std::size_t i = 0; i < means.size(); ++i)
      means[i] = directions->mean(constant(means[i]), constant(cosines[i]))->number;
    co_return means;
  }
  const Range range = cells.box[cells.grid.position(axis->name).value()];
  const BinAxis bins{
      {static_cast<double>(range.begin) - 0.5, static_cast<double>(range.end()) - 0.5},
      static_cast<int>(range.count)};
  const Expr index = where_present(load(index_field(axis)), field);
  const auto counted = session.ask(Request::bins(cells, index, bins));
  const auto summed = session.ask(Request::bins(cells, index, bins, nullptr, {}, field));
  const auto counts = (co_await counted).buffer->to_vector<std::uint64_t>();
  std::vector<double> means = (co_await summed).buffer->to_vector<double>();
  for (std::size_t i = 0; i < means.size(); ++i) means[i] /= static_cast<double>(counts[i]);
  co_return means;
}

}  // namespace sounder
