#include "core/state/store.h"

#include <utility>

namespace sounder {
namespace {

constexpr std::size_t kLongestHistory = 500;

}  // namespace

void Store::apply(const Command& command) {
  Document next = document_;
  command.apply(next);
  if (next == document_) return;
  if (!command.label.empty()) {
    commit();
    // Going back to an empty window would help nobody.
    if (document_.data) remember({command.label, document_});
  }
  show(std::move(next));
}

void Store::preview(const Command& command) {
  Document base = before_preview_ ? in_place(before_preview_->document) : document_;
  Document next = base;
  command.apply(next);
  before_preview_ = {command.label, std::move(base)};
  show(std::move(next));
}

void Store::commit() {
  if (!before_preview_) return;
  Entry before = *std::exchange(before_preview_, std::nullopt);
  if (in_place(before.document) != document_) remember(std::move(before));
  if (changed_) changed_();
}

void Store::abandon() {
  if (before_preview_) show(in_place(std::exchange(before_preview_, std::nullopt)->document));
}

void Store::tentatively(const std::function<void()>& act) {
  commit();
  revocable_.reset();
  Revocable before{document_, future_};
  const std::size_t first = steps_;
  act();
  before.steps = steps_ - first;
  revocable_ = std::move(before);
}

void Store::take_back() {
  if (!revocable_ || previewing()) return;
  Revocable before = *std::exchange(revocable_, std::nullopt);
  past_.resize(past_.size() - before.steps);
  future_ = std::move(before.future);
  show(std::move(before.document));
}

void Store::remember(Entry entry) {
  ++steps_;
  revocable_.reset();
  past_.push_back(std::move(entry));
  if (past_.size() > kLongestHistory) past_.pop_front();
  future_.clear();
}

void Store::travel(std::deque<Entry>& from, std::deque<Entry>& to) {
  commit();
  if (from.empty()) return;
  Entry entry = std::move(from.back());
  from.pop_back();
  revocable_.reset();
  to.push_back({entry.label, document_});
  show(in_place(std::move(entry.document)), true);
}

Document Store::in_place(Document document) const {
  if (document.main_data() == document_.main_data()) document.navigation = document_.navigation;
  return document;
}

void Store::show(Document document, bool came_from_history) {
  retraced_ = came_from_history;
  document_ = std::move(document);
  if (changed_) changed_();
}

}  // namespace sounder
