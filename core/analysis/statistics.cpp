#include "core/analysis/statistics.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/compute/circular.h"

namespace sounder {
namespace {

/// Variables that no view shows are read unasked only up to this many cells in all.
constexpr Index kUnaskedCells = Index{1} << 24;

std::vector<std::string> reported_fields(const Document& document, bool every_variable,
                                         std::size_t& omitted) {
  std::vector<std::string> names;
  const auto is_new = [&](const std::string& name) {
    return std::find(names.begin(), names.end(), name) == names.end();
  };
  for (const View& view : document.views) {
    for (const std::string& name : fields_of(view.state)) {
      if (is_new(name)) names.push_back(name);
    }
  }
  std::vector<std::string> others;
  double cells = 0;
  const Scope scope = document.scope();
  for (const FieldPtr& field : document.data->variables) {
    if (!is_new(field->name()) || field->grid().rank() == 0) continue;
    // An analysis's result may take minutes, however few cells it has.
    if (!every_variable && field->is_computed() && load(field)->kind == Node::Kind::field) {
      ++omitted;
      continue;
    }
    others.push_back(field->name());
    cells += static_cast<double>(cell_count(cells_of({load(field)}, scope).box));
  }
  const bool affordable = every_variable || cells <= kUnaskedCells;
  if (affordable) names.insert(names.end(), others.begin(), others.end());
  if (!affordable) omitted += others.size();
  return names;
}

}  // namespace

Task<Request> moments_request(const Scene& scene, Expr value, Highlight highlight) {
  const Expr weight = co_await scene.weight(scene.document().weight, value);
  const Cells all = scene.cells({value, weight});
  const std::optional<Cells> cells = highlight.condition ? scene.selected(all, highlight) : all;
  if (!cells) throw UsageError("on another grid than the selection");
  co_return Request::moments(*cells, value, weight);
}

Task<Window> pair_ranges(Session& session, Cells cells, Expr x, Expr y) {
  if (!y) y = x;
  const auto of_x = session.ask(Request::moments(cells, where_present(x, y)));
  const auto of_y = session.ask(Request::moments(cells, where_present(y, x)));
  Window ranges;
  ranges.x = range_of((co_await of_x).moments);
  ranges.y = range_of((co_await of_y).moments);
  co_return ranges;
}

Task<SelectionReport> report_selection(Session& session, Document document, bool every_variable) {
  SelectionReport report;
  const Scene scene = co_await Scene::make(session, document, "");
  const Selection* active = document.find_selection(document.active);
  Highlight highlight{};
  // One whose field is gone shows in no view either.
  if (active != nullptr && has_meaning(*active, scene.data()))
    highlight = co_await scene.highlight(*active);
  report.selecting = highlight.condition != nullptr;

  Expr first;
  std::optional<std::size_t> subject_row;
  std::vector<std::optional<PendingMoments>> pending;
  for (const std::string& name : reported_fields(document, every_variable, report.omitted)) {
    FieldStatistics& row = report.fields.emplace_back();
    row.name = name;
    pending.emplace_back();
    try {
      const Expr value = co_await scene.field(name);
      if (value->field) row.units = value->field->info().units;
      if (!first && (!report.selecting || join(value->grid, highlight.condition->grid))) {
        first = value;
        report.subject = name;
      }
      const Request request = co_await moments_request(scene, value, highlight);
      pending.back().emplace(session, request);
      row.weighting = scene.weighting(document.weight, value);
      if (first == value && !subject_row) subject_row = pending.size() - 1;
    } catch (const UsageError& error) {
      row.problem = error.what();
    } catch (const DataError& error) {
      row.problem = error.what();
    }
  }

  if (!first) first = constant(1);
  const Cells all = scene.cells({first, highlight.condition});
  const Cells chosen = report.selecting ? scene.selected(all, highlight).value() : all;
  const auto total = session.ask(Request::moments(all, first));
  const auto selected = session.ask(Request::moments(chosen, first));
  const auto any = session.ask(Request::count(chosen));
  std::optional<Session::Pending> whole_weight;
  if (report.selecting && subject_row && !report.fields[*subject_row].weighting.empty()) {
    const Highlight everything{};
    const Request request = co_await moments_request(scene, first, everything);
    whole_weight = session.ask(request);
  }
  report.total = (co_await total).moments.count;
  report.selected = (co_await selected).moments.count;
  report.selected_missing = (co_await any).moments.count - report.selected;
  for (std::size_t i = 0; i < pending.size(); ++i) {
    try {
      if (pending[i]) report.fields[i].moments = co_await pending[i]->get();
    } catch (const DataError& error) {
      report.fields[i].problem = error.what();
    }
  }
  report.share =
      static_cast<double>(report.selected) / std::max(1.0, static_cast<double>(report.total));
  if (whole_weight && report.fields[*subject_row].moments) {
    const double whole = (co_await *whole_weight).moments.weight;
    report.share = whole > 0 ? report.fields[*subject_row].moments->weight / whole : 0;
    report.weighting = report.fields[*subject_row].weighting;
  }
  co_return report;
}

}  // namespace sounder
