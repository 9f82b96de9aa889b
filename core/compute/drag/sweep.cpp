#include "core/compute/drag/sweep.h"

#include <algorithm>

#include "core/compute/drag/sorted_copy.h"
#include "core/lang/node.h"

namespace sounder {

BundleSweep::BundleSweep(Session& session, const PlaneIndex& index, const ChangedBundles& changed,
                         Range picks)
    : session_(session),
      index_(index),
      changed_(changed),
      range_(picks),
      picks_(index.picks(data_of<kernel::U32>(changed.list) + picks.begin, picks.count)) {}

Task<bool> BundleSweep::mark(Expr filter, BufferPtr held) {
  const BufferPtr condition = co_await values(filter, Precision::f32);
  marks_ = session_.backend().kernels<BundleKernels>().mark(picks_, data_of<float>(condition),
                                                            data_of<kernel::U32>(held));
  co_return true;
}

Task<BufferPtr> BundleSweep::values(FieldPtr field) {
  const Digest key = Digest::of(field->id());
  if (known_.contains(key)) co_return known_[key];
  Backend& backend = session_.backend();
  const BufferPtr out = backend.allocate(element_of(field->precision()), picks_.cells());
  if (const BufferPtr sorted = find_sorted_copy(session_, index_, *field)) {
    backend.kernels<BundleKernels>().copy_bundles(picks_, *sorted, out->data());
    co_return known_[key] = out;
  }
  for (std::size_t b = 0; b < index_.block_count(); ++b) {
    const Index first = std::max<Index>(changed_.starts[b], range_.begin) - range_.begin;
    const Index end = std::min<Index>(changed_.starts[b + 1], range_.end()) - range_.begin;
    if (first >= end) continue;
    co_await index_.gather(session_, field, b, index_.picks(picks_.bundles + first, end - first),
                           data_of<char>(out) + first * picks_.length * size_of(out->element()));
  }
  co_return known_[key] = out;
}

Task<BufferPtr> BundleSweep::values(Expr expr, Precision precision) {
  if (!expr) co_return nullptr;
  const Request request = Request::values({}, retyped(expr, precision, Node::PrecisionRank::value));
  const Digest key = request.x->key;
  if (known_.contains(key)) co_return known_[key];
  Pass pass = fuse({&request});
  pass.cells = picks_.cells();
  Block block{0, pass.cells};
  for (const FieldPtr& field : pass.program.inputs) {
    const BufferPtr input = co_await values(field);
    if (pass.program.instructions.size() == 1) co_return input;
    const kernel::Addressing::Term run{kernel::make_divisor(1),
                                       kernel::make_divisor(picks_.cells()), 1};
    block.inputs.push_back({input->data(), true, 1, {run}});
  }
  const std::unique_ptr<Scan> scan = session_.backend().scan(pass);
  scan->feed(block);
  co_return known_[key] = scan->finish().front().buffer;
}

}  // namespace sounder
