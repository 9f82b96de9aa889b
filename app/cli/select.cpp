#include <fmt/core.h>

#include <utility>

#include "app/cli/call.h"
#include "app/cli/saved.h"
#include "app/cli/values.h"
#include "core/analysis/write_outline.h"
#include "core/analysis/write_selection.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/state/commands.h"
#include "core/workspace/workspace_file.h"

namespace sounder::cli {
namespace {

/// Chooses the selection to write: for a workspace, the one that --selection names; for data files,
/// the cells that --where and --lasso keep.
void choose_selection(const Arguments& arguments, Document& document) {
  if (!is_workspace_path(arguments.files.front()) && !document.narrowing.empty() &&
      !arguments.has("--selection")) {
    commands::add_selection().apply(document);
    Selection& own = document.selections.back();
    own.steps = std::exchange(document.narrowing, {});
    own.name = describe(own.steps);
  }
  if (!arguments.has("--selection")) return;
  const std::string name = arguments.get("--selection");
  std::vector<std::string> names;
  for (const Selection& selection : document.selections) {
    if (selection.name == name) return commands::activate_selection(selection.id).apply(document);
    names.push_back(selection.name);
  }
  throw UsageError(fmt::format("there is no selection '{}'.{}", name, suggest(name, names)));
}

void run_select(const Arguments& arguments) {
  if (!arguments.has("--cells") && !arguments.has("--mask") && !arguments.has("--stats") &&
      !arguments.has("--outline"))
    throw UsageError("say what to write: --cells, --mask, --stats or --outline");
  if (!arguments.has("--stats")) arguments.refuse({"--weight"}, "is for --stats");
  Call call(arguments);
  Document& document = call.document();
  choose_selection(arguments, document);
  document.weight = arguments.get("--weight", document.weight);
  const std::vector<std::string> fields = arguments.has("--vars")
                                              ? parse_fields("--vars", arguments.get("--vars"))
                                              : exported_fields(document);
  call.use(fields);
  Json result = Json::object();
  const auto report = [&](const char* key, const Written& written) {
    result[key] = written.count;
    for (const std::string& notice : written.notices) print_notice(notice);
  };
  call.run([&](Session& session) -> Task<bool> {
    if (const std::string path = arguments.get("--cells"); arguments.has("--cells"))
      report("cells", co_await write_selected_cells(session, document, fields, path));
    if (const std::string path = arguments.get("--mask"); arguments.has("--mask"))
      report("mask", co_await write_mask(session, document, fields, path, arguments.line));
    if (const std::string path = arguments.get("--stats"); arguments.has("--stats"))
      report("stats", co_await write_statistics(session, document, fields, path));
    if (arguments.has("--outline"))
      result["outline"] = write_outline(document, arguments.get("--outline"));
    co_return true;
  });
  call.print(result);
}

}  // namespace

Subcommand select_command() {
  return {
      .name = "select",
      .help = "Write a selection's cells, its mask, its statistics or its outline",
      .options = {{"--cells", "C.csv", "A row for each selected cell"},
                  {"--mask", "M.nc|M.img|M.tif", "1 in the selection, else 0"},
                  {"--stats", "S.csv",
                   "Each field's statistics, in all cells and in each selection"},
                  {"--outline", "O.geojson", "The brushes that were drawn on a map, as polygons"},
                  {"--vars", "A,B,...", "These fields, in place of all variables or bands"},
                  {"--weight", "area|volume|EXPR", "Weigh each cell by this in the statistics"},
                  {"--selection", "NAME",
                   "One of a workspace's or a program's, in place of the active one"},
                  data_option()},
      .run = run_select,
      .takes_workspace = true};
}

}  // namespace sounder::cli
