#include "core/workspace/restore.h"

#include <fmt/core.h>

#include <utility>

#include "core/base/error.h"
#include "core/spectral/spectra.h"
#include "core/state/derive.h"
#include "core/state/spectral.h"
#include "core/workspace/migration.h"

namespace sounder {
namespace {

/// Why the scope can't be had of the data set, or "".
std::string fault_of(const Scope& scope, const Dataset& data) {
  for (const auto& [name, range] : scope) {
    const AxisPtr axis = data.find_axis(name);
    if (!axis) return fmt::format("there is no dimension {}", name);
    if (range.end() > axis->size) return fmt::format("{} has no index {}", name, range.end() - 1);
  }
  return "";
}

void check_endmembers(Document& document) {
  if (document.spectral.endmembers.empty()) return;
  fit_endmembers(document);
  const Grid& grid = spectral_variable(document)->grid();
  for (spectral::Endmember& own : document.spectral.endmembers) {
    if (own.source && ((*own.source)[0] >= grid.find(Role::x)->size ||
                       (*own.source)[1] >= grid.find(Role::y)->size))
      own.source.reset();
  }
}

void tell_of_idle_parts(const Document& document, std::vector<std::string>& notices) {
  for (const Formula& formula : document.formulas) {
    if (!document.data->find(formula.name))
      notices.push_back(fmt::format("the field {} has no meaning on this data", formula.name));
  }
  for (const Selection& selection : document.selections) {
    if (selection.steps.empty() || has_meaning(selection, *document.data)) continue;
    notices.push_back(fmt::format("the selection '{}' has no meaning on this data, and isn't shown",
                                  selection.name));
  }
}

}  // namespace

Workspace workspace_of(Document document, DockLayout layout) {
  const auto library = std::exchange(document.spectral.library, nullptr);
  document.data = nullptr;
  document.script = nullptr;
  return {.document = std::move(document),
          .library = library ? library->path : "",
          .layout = std::move(layout)};
}

Document restore(const Workspace& workspace, DatasetPtr data, std::vector<std::string>& notices) {
  Document document = workspace.document;
  document.data = std::move(data);
  if (workspace.has_old_brushes) sounder::workspace::stop_brushes_at_the_seam(document);
  if (const std::string fault = fault_of(document.cuts, *document.data); !fault.empty())
    throw DataError("it keeps only some indices, but " + fault);
  if (!workspace.library.empty()) {
    document.spectral.library =
        std::make_shared<spectral::Spectra>(spectral::read_spectra(workspace.library));
  }
  check_endmembers(document);
  derive(document);
  if (document.change.method != change::Settings::Method::none &&
      document.change.preparation.variable.empty()) {
    document.change.method = change::Settings::Method::none;
    document.change.chosen.clear();
    notices.emplace_back("the search for change names no variable, and isn't made");
  }
  if (!fault_of(document.change.chosen, *document.data).empty()) document.change.chosen.clear();
  if (document.find_selection(document.active) == nullptr) document.active = 0;
  tell_of_idle_parts(document, notices);
  return document;
}

Workspace with_files(Workspace workspace, std::vector<std::string> paths) {
  workspace.document.source.paths = std::move(paths);
  workspace.document.source.launcher.clear();
  workspace.has_old_brushes = false;
  // These were found in the old files.
  workspace.document.change.chosen.clear();
  for (spectral::Endmember& own : workspace.document.spectral.endmembers) own.source.reset();
  return workspace;
}

}  // namespace sounder
