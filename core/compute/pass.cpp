#include "core/compute/pass.h"

namespace sounder {

Element Pass::element(const Sink& sink) const {
  if (sink.kind == Request::Kind::values) return element_of(precision(sink.x));
  return sink.weight < 0 ? Element::count : Element::f64;
}

Index Pass::buffer_size(const Sink& sink) const {
  if (sink.kind == Request::Kind::values) return cells;
  return sink.kind == Request::Kind::bins ? sink.bin_count() : 0;
}

Pass fuse(const std::vector<const Request*>& requests) {
  Pass pass;
  ProgramBuilder builder(pass.program);
  const Cells& cells = requests.front()->cells;
  pass.cells = cell_count(cells.box);
  if (cells.filter) {
    const bool is_condition = cells.filter->firmness == Node::Firmness::condition;
    pass.filter = builder.add(is_condition ? cells.filter : operation(Op::is_true, {cells.filter}),
                              Precision::f32);
  }
  const auto add = [&](const Expr& expr) { return expr ? builder.add(expr, expr->precision) : -1; };
  for (const Request* request : requests) {
    pass.sinks.push_back({request->kind, add(request->x), add(request->y),
                          request->weight ? builder.add(request->weight, Precision::f64) : -1,
                          request->x_bins, request->y_bins});
  }
  return pass;
}

}  // namespace sounder
