// Reductions over some axes, which give a field on the others.

#include <span>
#include <utility>

#include "core/compute/arrays/array_field.h"
#include "core/compute/arrays/reduction.h"
#include "core/compute/arrays/steps.h"
#include "core/compute/boxes.h"
#include "core/compute/chunk_order.h"
#include "core/compute/lookahead.h"
#include "core/lang/arithmetic.h"
#include "core/lang/directions.h"
#include "core/lang/node.h"

namespace sounder {
namespace {

std::vector<FieldPtr> fields_read_by(const Reduction& reduction) {
  return inputs_of(Request::moments(reduction.cells, reduction.values, reduction.weight));
}

/// The boxes of `Reduction::behind` have three groups of axes: slower ones, the merged ones, and
/// faster ones.
struct AxisGroups {
  explicit AxisGroups(const Reduction& reduction)
      : first(static_cast<Index>(reduction.first_merged())),
        end(first + std::ssize(reduction.axes)) {}

  kernel::Lines lines(const Box& box) const {
    const auto at = box.begin();
    return {cell_count({at, at + first}), cell_count({at + first, at + end}),
            cell_count({at + end, box.end()})};
  }
  /// `box`, with the merged ranges of `other`.
  Box merging(Box box, const Box& other) const {
    std::copy(other.begin() + first, other.begin() + end, box.begin() + first);
    return box;
  }

  Index first;
  Index end;
};

/// Supplies the weights for one slab after another. Where the kernel allows it, they aren't
/// repeated along axes on which they are constant, and they are reused while successive slabs share
/// them.
class SlabWeights {
 public:
  SlabWeights(const Reduction& reduction, const Cells& all)
      : weight_(reduction.weight), axes_(reduction), all_(all), constant_(all.box.size(), true) {
    if (!weight_) return;
    all_.filter = nullptr;
    for (const FieldPtr& field : inputs_of(Request::values(all_, weight_))) {
      for (const AxisPtr& axis : field->grid().axes)
        constant_[all.grid.position(axis->name).value()] = false;
    }
    const auto at = constant_.begin();
    std::fill(std::find(at, at + axes_.first, false), at + axes_.first, false);
    for (const auto& [first, end] :
         {std::pair(at + axes_.first, at + axes_.end), {at + axes_.end, constant_.end()}}) {
      if (std::find(first, end, false) != end) std::fill(first, end, false);
    }
  }

  Task<bool> turn_to(Session& session, Box slab) {
    for (std::size_t d = 0; d < slab.size(); ++d) {
      if (constant_[d]) slab[d] = {all_.box[d].begin, 1};
    }
    if (!weight_ || (values_ && slab == box_)) co_return false;
    values_ = nullptr;
    box_ = slab;
    values_ = co_await values_of(session, weight_, all_.grid, slab);
    co_return true;
  }

  /// Null without weights.
  const double* data() const { return data_of<double>(values_); }
  kernel::Lines lines() const { return values_ ? axes_.lines(box_) : kernel::Lines{1, 1, 1}; }

 private:
  Expr weight_;
  AxisGroups axes_;
  Cells all_;
  std::vector<bool> constant_;
  Box box_;
  BufferPtr values_;
};

/// The running statistics of one tile of the result, while its cells come in slab by slab.
class Tallies {
 public:
  Tallies(Session& session, const Reduction& reduction, Statistic statistic, Range groups,
          const kernel::Lines& lines)
      : session_(session),
        reduction_(reduction),
        kind_(static_cast<kernel::Tally::Kind>(statistic)),
        groups_(groups),
        lines_(lines),
        begun_(groups.count),
        waiting_(groups.count) {}

  /// Adds a slab with `length` cells in each line. With groups, `steps` are its time steps. If this
  /// is the only slab, the results are written to `out` at once.
  void add(const BufferPtr& values, const SlabWeights& weights, Range steps, Index length,
           void* out) {
    const Index per_step = length / steps.count;
    const auto group = [&](Index step) {
      return reduction_.groups ? reduction_.groups->of_step[step] - groups_.begin : 0;
    };
    const kernel::Lines weighted = weights.lines();
    const bool may_wait = !reduction_.weight && out == nullptr && lines_.inner > 1;
    for (Index first = steps.begin, end = first; first < steps.end(); first = end) {
      end = reduction_.groups ? first + 1 : steps.end();
      while (end < steps.end() && group(end) == group(first)) ++end;
      if (group(first) < 0 || group(first) >= groups_.count) continue;
      const Index before = (first - steps.begin) * per_step;
      const Part part{data_of<char>(values) + before * lines_.inner * size_of(values->element()),
                      (end - first) * per_step};
      if (may_wait) {
        waiting_[group(first)].push_back(part);
        continue;
      }
      const Index skipped = weighted.length == 1 ? 0 : before * weighted.inner;
      take(group(first), {&part, 1}, out, weights.data() + skipped, weighted);
    }
    if (!may_wait) return;
    // The tallies are larger than a slab of a few steps, so several slabs are collected and the
    // tallies are updated once for all of them.
    held_.push_back(values);
    const std::size_t worth = 2 * sizeof(kernel::Tally) * groups_.count * count();
    if (held_.size() * values->bytes() >= std::min(worth, session_.room() / 4)) take_waiting();
  }

  /// Writes the results to `out`, whose elements are `bytes` long.
  void finish(char* out, std::size_t bytes) {
    take_waiting();
    const Part none{nullptr, 0};
    for (Index g = 0; g < groups_.count; ++g) take(g, {&none, 1}, out + g * count() * bytes);
  }

 private:
  /// What a slab has of one group.
  struct Part {
    const void* values;
    Index length;
  };

  Index count() const { return lines_.outer * lines_.inner; }

  void take_waiting() {
    for (Index g = 0; g < groups_.count; ++g) {
      const std::vector<Part> parts = std::exchange(waiting_[g], {});
      for (std::size_t first = 0, end = 0; first < parts.size(); first = end) {
        while (end < parts.size() && end - first <= kernel::Reduce<float>::kMostEarlier &&
               parts[end].length == parts[first].length)
          ++end;
        take(g, {&parts[first], end - first}, nullptr);
      }
    }
    held_.clear();
  }

  /// The parts are of one length.
  void take(Index group, std::span<const Part> parts, void* out, const double* weights = nullptr,
            const kernel::Lines& weighted = {1, 1, 1}) {
    constexpr Index kTallyWords = sizeof(kernel::Tally) / sizeof(double);
    if (!tallies_ && out == nullptr)
      tallies_ = session_.backend().allocate(Element::f64, kTallyWords * groups_.count * count());
    kernel::Tally* own = tallies_ ? data_of<kernel::Tally>(tallies_) + group * count() : nullptr;
    with_type(reduction_.values->precision, [&]<class T>(T) {
      kernel::Reduce<T> step{static_cast<const T*>(parts.back().values),
                             lines_.of_length(parts[0].length),
                             kind_,
                             !begun_[group],
                             own,
                             out,
                             weights,
                             weighted,
                             0,
                             {}};
      for (const Part& part : parts.first(parts.size() - 1))
        step.earlier[step.earlier_count++] = static_cast<const T*>(part.values);
      run(session_, step, lines_.of_length(1));
    });
    begun_[group] = true;
  }

  Session& session_;
  const Reduction& reduction_;
  kernel::Tally::Kind kind_;
  Range groups_;
  kernel::Lines lines_;
  std::vector<bool> begun_;
  BufferPtr tallies_;
  /// By group, the parts that are still to be taken; and the slabs that they lie in.
  std::vector<std::vector<Part>> waiting_;
  std::vector<BufferPtr> held_;
};

/// Copies the cells of `tile` to their place among those of `box`.
void place_tile(Session& session, const Buffer& values, Box tile, const Buffer& out, Box box) {
  // One step places three axes.
  for (Box* own : {&tile, &box}) own->insert(own->begin(), 3, Range{0, 1});
  const std::size_t d = box.size() - 2;
  const kernel::Lines from{tile[d - 1].count, tile[d].count, tile[d + 1].count};
  const kernel::Lines to{from.outer, box[d].count, box[d + 1].count};
  for (const Box& part : split_box(tile, from.size())) {
    with_type(precision_of(out), [&]<class T>(T) {
      run(session,
          kernel::Shift<T>{data_of<T>(values) + offset_of(part, tile), from,
                           data_of<T>(out) + offset_of(part, box), to, 0, false, 0},
          from);
    });
  }
}

/// Cuts `all` into slabs of whole chunks. Slabs that feed the same tile of the result follow one
/// another.
std::vector<Box> slabs_of(const Session& session, const Reduction& reduction, const Cells& all,
                          Range groups) {
  const std::size_t cell_bytes = (reduction.weight ? 4 : 2) * sizeof(double);
  const std::vector<FieldPtr> fields = fields_read_by(reduction);
  const ChunkTiles tiles =
      tiles_for(all, fields, session.part_cells(cell_bytes),
                static_cast<Index>(session.room() / (cell_bytes + sizeof(kernel::Tally))));
  const AxisGroups axes(reduction);
  const Range steps = all.box[axes.first];
  std::vector<Range> stretches;
  const Index chunk_length = chunk_lengths(fields, all.grid)[axes.first];
  for (const Range& own :
       reduction.groups ? reduction.groups->stretches(steps, groups) : std::vector{steps}) {
    // Stretches that share a chunk are read as one, with the steps of other groups between them.
    if (stretches.empty() ||
        (stretches.back().end() - 1) / chunk_length != own.begin / chunk_length)
      stretches.push_back(own);
    stretches.back().count = own.end() - stretches.back().begin;
  }
  std::vector<Box> slabs;
  for (const Box& tile : tiles.cut(axes.merging(all.box, Box(all.box.size(), {0, 1})))) {
    Box own = axes.merging(tile, all.box);
    for (const Range& stretch : stretches) {
      own[axes.first] = stretch;
      for (Box& slab : tiles.cut(own)) slabs.push_back(std::move(slab));
    }
  }
  return slabs;
}

/// Slab by slab, so that the axes may be longer than memory holds. It reads each cell once.
Task<BufferPtr> reduce_by_slabs(Session& session, Reduction reduction, Statistic statistic,
                                Precision precision, Box box) {
  const BufferPtr out = session.backend().allocate(element_of(precision), cell_count(box));
  if (out->size() == 0) co_return out;
  const Cells all = reduction.behind(box);
  const AxisGroups axes(reduction);
  const Range groups = reduction.groups ? box[0] : Range{0, 1};
  const std::vector<Box> slabs = slabs_of(session, reduction, all, groups);
  const auto tile_of = [&](Box slab) {
    slab.erase(slab.begin() + axes.first, slab.begin() + axes.end);
    if (reduction.groups) slab.insert(slab.begin(), groups);
    return slab;
  };
  if (slabs.empty()) {
    Tallies(session, reduction, statistic, groups, axes.lines(all.box))
        .finish(data_of<char>(out), size_of(precision));
  }
  Lookahead lookahead(session.blocks(), fields_read_by(reduction), all.grid, slabs);
  SlabWeights weights(reduction, all);
  for (std::size_t first = 0, end = 0; first < slabs.size(); first = end) {
    const Box tile = tile_of(slabs[first]);
    while (end < slabs.size() && tile_of(slabs[end]) == tile) ++end;
    BufferPtr results = out;
    if (tile != box) results = session.backend().allocate(out->element(), cell_count(tile));
    const bool at_once = end == first + 1 && !reduction.groups;
    Tallies tallies(session, reduction, statistic, groups, axes.lines(slabs[first]));
    for (std::size_t n = first; n < end; ++n) {
      session.report(static_cast<double>(n) / static_cast<double>(slabs.size()));
      lookahead.reach(n);
      co_await weights.turn_to(session, slabs[n]);
      const Cells slab{all.grid, slabs[n], all.filter};
      const BufferPtr values = co_await borrowed_values(session, slab, reduction.values);
      tallies.add(values, weights, slab.box[axes.first], axes.lines(slab.box).length,
                  at_once ? results->data() : nullptr);
      co_await session.pause();
    }
    if (!at_once) tallies.finish(data_of<char>(results), size_of(precision));
    if (tile != box) place_tile(session, *results, tile, *out, box);
  }
  co_return out;
}

/// Whether to run one pass for each result. If a chunk holds cells of several results, that would
/// inflate it over and over, unless the results come in stored order and the readers keep the chunk
/// meanwhile.
bool suits_rows(const Reduction& reduction) {
  if (!reduction.has_long_rows()) return false;
  const Cells& cells = reduction.cells;
  const std::vector<FieldPtr> fields = fields_read_by(reduction);
  const std::vector<Index> lengths = chunk_lengths(fields, cells.grid);
  bool shares_chunks = false;
  for (std::size_t d = 0; d < lengths.size(); ++d) {
    const AxisPtr& axis = cells.grid.axes[d];
    const bool merges = std::ranges::count(reduction.axes, axis->name) > 0 &&
                        !(reduction.groups && axis->name == reduction.groups->time->name);
    shares_chunks = shares_chunks || (!merges && lengths[d] > 1 && cells.box[d].count > 1);
  }
  return !shares_chunks || (reduction.merges_last_axes() && !outgrows_readers(cells, fields));
}

/// Moments for a box of the result. Short rows are read a block at a time, and ahead.
Task<std::vector<Moments>> moments_by_blocks(Session& session, Reduction reduction, Box box) {
  const Cells all = reduction.behind(box);
  // With a crew the workers read the data, so reading ahead here would be wasted.
  if (!reduction.merges_last_axes() || session.backend().crew() != nullptr || cell_count(box) == 0)
    co_return co_await moments_of_rows(session, reduction, box, false);
  const std::vector<FieldPtr> fields = fields_read_by(reduction);
  const Index row = std::max<Index>(1, cell_count(all.box) / cell_count(box));
  const Index rows = std::max<Index>(1, session.part_cells(2 * sizeof(double)) / row);
  const std::vector<Box> parts =
      split_between_chunks(box, rows, chunk_lengths(fields, reduction.result()));
  Lookahead lookahead(session.blocks(), fields, parts.size(),
                      [&](std::size_t n) { return reduction.behind(parts[n]); });
  std::vector<Moments> moments;
  Interval progress{0, 0};
  for (std::size_t n = 0; n < parts.size(); ++n) {
    lookahead.reach(n);
    std::vector<std::shared_ptr<Resident>> held;
    if (cell_count(parts[n]) > 1)
      held = read_ahead(session.blocks(), reduction.behind(parts[n]), fields);
    // A row is found only in a box that has been read to its end.
    for (const auto& own : held) co_await session.resident(own->field, own->box);
    progress = {progress.high, progress.high + 1 / static_cast<double>(parts.size())};
    const std::vector<Moments> own =
        co_await moments_of_rows(session, reduction, parts[n], false, progress);
    moments.insert(moments.end(), own.begin(), own.end());
  }
  co_return moments;
}

Task<BufferPtr> reduce_by_rows(Session& session, Reduction reduction, Statistic statistic,
                               Precision precision, Box box) {
  const std::vector<Moments> all = co_await moments_by_blocks(session, reduction, box);
  co_return with_type(precision, [&]<class T>(T) {
    std::vector<T> values;
    for (const Moments& own : all) {
      const bool is_empty = own.count == 0 && statistic != Statistic::count;
      values.push_back(static_cast<T>(is_empty ? NAN : statistic_of(own, statistic)));
    }
    return session.backend().upload(element_of(precision), std::ssize(values), values.data());
  });
}

Expr reduce_plainly(Reduction reduction, Statistic statistic) {
  if (reduction.weight)
    reduction.weight = retyped(reduction.weight, Precision::f64, Node::PrecisionRank::value);
  const Precision precision =
      statistic <= Statistic::max ? reduction.values->precision : Precision::f64;
  const auto method = suits_rows(reduction) ? reduce_by_rows : reduce_by_slabs;
  const Grid grid = reduction.result();
  const std::vector<FieldPtr> fields = fields_read_by(reduction);
  // The results that come from one input chunk form one chunk of the output.
  std::vector<Index> lengths = chunk_lengths(fields, grid);
  Box bounds = grid.whole();
  Digest key = Digest::of("reduce", statistic, reduction.key());
  for (std::size_t d = 0; d < grid.rank(); ++d) {
    key.add(grid.axes[d]->name);
    if (const auto position = reduction.cells.grid.position(grid.axes[d]->name))
      bounds[d] = reduction.cells.box[*position];
  }
  if (reduction.groups && chunk_lengths(fields, {{reduction.groups->time}})[0] > 1)
    lengths[0] = std::max<Index>(1, bounds[0].count);
  return load(computed_in_chunks({"a step along an axis", grid, precision}, key, std::move(lengths),
                                 std::move(bounds), [=](Session& session, Box box) {
                                   return method(session, reduction, statistic, precision,
                                                 std::move(box));
                                 }));
}

}  // namespace

Expr reduce(const Reduction& reduction, Statistic statistic) {
  const std::optional<Directions> compass = Directions::of(reduction.values);
  if (!compass || (statistic != Statistic::mean && statistic != Statistic::deviation))
    return reduce_plainly(reduction, statistic);
  const auto mean_of = [&](const Expr& values) {
    Reduction own = reduction;
    own.values = values;
    return reduce_plainly(std::move(own), Statistic::mean);
  };
  const Expr precise = retyped(reduction.values, Precision::f64, Node::PrecisionRank::value);
  const Expr sine = mean_of(compass->sine(precise));
  const Expr cosine = mean_of(compass->cosine(precise));
  return statistic == Statistic::mean ? compass->mean(sine, cosine)
                                      : compass->deviation(sine, cosine);
}

Expr reduce_along(const Array& array, const std::string& axis, Statistic statistic) {
  return reduce_plainly({array.values, array.cells, {axis}}, statistic);
}

Expr reduce_over(const Array& array, const std::vector<std::string>& axes, Statistic statistic) {
  return reduce({array.values, array.cells, axes}, statistic);
}

}  // namespace sounder
