#pragma once

#include "core/compute/engine.h"
#include "core/state/input.h"

namespace sounder {

/// Sets OpenGL up. Call it before a QApplication exists.
void prepare_qt();

/// Shows the window, on `source` if that has files, until it is closed. Gives the exit status.
int run_window(const std::vector<Input>& inputs, Engine::Options engine);

}  // namespace sounder
