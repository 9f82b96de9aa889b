#pragma once

#include "core/change/definition.h"

// Searches for change whose shares are dealt out to the session's team. With or without a team, the
// results are those of `change::make_plan` and `change::run`.

namespace sounder::cluster {

Task<change::Plan> plan_search(Session& session, const Document& document);
Task<std::uint64_t> run_search(Session& session, const Document& document, const change::Plan& plan,
                               const change::Sink& sink);

}  // namespace sounder::cluster
