#pragma once

#include "views/widget/workbench.h"

namespace sounder {

enum class Appearance { system, light, dark };

/// The one that was last applied, in this run or an earlier one.
Appearance saved_appearance();
/// Colours the widgets and the figures, and remembers the choice.
void apply_appearance(Appearance appearance, Workbench& bench);

}  // namespace sounder
