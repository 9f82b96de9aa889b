#pragma once

namespace sounder::kernel {

constexpr int kMostEndmembers = 32;

/// What unmixing demands of abundances: none negative and a sum of 1; none negative; or nothing.
enum class Constraint { full, nonneg, none };

}  // namespace sounder::kernel
