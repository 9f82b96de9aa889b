#pragma once

#include <cstddef>

namespace sounder {

/// For an allocator that has run out of memory: drops about `bytes` of unused blocks from the
/// calling thread's block stores. Returns whether anything was dropped.
bool drop_cached_blocks(std::size_t bytes);

}  // namespace sounder
