#include "views/figure/highlighted.h"

namespace sounder {

Highlighted::Highlighted(const Scene& scene, const std::vector<Highlight>& highlights,
                         Request request) {
  const Cells all = request.cells;
  for (const Highlight& highlight : highlights) {
    Part& part = parts_.emplace_back(Part{highlight, scene.selected(all, highlight), {}});
    if (!part.cells) continue;
    request.cells = *part.cells;
    part.pending = scene.session().ask(request);
  }
}

}  // namespace sounder
