#pragma once

// What the host passes to a generated scan kernel. Read by the host compiler and by NVRTC.

#include "core/kernel/addressing.h"
#include "core/kernel/bins.h"
#include "core/kernel/lasso.h"
#include "core/kernel/lookup.h"
#include "core/kernel/moments.h"

namespace sounder::gpu {

using kernel::U32;
using kernel::U64;

/// One block of threads runs on each multiprocessor, so that it has all the shared memory.
constexpr int kScanThreads = 1024;
/// Consecutive cells that a thread takes at a time: a 16-byte load of floats.
constexpr int kGroup = 4;
/// The most cells that can wait in a warp's queue: just under one for each thread, plus a new group
/// from each thread.
constexpr int kQueueLength = 32 + 32 * kGroup;
/// Neighbouring bins whose counts share a slot of a `BinCache`.
constexpr int kPageBins = 16;

struct Extent {
  U64 first;
  U32 cells;
};

/// A table of hot bins in shared memory: slot = (key × multiplier mod 2^32) × slots / 2^32.
struct BinCache {
  U32 offset;  ///< In bytes
  U32 slots;
  U32 multiplier;
};

struct SinkArguments {
  /// One for each block of threads; launches merge into them.
  kernel::Moments* partials;
  void* buffer;
  BinCache cache;
};

}  // namespace sounder::gpu
