#include "core/analysis/slabs.h"

#include "core/compute/space_kernels.h"

namespace sounder {
namespace {

/// The kernels number a slab's words in 31 bits.
constexpr Index kMostSlabCells = Index{1} << 30;
/// More computed values at once would only keep the first results waiting.
constexpr Index kMostComputedBlocks = 8;

Range& along_z(Box& box) { return box[box.size() - 3]; }

/// The field whose very values these are; or null.
FieldPtr plain_field(const Expr& value) {
  if (value->kind == Node::Kind::field) return value->field;
  const bool same =
      value->kind == Node::Kind::view && value->precision == value->operands[0]->precision;
  return same ? plain_field(value->operands[0]) : nullptr;
}

Task<BufferPtr> compute_part(Session& session, Request request) {
  const auto pending = session.ask_once(request);
  const Result result = co_await pending;
  co_return result.buffer;
}

}  // namespace

Slabs::Slabs(Session& session, const Lattice& lattice, Cells cells, Expr value,
             const Options& options)
    : session_(session),
      cells_(std::move(cells)),
      value_(std::move(value)),
      options_(options),
      plane_bytes_(lattice.plane_cells() * size_of(value_->precision)),
      end_(options.planes.begin),
      points_{nullptr,
              element_of(value_->precision),
              {lattice.space->size[0], lattice.space->size[1], 0},
              static_cast<int>(lattice.range(0).count),
              0} {
  BlockStore& store = session.blocks();
  const std::vector<FieldPtr> fields = inputs_of(Request::values(cells_, value_));
  // Parts are cut as passes cut their blocks, so that both use the same cached blocks.
  Box block = store.split(cells_, fields).front();
  const Index depth = along_z(block).count;
  if (!cells_.filter && cell_count(block) >= lattice.plane_cells()) in_place_ = plain_field(value_);
  if (in_place_ && in_place_->grid().rank() < 3) in_place_ = nullptr;
  const Range all = lattice.range(2);
  for (Index k = end_ / depth * depth; k < options.planes.end(); k += depth) {
    along_z(boxes_.emplace_back(cells_.box)) = {all.begin + k, std::min(depth, all.count - k)};
  }
  lookahead_.emplace(store, fields, cells_.grid, boxes_);
  options_.keep = options.keep && all.count * plane_bytes_ <= store.budget() / 8;

  const std::size_t work = options.work_bytes + (in_place_ ? 0 : plane_bytes_);
  const Index most_cells =
      in_place_ ? kMostSlabCells
                : std::min(kMostSlabCells, kMostComputedBlocks * session.backend().block_cells());
  const std::size_t fitting =
      std::min(session.room() / std::max<std::size_t>(work, 1), store.budget() / 4 / plane_bytes_);
  step_ = std::max<Index>(1, std::min(static_cast<Index>(fitting) - options.overlap,
                                      most_cells / lattice.plane_cells()));
  if (step_ > depth) step_ -= step_ % depth;
}

Range Slabs::planes_of(const Box& box) const {
  const std::size_t z = box.size() - 3;
  return {box[z].begin - cells_.box[z].begin, box[z].count};
}

Task<Slabs::Part> Slabs::fetch(Box box) {
  Part part{planes_of(box)};
  if (in_place_) {
    const Box own = footprint(*in_place_, cells_.grid, box);
    const auto resident = co_await session_.resident(in_place_, own);
    const kernel::Addressing address = resident->address(cells_.grid, box);
    part.owner = resident;
    part.data = static_cast<const char*>(address.data);
    if (address.dense) co_return part;
  }
  const Cells cells{cells_.grid, box, cells_.filter};
  const Request request = Request::values(cells, value_);
  BufferPtr values;
  if (options_.keep) {
    const std::function<Task<BufferPtr>(Session&)> job = [request](Session& own) {
      return compute_part(own, request);
    };
    const Digest key = Digest::of("planes", request.key());
    values = *co_await session_.share<BufferPtr>(key, part.planes.count * plane_bytes_, job);
  } else {
    values = co_await compute_part(session_, request);
  }
  part.owner = values;
  part.data = data_of<const char>(values);
  co_return part;
}

Task<bool> Slabs::next() {
  if (is_last()) co_return false;
  const Range all = options_.planes;
  if (end_ > all.begin) co_await session_.pause();
  const Index first = std::max(all.begin, end_ - options_.overlap);
  end_ = std::min(all.end(), (end_ / step_ + 1) * step_);
  progress_ = {progress_.high,
               static_cast<double>(end_ - all.begin) / static_cast<double>(all.count)};
  while (!parts_.empty() && parts_.front().planes.end() <= first) parts_.pop_front();
  while (parts_.empty() || parts_.back().planes.end() < end_) {
    session_.report(static_cast<double>(fetched_) / static_cast<double>(boxes_.size()));
    if (lookahead_) lookahead_->reach(fetched_);
    Part part = co_await fetch(boxes_[fetched_]);
    parts_.push_back(std::move(part));
    ++fetched_;
  }
  std::vector<const void*> planes;
  for (const Part& part : parts_) {
    for (Index k = std::max(first, part.planes.begin); k < std::min(end_, part.planes.end()); ++k)
      planes.push_back(part.data + (k - part.planes.begin) * plane_bytes_);
  }
  table_ = upload_words(session_, planes);
  points_.planes = data_of<const void* const>(table_);
  points_.size[2] = static_cast<int>(end_ - first);
  points_.first = static_cast<int>(first);
  co_return true;
}

}  // namespace sounder
