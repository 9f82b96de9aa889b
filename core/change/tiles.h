#pragma once

// How searches are cut. The findings of the parts follow one another in the plan's order.

#include "core/change/plan.h"
#include "core/compute/lookahead.h"

namespace sounder::change {

/// Runs of whole lines of about that many cells.
std::vector<Box> cut_lines(const Space& space, const Box& within, Index cells);
/// Runs of that many blocks of `kBlockSide`, with all frames. `within` starts where a block does.
std::vector<Box> cut_blocks(const Space& space, const Box& within, Index blocks);

/// A Lookahead through `tiles`, which must outlive it. `input` gives what each tile reads, and may
/// be null.
Lookahead walk_tiles(Session& session, const std::vector<Box>& tiles,
                     const std::function<Request(const Box&)>& input);

}  // namespace sounder::change
