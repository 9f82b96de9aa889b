#include "core/workspace/view_migration.h"

#include <nlohmann/json.hpp>

#include "core/state/layers.h"

namespace sounder::workspace {

void migrate_view(Entry::Json& view) {
  const auto says = [](const Entry::Json& object, const char* key, const char* word) {
    return object.is_object() && object.contains(key) && object[key] == word;
  };
  // Version 1 tinted selections, so its views keep that style.
  for (const char* kind : {"slice", "scatter", "histogram", "isosurface"}) {
    if (says(view, "kind", kind)) view["highlight_style"] = "tint";
  }
  if (!says(view, "kind", "slice")) return;
  // A slice whose colours the user has chosen keeps them, also on a field of classes.
  if (view.contains("scale") &&
      !(says(view["scale"], "map", "viridis") && says(view["scale"], "range", "shown")))
    view["classes"] = false;

  Entry::Json layers = Entry::Json::array();
  for (const Layer& layer : usual_layers()) {
    Entry::Json own;
    own["kind"] = std::visit([]<class Kind>(const Kind&) { return Kind::kName; }, layer);
    const std::string old = own["kind"] == CoastLayer::kName       ? "coastlines"
                            : own["kind"] == GraticuleLayer::kName ? "graticule"
                                                                   : "";
    if (!old.empty() && view.contains(old)) {
      own["visible"] = view[old];
      view.erase(old);
    }
    layers.push_back(own);
  }
  view["layers"] = layers;
}

}  // namespace sounder::workspace
