#pragma once

#include "core/compute/engine.h"
#include "core/state/input.h"

namespace sounder {

/// Sets OpenGL up. Call it before a QApplication exists.
void prepare_qt();

/// Shows the window, on the inputs if they have files, until it is closed. Gives the exit status.
/// `python` is empty, or the sockets of a PythonLink.
int run_window(const std::vector<Input>& inputs, Engine::Options engine, const std::string& python);

}  // namespace sounder
