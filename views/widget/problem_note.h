#pragma once

#include <QWidget>

#include "views/widget/workbench.h"

// What is wrong with the text of a box is told at that box. The note floats, so nothing moves.
namespace sounder::controls {

/// Runs `act`, which applies the box's text, and returns whether it succeeded. A UsageError from
/// it, or an error that it reports to the workbench, turns the box red and shows beneath it, until
/// the text is edited or soon after the box is left.
bool attempt_at(QWidget& box, Workbench& bench, const std::function<void()>& act);
void clear_problem(QWidget& box);
/// Only colours the box, for a dialog that shows the message elsewhere.
void mark_faulty(QWidget& box, bool faulty);

}  // namespace sounder::controls
