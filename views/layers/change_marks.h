#pragma once

#include "views/slice/plane.h"

namespace sounder {

/// A camera that zooms to the chosen result, for each slice that shows both ends of that result or
/// its cell.
Task<std::map<int, Camera>> cameras_on_chosen(Session& session, Document document);

}  // namespace sounder
