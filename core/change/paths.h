#pragma once

#include "core/change/plan.h"

namespace sounder::change {

/// How many steps of a tile's lines fall in each of `step_bin`'s bins. `value` is resolved.
Task<std::vector<std::uint64_t>> count_steps(Session& session, Expr value, Space space, Box tile,
                                             Direction direction, std::uint64_t prefix, int shift);

}  // namespace sounder::change
