#pragma once

#include <QWidget>

#include "views/widget/workbench.h"

// What is wrong with the text of a box is told at that box. The note floats, so nothing moves.
namespace sounder::controls {

/// Runs `act`, which takes the box's text. A UsageError from it, or an error that it reports to the
/// workbench, turns the box red and shows beneath it, until the text is edited or soon after the
/// box is left. Whether there was none.
bool attempt_at(QWidget& box, Workbench& bench, const std::function<void()>& act);
void clear_problem(QWidget& box);
/// Just the colour, for a dialog that has its own place for the message.
void mark_faulty(QWidget& box, bool faulty);

}  // namespace sounder::controls
