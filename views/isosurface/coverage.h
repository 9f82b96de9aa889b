#pragma once

#include "core/kernel/coverage.h"
#include "views/space/stage.h"

namespace sounder {

/// What each pixel of a stage's picture shows of its surface, in the back end's memory.
struct SurfaceCoverage {
  /// The distance to the scene, as kernel::keep_nearest has it.
  BufferPtr nearest;
  /// A kernel::SurfacePixel for each pixel.
  BufferPtr pixels;
};

/// The result is cached by the stage's key.
Task<std::shared_ptr<const SurfaceCoverage>> find_coverage(Session& session, Stage stage);

/// How the stage sees a mesh of its lattice, at that many samples along each side of a pixel.
kernel::MeshCamera sight_of(const Stage& stage, const SurfaceMesh& mesh, int samples);
/// The nearest of that many triangles for each pixel, as kernel::keep_nearest has it.
Task<BufferPtr> nearest_triangles(Session& session, kernel::MeshCamera sight, Index triangles,
                                  PixelSize size, BufferPtr colors = nullptr);

/// A resolved expression at the cell that is nearest to what each pixel shows. The fields that it
/// reads are sampled once, so another lasso or threshold costs only a pass over the pixels.
Task<BufferPtr> on_pixels(Session& session, MeshPtr mesh, BufferPtr pixels, Expr value);

}  // namespace sounder
