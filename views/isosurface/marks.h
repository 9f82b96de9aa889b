#pragma once

#include "core/analysis/scene.h"
#include "views/space/stage.h"

namespace sounder {

/// The surface round a selection's cells.
struct Hull {
  MeshPtr mesh;
  Rgba color = 0;
};

/// How selections show on an isosurface.
struct Marks {
  /// Their conditions are on the surface's lattice.
  std::vector<Highlight> selections;
  std::vector<Hull> hulls;
  HighlightStyle style = HighlightStyle::outline;
  /// Of an outline, in pixels.
  int line_width = 1;
};

/// A picture to lay over that of the stage, which therefore isn't drawn again for a new selection.
Task<Image> paint_marks(Session& session, Stage stage, Marks marks);

}  // namespace sounder
