#pragma once

#include <variant>

#include "core/kernel/dye.h"
#include "core/kernel/rays.h"
#include "core/kernel/surface_marks.h"

namespace sounder {

/// A step of drawing in three dimensions, which is done for each of many items independently.
using SpaceStep =
    std::variant<kernel::Classify, kernel::FindCubes, kernel::FindEdges, kernel::ListTriangles,
                 kernel::PlaceVertices, kernel::Interpolate, kernel::PickVertex, kernel::FindFloor,
                 kernel::Dye, kernel::CastRays, kernel::CopyWords, kernel::FindPlanes,
                 kernel::FillWords, kernel::CoverPixels, kernel::FindSurfacePixels,
                 kernel::SamplePixels, kernel::MarkPixels, kernel::PaintMarks, kernel::PaintHull>;

}  // namespace sounder
