#include "core/data/broadcast.h"

#include "core/data/repeated.h"

namespace sounder {

std::vector<double> read_broadcast(const Field& field, const Grid& grid, const Box& box) {
  std::vector<double> result(cell_count(box));
  BroadcastValues(field, grid, box).copy({0, std::ssize(result)}, result.data());
  return result;
}

}  // namespace sounder
