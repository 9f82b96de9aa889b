#pragma once

#include "views/widget/view_panel.h"

namespace sounder {

/// Opens the small window that adds, orders, hides and styles a slice's layers.
void show_layers(ViewPanel& panel);

}  // namespace sounder
