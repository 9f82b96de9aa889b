#include "core/data/broadcast.h"

namespace sounder {

std::vector<double> read_broadcast(const Field& field, const Grid& grid, const Box& box) {
  const Grid& own = field.grid();
  Box own_box(own.rank(), Range{0, 1});
  std::vector<Index> strides(grid.rank(), 0);
  Index stride = 1;
  for (std::size_t d = own.rank(); d-- > 0;) {
    if (const auto position = grid.position(own.axes[d]->name)) {
      own_box[d] = box[*position];
      strides[*position] = stride;
      stride *= own_box[d].count;
    }
  }
  const std::vector<double> values = read_values(field, own_box);

  std::vector<double> result(cell_count(box));
  std::vector<Index> at(grid.rank(), 0);
  Index source = 0;
  for (double& cell : result) {
    cell = values[source];
    for (std::size_t d = grid.rank(); d-- > 0;) {
      source += strides[d];
      if (++at[d] < box[d].count) break;
      source -= strides[d] * at[d];
      at[d] = 0;
    }
  }
  return result;
}

}  // namespace sounder
