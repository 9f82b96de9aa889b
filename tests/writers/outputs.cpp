#include "tests/writers/outputs.h"

#include <cmath>
#include <numeric>

#include "core/data/memory_field.h"
#include "core/io/open.h"

namespace sounder::test {

FieldPtr counting_field(FieldInfo info, Precision precision) {
  return with_type(precision, [&]<class T>(T) {
    std::vector<T> values(cell_count(info.grid.whole()));
    std::iota(values.begin(), values.end(), T{0});
    if (values.size() > 1) values[1] = NAN;
    return memory_field(info, values);
  });
}

Output whole_output(const Field& field) {
  return {field.info(), field.grid().whole(), false,
          std::make_shared<Dataset>(Dataset{.axes = field.grid().axes}), "sounder eval"};
}

std::vector<std::string> write_field(const std::string& path, const Field& field,
                                     const Output& output, Index limit) {
  const auto writer = open_writer(path, output);
  for (const Box& block : split_box(output.box, limit)) {
    std::vector<double> room(cell_count(block));
    field.read(block, room.data());
    writer->write(block, room.data());
  }
  writer->finish();
  return writer->notices();
}

DatasetPtr reopen(const std::string& path) { return open_dataset({{path}}); }

Values all_values(const FieldPtr& field) { return read_values(*field, field->grid().whole()); }

}  // namespace sounder::test
