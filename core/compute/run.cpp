#include "core/compute/run.h"

#include <algorithm>

#include "core/compute/boxes.h"
#include "core/compute/chunk_order.h"
#include "core/compute/readers.h"

namespace sounder {
namespace {

/// Enough for a first picture, and few enough not to hold the whole pass up.
constexpr std::size_t kMostSketchBlocks = 32;

}  // namespace

double Scheduler::Run::share_done() const {
  const Index all = cell_count(cells().box);
  return all == 0 ? 1 : static_cast<double>(cells_done) / static_cast<double>(all);
}

bool Scheduler::Run::waits() const {
  return (awaited && !awaited->done) ||
         (reading != nullptr && reading->state == Resident::State::reading);
}

bool Scheduler::Run::abandoned() const {
  return std::ranges::all_of(questions,
                             [](const Question& question) { return question.answer.expired(); });
}

bool Scheduler::Run::trails(const Run& leader) const {
  return lookahead && leader.lookahead && next < leader.next && leader.next - next <= 2 &&
         blocks.size() == leader.blocks.size() && cells().box == leader.cells().box;
}

void Scheduler::Run::begin(Scheduler& scheduler) {
  std::vector<const Request*> requests;
  requests.reserve(questions.size());
  for (const Question& question : questions) requests.push_back(&question.request);
  begun = true;
  Crew* crew = scheduler.backend().crew();
  if (crew != nullptr && !is_sketch()) dealt = crew->take(requests, scheduler.backend());
  if (dealt) return;
  pass = fuse(requests);
  pass.room = scheduler.memory().work;
  BlockStore& store = scheduler.blocks();
  const bool has_values = std::ranges::count(pass.sinks, Request::Kind::values, &Sink::kind) > 0;
  blocks = has_values ? store.split(cells(), pass.program.inputs)
                      : blocks_in_any_order(store, cells(), pass.program.inputs);
  if (is_sketch()) return keep_blocks_in_memory(store);
  group_by_extent(store);
  lookahead.emplace(store, pass.program.inputs, cells().grid, blocks);
}

/// Blocks that lie in one computed box follow one another, so that it is computed once even if the
/// store can't hold all such boxes.
void Scheduler::Run::group_by_extent(const BlockStore& store) {
  const auto computed = std::ranges::find_if(pass.program.inputs, [&](const FieldPtr& field) {
    if (blocks.size() < 2) return false;
    const Box part = footprint(*field, cells().grid, blocks.front());
    return store.extent(*field, part) != part;
  });
  if (computed == pass.program.inputs.end()) return;
  const Box all = (*computed)->grid().whole();
  const auto place = [&](const Box& block) {
    return offset_of(store.extent(**computed, footprint(**computed, cells().grid, block)), all);
  };
  in_order = std::ranges::is_sorted(blocks, {}, place);
  if (!in_order) std::ranges::stable_sort(blocks, {}, place);
}

void Scheduler::Run::keep_blocks_in_memory(BlockStore& store) {
  std::vector<Box> found;
  for (const Box& block : blocks) {
    const bool is_there = std::ranges::all_of(pass.program.inputs, [&](const FieldPtr& field) {
      held.push_back(store.find(*field, footprint(*field, cells().grid, block)));
      return held.back() && held.back()->state == Resident::State::whole;
    });
    if (!is_there || found.size() == kMostSketchBlocks) break;
    found.push_back(block);
  }
  const bool has_values = std::ranges::count(pass.sinks, Request::Kind::values, &Sink::kind) > 0;
  if (found.size() < blocks.size() && (found.empty() || has_values)) throw Unfinished();
  blocks = std::move(found);
}

bool Scheduler::Run::gather_inputs(Scheduler& scheduler) {
  const std::vector<FieldPtr>& fields = pass.program.inputs;
  if (lookahead) lookahead->reach(next);
  while (inputs.size() < fields.size()) {
    const FieldPtr& field = fields[inputs.size()];
    auto resident = scheduler.input(field, footprint(*field, cells().grid, blocks[next]), awaited);
    if (!resident) return false;
    inputs.push_back(std::move(resident));
  }
  if (reading != nullptr && reading->state == Resident::State::whole) spent += reading->read_time;
  reading = nullptr;
  for (const auto& input : inputs) {
    if (!scheduler.blocks().readers().require(input, spent)) reading = input.get();
  }
  return reading == nullptr;
}

bool Scheduler::Run::advance(Scheduler& scheduler) {
  if (!begun) begin(scheduler);
  if (dealt) {
    const bool ended = dealt->step();
    cells_done = dealt->cells_done();
    return ended;
  }
  if (!blocks.empty() && !gather_inputs(scheduler)) return false;
  // The scan is created this late so that a chain of passes that wait for one another holds no
  // output buffers meanwhile.
  if (!scan) scan = scheduler.backend().scan(pass);
  if (blocks.empty()) return true;
  const Box& box = blocks[next++];
  Block block{offset_of(box, cells().box), cell_count(box)};
  for (const auto& resident : inputs) block.inputs.push_back(resident->address(cells().grid, box));
  scan->feed(block);
  cells_done += block.cells;
  inputs.clear();
  return next == blocks.size();
}

}  // namespace sounder
