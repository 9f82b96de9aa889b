#pragma once

#include <QString>

#include <functional>

#include "core/io/open.h"

class QWidget;

namespace sounder {

/// Asks for existing files, from `folder` on. Workspaces are offered too if `or_workspace`.
void ask_for_source(QWidget* parent, const QString& title, const QString& folder, bool or_workspace,
                    const std::function<void(Source)>& chosen);
/// Likewise for a Zarr store or a satellite product.
void ask_for_folder(QWidget* parent, const QString& title, const QString& folder,
                    const std::function<void(Source)>& chosen);

}  // namespace sounder
