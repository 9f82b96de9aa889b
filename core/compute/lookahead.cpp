#include "core/compute/lookahead.h"

#include <algorithm>

#include "core/compute/readers.h"
#include "core/data/chunking.h"

namespace sounder {
namespace {

/// How many parts like that of `boxes` are read at once: enough for two chunks on every core.
std::size_t parts_under_way(const std::vector<std::shared_ptr<Resident>>& boxes,
                            std::size_t budget) {
  constexpr std::size_t kLeast = 2;
  std::size_t bytes = 1;
  const Resident* largest = nullptr;
  for (const auto& box : boxes) {
    bytes += box->buffer->bytes();
    if (largest == nullptr || box->buffer->size() > largest->buffer->size()) largest = box.get();
  }
  const Chunking own = largest != nullptr ? chunking_of(*largest->field) : Chunking();
  if (largest == nullptr || own.readers == 1) return kLeast;
  const auto cells = static_cast<Index>(bytes / size_of(largest->field->precision()));
  const Index chunks = std::max<Index>(1, cells / own.cells());
  const Index wanted = std::clamp<Index>(Index{2} * own.readers / chunks, 1, own.readers);
  return std::max(kLeast, std::min(kLeast + wanted, budget / 4 / bytes));
}

}  // namespace

std::vector<std::shared_ptr<Resident>> read_ahead(BlockStore& store, const Cells& cells,
                                                  const std::vector<FieldPtr>& fields) {
  std::vector<FieldPtr> stored;
  std::size_t bytes = 0;
  for (const FieldPtr& field : fields) {
    if (field->is_computed()) continue;
    stored.push_back(field);
    bytes += size_of(field->precision()) * cell_count(footprint(*field, cells.grid, cells.box));
  }
  std::vector<std::shared_ptr<Resident>> boxes;
  if (stored.empty() || bytes > store.budget() / 3) return boxes;
  for (const Box& block : store.split(cells, fields)) {
    for (const FieldPtr& field : stored) {
      boxes.push_back(store.acquire(field, footprint(*field, cells.grid, block)));
      store.readers().read_ahead(boxes.back());
    }
  }
  return boxes;
}

std::vector<FieldPtr> inputs_of(const Request& request) { return fuse({&request}).program.inputs; }

Lookahead::Lookahead(BlockStore& store, std::vector<FieldPtr> fields, std::size_t parts,
                     std::function<Cells(std::size_t)> part)
    : store_(store), fields_(std::move(fields)), parts_(parts), part_(std::move(part)) {}

Lookahead::Lookahead(BlockStore& store, std::vector<FieldPtr> fields, const Grid& grid,
                     const std::vector<Box>& boxes)
    : Lookahead(store, std::move(fields), boxes.size(), [grid, &boxes](std::size_t n) {
        return Cells{grid, boxes[n], nullptr};
      }) {}

void Lookahead::reach(std::size_t number) {
  if (parts_ < 2) return;
  for (; !held_.empty() && held_.front().number < number; held_.pop_front()) leave(held_.front());
  for (std::size_t n = number + held_.size(); n < parts_; ++n) {
    if (n > number && n >= number + parts_under_way(held_.front().boxes, store_.budget())) break;
    held_.push_back({n, read_ahead(store_, part_(n), fields_)});
  }
}

void Lookahead::leave(const Held& part) {
  std::size_t bytes = 0;
  std::vector<const Resident*> own;
  for (const auto& box : part.boxes) {
    // Skip boxes that later parts need too, such as a mask that all time steps share.
    if (std::ranges::count(held_.back().boxes, box) > 0) continue;
    own.push_back(box.get());
    bytes += box->buffer->bytes();
  }
  passed_bytes_ += bytes;
  const bool all_fit = passed_bytes_ / (part.number + 1) * parts_ <= store_.budget();
  // Some parts are under way, and an eighth is left to what else is looked at.
  const std::size_t under_way = parts_under_way(part.boxes, store_.budget()) * bytes;
  if (all_fit || passed_bytes_ + under_way <= store_.budget() / 8 * 7) return;
  for (const Resident* box : own) store_.demote(*box);
}

}  // namespace sounder
