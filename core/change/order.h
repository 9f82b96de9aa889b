#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace sounder::change {

/// The numbers below `count`, sorted by `key`, with ties in ascending order. It sorts on all cores.
std::vector<std::uint32_t> order_by(std::size_t count,
                                    const std::function<double(std::uint32_t)>& key);

}  // namespace sounder::change
