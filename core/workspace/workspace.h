#pragma once

#include "core/state/document.h"

namespace sounder {

/// The newest format, which is the one written. docs/workspaces.md describes it.
constexpr int kWorkspaceVersion = 2;

/// How the window's docks lie, in the window's own words. Empty: as it sees fit.
struct DockLayout {
  std::string panels;
  std::string views;

  bool operator==(const DockLayout&) const = default;
};

/// A document apart from its data.
struct Workspace {
  /// Without the opened data sets, and without what `derive` makes.
  Document document;
  /// The folder that it was saved in, from which its files are found if it has moved without them.
  std::string saved_in;
  /// In a copy that is kept for recovery: the file that the user saves to, if any.
  std::string origin;
  DockLayout layout;
  /// It comes from version 1, and `migrate_on_data` is still due. Never saved.
  bool is_of_version_1 = false;

  /// The files that the definitions need, such as a spectral library. Clearing a name makes the
  /// workspace open without that file.
  std::vector<std::string*> other_files();

  bool operator==(const Workspace&) const = default;
};

Workspace workspace_of(Document document, DockLayout layout = {});

// In format.cpp.

std::string format_workspace(Workspace workspace);
/// Throws DataError.
Workspace parse_workspace(std::string_view text);

}  // namespace sounder
