#include "core/compute/drag/drags.h"

#include <algorithm>

#include "core/compute/drag/sorted_copy.h"
#include "core/compute/drag/sweep.h"
#include "core/compute/lookahead.h"

namespace sounder {
namespace {

/// A pass over fewer values takes no longer than following a brush.
constexpr Index kLeastIndexedValues = Index{1} << 19;
/// Up to this many cells, gathering is always quick enough.
constexpr Index kFewGathered = Index{1} << 18;
/// How many times as many cells a move takes in the same time, once all fields have sorted copies.
constexpr Index kSpeedOfCopies = 3;
/// The largest share of the cache that the fields and their index may take, without and with sorted
/// copies.
constexpr double kShareForIndex = 0.875;
constexpr double kShareForCopies = 0.95;
constexpr std::size_t kSeenBytes = 1 << 20;

struct LastFilter {
  Digest filter;
  std::uint64_t step;
};

void add_new(std::vector<FieldPtr>& fields, const std::vector<FieldPtr>& more) {
  for (const FieldPtr& field : more) {
    if (std::ranges::count(fields, field->id(), &Field::id) == 0) fields.push_back(field);
  }
}

/// The fields that tallies of the same cells read, starting with the filter's.
template <class TallyUpdates>
std::vector<FieldPtr> all_fields_of(const TallyUpdates& updates) {
  std::vector<FieldPtr> fields = inputs_of(Request::count(updates.front().order.cells));
  for (const auto& update : updates) add_new(fields, update.order.fields);
  return fields;
}

bool spans(const Field& field, const Cells& cells) {
  return cell_count(footprint(field, cells.grid, cells.box)) == cell_count(cells.box);
}

double bytes_of(const Field& field, const Cells& cells) {
  return static_cast<double>(size_of(field.precision())) *
         static_cast<double>(cell_count(footprint(field, cells.grid, cells.box)));
}

/// The bytes that the fields and an index of their cells take together.
double bytes_with_index(const std::vector<FieldPtr>& fields, const Cells& cells) {
  double bytes = PlaneIndex::kBytesPerCell * static_cast<double>(cell_count(cells.box));
  for (const FieldPtr& field : fields) bytes += bytes_of(*field, cells);
  return bytes;
}

/// Makes sorted copies of as many fields as fit beside the originals. It skips a field that repeats
/// along an axis, which is small and quick to gather as it is.
Task<bool> make_sorted_copies(Session& session, const PlaneIndex& index, Cells cells,
                              std::vector<FieldPtr> fields) {
  double room = kShareForCopies * static_cast<double>(session.blocks().budget()) -
                bytes_with_index(fields, cells);
  for (const FieldPtr& field : fields) {
    if (!spans(*field, cells)) continue;
    room -= bytes_of(*field, cells);
    if (room >= 0) co_await make_sorted_copy(session, index, field);
  }
  co_return true;
}

/// Rethrows what an ended job threw, but only a DeviceError. The full pass that takes over will
/// meet any other error too, and report it.
void rethrow_device_error(Session& session) {
  try {
    session.result();
  } catch (const DeviceError&) {
    throw;
  } catch (const std::exception&) {
    return;
  }
}

}  // namespace

/// A tally, and the selection that it holds.
struct Drags::CachedTally {
  std::unique_ptr<DragTally> tally;
  /// These sums can't be kept.
  bool refused = false;
  std::shared_ptr<const PlaneIndex> index;
  /// `filter`, `sides` and `held` are null until the tally has first been moved to a brush.
  Expr filter;
  BufferPtr sides;
  /// A bit for each cell, in the index's order. Tallies that move together share them.
  BufferPtr held;
  /// The bundles' sides in the last frame, if a full pass served that frame instead of the tally.
  BufferPtr skipped;
  /// False while the tally is being made or moved, so that a failure leaves it unusable.
  bool sound = false;

  /// Whether a caller that took `kept` from the cache may use it. Any holder besides the cache and
  /// the caller is still working on it.
  static bool is_free(const std::shared_ptr<CachedTally>& kept) {
    return !kept->refused && kept.use_count() <= 2;
  }
};

Drags::Drags(Scheduler& scheduler) : scheduler_(scheduler), seen_(kSeenBytes) {}

Drags::~Drags() = default;

bool Drags::may_pay(const Cells& cells, Index values) const {
  return cells.filter && scheduler_.backend().crew() == nullptr &&
         cell_count(cells.box) >= kLeastIndexedValues / std::max<Index>(values, 2);
}

bool Drags::fits(const TallyOrder& order) const {
  std::vector<FieldPtr> fields = inputs_of(Request::count(order.cells));
  add_new(fields, order.fields);
  return bytes_with_index(fields, order.cells) <=
         kShareForIndex * static_cast<double>(scheduler_.blocks().budget());
}

std::shared_ptr<Answer> Drags::follow(TallyOrder order) {
  const Digest filter = order.cells.filter->key;
  const Digest sums = Digest::of(order.sums, Cells{order.cells.grid, order.cells.box, {}}.key());
  std::optional<TallyUpdate> moved;
  for (FilterBrush& brush : brushes_in(order.cells.filter)) {
    const Digest key = Digest::of("tally", sums, brush.family);
    const auto kept = std::static_pointer_cast<CachedTally>(scheduler_.blocks().cache().find(key));
    if (kept && !CachedTally::is_free(kept)) return nullptr;
    if (kept && kept->sound) {
      std::erase_if(wanted_, [&](const TallyUpdate& other) { return other.key == key; });
      waiting_.push_back(
          {std::move(order), std::move(brush), key, kept, std::make_shared<Answer>()});
      return waiting_.back().answer;
    }
    // Two selections that are asked for in the same step are not one brush that has moved.
    const auto last = std::static_pointer_cast<LastFilter>(seen_.find(key));
    if (!moved && last && last->filter != filter && last->step < steps_)
      moved = {order, std::move(brush), key};
    seen_.insert(key, std::make_shared<LastFilter>(LastFilter{filter, steps_}), 0);
  }
  if (moved && fits(order)) want(std::move(*moved));
  return nullptr;
}

void Drags::want(TallyUpdate update) {
  update.kept = nullptr;
  update.answer = nullptr;
  const auto older = std::ranges::find(wanted_, update.key, &TallyUpdate::key);
  (older == wanted_.end() ? wanted_.emplace_back() : *older) = std::move(update);
}

Drags::TallyUpdates Drags::take_alike(TallyUpdates& updates) {
  const auto move_of = [](const TallyUpdate& update) {
    const CachedTally* kept = update.kept.get();
    return std::tuple(update.order.cells.key(), update.brush.family,
                      kept != nullptr ? kept->index.get() : nullptr,
                      kept != nullptr && kept->filter ? kept->filter->key : Digest());
  };
  const auto first = move_of(updates.front());
  TallyUpdates alike;
  for (TallyUpdate& update : std::exchange(updates, {}))
    (move_of(update) == first ? alike : updates).push_back(std::move(update));
  return alike;
}

bool Drags::step(bool idle) {
  ++steps_;
  while (!waiting_.empty()) {
    moves_.push_back(std::make_unique<Session>(
        scheduler_, [this, alike = take_alike(waiting_)](Session& session) mutable {
          return answer_updates(session, std::move(alike));
        }));
  }
  const bool any = 0 < std::erase_if(moves_, [](const std::unique_ptr<Session>& session) {
                     if (!session->resume()) return false;
                     rethrow_device_error(*session);
                     return true;
                   });
  return any || step_background(idle && moves_.empty());
}

bool Drags::step_background(bool idle) {
  const auto start = std::chrono::steady_clock::now();
  if ((!background_ && wanted_.empty()) || (!idle && start < background_due_)) return false;
  if (!background_) {
    background_ =
        std::make_unique<Session>(scheduler_, [this](Session& own) { return catch_up(own); });
    background_->pause_without_waiting();
  }
  const bool ended = background_->resume();
  scheduler_.backend().synchronize();
  // Resting twice as long as it ran gives the background a third of the time while other jobs run.
  const auto end = std::chrono::steady_clock::now();
  background_due_ = end + 2 * (end - start);
  if (ended) rethrow_device_error(*std::exchange(background_, nullptr));
  return ended;
}

void Drags::cancel() {
  wanted_.clear();
  background_.reset();
}

Task<std::any> Drags::catch_up(Session& session) {
  const TallyUpdate first = wanted_.front();
  wanted_.erase(wanted_.begin());
  const std::vector<FieldPtr> fields = all_fields_of(TallyUpdates{first});
  const Outline& plane = first.brush.outline;
  const auto index = co_await PlaneIndex::of(session, first.order.cells, plane.x, plane.y, fields);
  // The brush may have moved while the index was built, so use its latest place.
  const auto latest = std::ranges::find(wanted_, first.key, &TallyUpdate::key);
  if (latest == wanted_.end()) {
    wanted_.insert(wanted_.begin(), first);
  } else {
    std::iter_swap(wanted_.begin(), latest);
  }
  Cache& cache = scheduler_.blocks().cache();
  TallyUpdates updates;
  for (TallyUpdate& update : take_alike(wanted_)) {
    update.kept = std::static_pointer_cast<CachedTally>(cache.find(update.key));
    if (update.kept && !CachedTally::is_free(update.kept)) continue;
    if (!update.kept || !update.kept->sound) {
      update.kept = std::make_shared<CachedTally>();
      cache.insert(update.key, update.kept, 0);
      update.kept->tally = co_await update.order.make(session, *index);
      update.kept->refused = !update.kept->tally;
      if (update.kept->refused) continue;
      update.kept->index = index;
      cache.insert(update.key, update.kept,
                   update.kept->tally->bytes() + index->bundle_count() + 8 * index->bit_words());
    }
    updates.push_back(std::move(update));
  }
  if (updates.empty()) co_return std::any();
  const std::vector<FieldPtr> gathered = all_fields_of(updates);
  const std::shared_ptr<const PlaneIndex> used = updates.front().kept->index;
  while (!updates.empty()) {
    TallyUpdates alike = take_alike(updates);
    co_await move_tallies(session, alike, false);
  }
  co_await make_sorted_copies(session, *used, first.order.cells, gathered);
  co_return std::any();
}

Task<std::any> Drags::answer_updates(Session& session, TallyUpdates updates) {
  std::exception_ptr error;
  try {
    const bool moved = co_await move_tallies(session, updates, true);
    for (std::size_t n = 0; moved && n < updates.size(); ++n) {
      const TallyUpdate& update = updates[n];
      CachedTally& kept = *update.kept;
      update.answer->value =
          kept.tally->result(session, update.brush.bounds_filter ? kept.sides.get() : nullptr);
      kept.sound = update.answer->value.has_value();
      answered_ += kept.sound ? 1 : 0;
      if (!kept.sound) want(update);
    }
  } catch (const std::exception&) {
    error = std::current_exception();
  }
  for (const TallyUpdate& update : std::exchange(updates, {})) update.answer->done = true;
  if (error) std::rethrow_exception(error);
  co_return std::any();
}

Task<bool> Drags::move_tallies(Session& session, TallyUpdates updates, bool if_quick) {
  Backend& backend = session.backend();
  const TallyUpdate& first = updates.front();
  const PlaneIndex& index = *first.kept->index;
  const Expr filter = first.order.cells.filter;
  const BufferPtr sides = index.sides_of(backend, first.brush.outline);
  const auto initial = first.brush.bounds_filter ? kernel::Side::outside : kernel::Side::boundary;
  const ChangedBundles changed = index.changed(backend, first.kept->sides, initial, *sides);
  const Index count = changed.starts.back();
  const std::vector<FieldPtr> fields = all_fields_of(updates);
  const auto is_sorted = [&](const FieldPtr& field) {
    return !spans(*field, first.order.cells) || find_sorted_copy(session, index, *field);
  };
  const Index speed = std::ranges::all_of(fields, is_sorted) ? kSpeedOfCopies : 1;
  const auto is_quick = [&](Index bundles) {
    const auto pays = [&](const TallyUpdate& update) {
      return bundles * update.order.gathering_cost <= speed * index.bundle_count();
    };
    return bundles * index.bundle_length() <= kFewGathered || std::ranges::any_of(updates, pays);
  };
  if (if_quick && !is_quick(count)) {
    // Catching up is of no use before the brush has slowed down.
    const BufferPtr last = first.kept->skipped;
    const bool slowed =
        last && is_quick(index.changed(backend, last, initial, *sides).starts.back());
    for (const TallyUpdate& update : updates) {
      update.kept->skipped = sides;
      if (slowed) want(update);
    }
    co_return false;
  }

  // The condition and the marks; then for each tally up to three expressions, and the fields.
  std::size_t cell_bytes = 5 + 16 * updates.size();
  for (const FieldPtr& field : fields) cell_bytes += size_of(field->precision());
  auto& kernels = backend.kernels<BundleKernels>();
  BufferPtr held = first.kept->held;
  for (const TallyUpdate& update : updates) {
    update.kept->sound = false;
    update.kept->held = nullptr;
  }
  if (!held) held = kernels.zeros(index.bit_words());
  // If a tally that isn't moving shares these bits, it keeps the old ones.
  if (held.use_count() > 1) held = kernels.duplicate(*held);
  const Index cells = std::min(session.part_cells(cell_bytes), kernels.sweep_cells());
  const Index step = std::max<Index>(1, cells / index.bundle_length());
  for (Index done = 0; done < count; done += step) {
    if (done > 0) co_await session.pause();
    BundleSweep sweep(session, index, changed, {done, std::min(step, count - done)});
    co_await sweep.mark(filter, held);
    for (const TallyUpdate& update : updates) co_await update.kept->tally->take(session, sweep);
  }
  for (const TallyUpdate& update : updates) {
    update.kept->filter = filter;
    update.kept->held = held;
    update.kept->sides = sides;
    update.kept->skipped = nullptr;
    update.kept->sound = true;
  }
  co_return true;
}

}  // namespace sounder
