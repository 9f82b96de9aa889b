#pragma once

#include "core/change/definition.h"

namespace sounder::change {

struct Suggestion {
  Settings settings;
  /// What was chosen and why, for the user; or empty.
  std::string reason;
};

/// `settings`, with a composite and a rate at which regions are neither seasons nor noise.
Task<Suggestion> suggest_regions(Session& session, Document document, Settings settings);

}  // namespace sounder::change
