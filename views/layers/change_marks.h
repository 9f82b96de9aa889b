#pragma once

#include "views/slice/plane.h"

namespace sounder {

/// For each slice that shows both ends of the chosen result, or its cell: a camera on it.
Task<std::map<int, Camera>> cameras_on_chosen(Session& session, Document document);

}  // namespace sounder
