#pragma once

#include <QStringList>
#include <QWidget>

#include "views/widget/workbench.h"

namespace sounder::controls {

/// Offers the data's names, `keywords` and the built-ins for the word that is being typed in `box`,
/// which is a line edit or an editable combo box. Tab takes the first offer, and the arrows
/// another. Enter alone leaves the text as it is, so that b1 never becomes b10.
void complete_names(QWidget& box, Workbench& bench, QStringList keywords = {});

}  // namespace sounder::controls
