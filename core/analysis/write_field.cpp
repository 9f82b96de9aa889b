#include "core/analysis/write_field.h"

#include "core/io/write.h"

namespace sounder {

Task<Written> write_field(const Scene& scene, std::string text, std::string path, std::string history) {
  constexpr Index kBlockCells = Index{1} << 22;
  Session& session = scene.session();
  const Expr value = co_await scene.field(text);
  const Cells all = scene.cells({value});

  Output output;
  output.info = {"result", all.grid, value->precision, text};
  if (value->main_field) output.info.geometry = value->main_field->info().geometry;
  if (value->field) {
    const FieldInfo& own = value->field->info();
    if (!own.long_name.empty()) output.info.long_name = own.long_name;
    output.info.units = own.units;
  }
  output.box = all.box;
  output.source = scene.document().data;
  output.history = history;
  const auto writer = open_writer(path, output);

  const std::vector<Box> blocks = split_box(all.box, kBlockCells);
  Written written;
  std::vector<std::byte> fetched;
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    session.report(static_cast<double>(b) / static_cast<double>(blocks.size()));
    Request request = Request::values(all, value);
    request.cells.box = blocks[b];
    const auto pending = session.ask_once(request);
    const Result result = co_await pending;
    written.count += result.moments.count;
    const Buffer& values = *result.buffer;
    const bool on_host = values.location() == Buffer::Location::host;
    if (!on_host) fetched = values.to_vector<std::byte>();
    writer->write(blocks[b], on_host ? values.data() : fetched.data());
  }
  writer->finish();
  written.notices = writer->notices();
  co_return written;
}

}  // namespace sounder
