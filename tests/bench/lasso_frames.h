#pragma once

// What the lasso's cases share, with and without a window.

#include "core/state/store.h"
#include "tests/bench/cloud.h"
#include "tests/bench/measure.h"

namespace sounder::bench {

constexpr int kFrames = 60;

Command lasso_at(const Cloud& cloud, int step);

/// Starts a drag, in which it reports a frame that visits all cells, and then waits for the index.
void start_drag(benchmark::State& state, Engine& engine, const std::function<void(int)>& step);

/// Measures `step`, with the bytes that it moves. Then checks the count against a plain loop.
void measure_frames(benchmark::State& state, const Cloud& cloud, double floor, const Engine& engine,
                    const Store& store, const std::function<std::uint64_t(int)>& step);

using LassoCase = std::function<void(benchmark::State&, const Target&, const Cloud&)>;

/// As NAME_2^N and NAME_ocean_2^N. The CPU gets just its own size.
void register_sizes(const std::string& name, const LassoCase& run);

}  // namespace sounder::bench
