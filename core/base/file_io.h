#pragma once

#include <cstddef>
#include <cstdint>

namespace sounder {

enum class ReadResult : std::uint8_t { whole, cut_short, failed };

// Both functions retry after interruptions and partial transfers, and leave a failure's cause in
// errno.

[[nodiscard]] ReadResult read_fully(int descriptor, std::uint64_t offset, void* out,
                                    std::size_t count);
[[nodiscard]] bool write_fully(int descriptor, std::uint64_t offset, const void* bytes,
                               std::size_t count);

}  // namespace sounder
