#include "core/state/derive.h"

#include "core/base/error.h"
#include "core/lang/parser.h"
#include "core/state/change.h"
#include "core/state/commands.h"
#include "core/state/formulas.h"
#include "core/state/program.h"
#include "core/state/spectral.h"

namespace sounder {
namespace {

bool is_field(const std::string& text, const Dataset& data) {
  try {
    parse_expression(text, data);
    return true;
  } catch (const UsageError&) {
    return false;
  }
}

/// Only what had a meaning `before`: the rest waits for other fields.
void drop_orphans(Document& document, const Dataset& before) {
  const Dataset& data = *document.data;
  for (const View& view : std::vector(document.views)) {
    if (fits_data(view.state, data) || !fits_data(view.state, before)) continue;
    (std::holds_alternative<SliceState>(view.state)
         ? commands::change_view(view.id, SliceState::initial(*document.opened()))
         : commands::remove_view(view.id))
        .apply(document);
  }
  for (const Selection& selection : std::vector(document.selections)) {
    if (!has_meaning(selection, data) && has_meaning(selection, before))
      commands::remove_selection(selection.id).apply(document);
  }
  std::string& weight = document.weight;
  const bool is_measure = weight.empty() || weight == "area" || weight == "volume";
  if (!is_measure && !is_field(weight, data) && is_field(weight, before)) weight.clear();
}

}  // namespace

void derive(Document& document) {
  const DatasetPtr opened = document.opened();
  auto data = std::make_shared<Dataset>(*opened);
  data->base = opened;
  // Formulas may feed analyses and the program, or be fed by them.
  publish_formulas(document, *data);
  publish_spectral(document, *data);
  publish_formulas(document, *data);
  // A program's fields can be searched for change, unless it uses what that search publishes.
  const bool program_last = change::is_used_by_program(document);
  if (program_last) change::add_fields(document, *data);
  publish_program(document, *data);
  if (!program_last) change::add_fields(document, *data);
  publish_formulas(document, *data);
  document.data = std::move(data);
}

void derive_and_prune(Document& document, Orphans orphans) {
  const DatasetPtr before = document.data;
  try {
    derive(document);
  } catch (const UsageError&) {
    if (change::is_used_by_program(document)) throw;
    document.change = {};
    derive(document);
  }
  if (orphans == Orphans::dropped) drop_orphans(document, *before);
}

}  // namespace sounder
