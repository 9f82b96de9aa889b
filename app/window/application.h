#pragma once

#include "core/compute/engine.h"
#include "core/io/open.h"

namespace sounder {

/// Sets OpenGL up. Call it before a QApplication exists.
void prepare_qt();

/// Shows the window, on `source` if that has files, until it is closed. Gives the exit status.
int run_window(const Source& source, Engine::Options engine);

}  // namespace sounder
