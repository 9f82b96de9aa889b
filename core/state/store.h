#pragma once

#include <deque>

#include "core/state/document.h"

namespace sounder {

/// A change to the document.
struct Command {
  /// For the Undo menu. Empty for navigation, which isn't undone.
  std::string label;
  /// If it throws, the document stays as it was.
  std::function<void(Document&)> apply;
};

/// The only writer of the document. One thread.
class Store {
 public:
  /// `changed` is called after every change.
  explicit Store(std::function<void()> changed = {}) : changed_(std::move(changed)) {}

  const Document& document() const { return document_; }

  void apply(const Command& command);

  /// Shows the command's effect in place of the previous preview's, as a drag does.
  void preview(const Command& command);
  /// Makes the last preview one step of the history.
  void commit();
  /// Takes the last preview back.
  void abandon();
  bool previewing() const { return before_preview_.has_value(); }

  /// Runs `act`, whose commands `take_back` can revoke until the history next changes.
  void tentatively(const std::function<void()>& act);
  /// Revokes the commands of the last `tentatively`. The navigation and the redo history are
  /// restored too.
  void take_back();

  /// The label of the step that `undo` or `redo` would take, or "".
  std::string undo_label() const { return past_.empty() ? "" : past_.back().label; }
  std::string redo_label() const { return future_.empty() ? "" : future_.back().label; }
  void undo() { travel(past_, future_); }
  void redo() { travel(future_, past_); }
  /// Whether the document is as undo or redo left it.
  bool came_from_history() const { return retraced_; }

 private:
  struct Entry {
    std::string label;
    Document document;
  };

  struct Revocable {
    Document document;
    std::deque<Entry> future;
    std::size_t steps = 0;
  };

  void remember(Entry entry);
  void travel(std::deque<Entry>& from, std::deque<Entry>& to);
  /// Keeps the navigation, unless `document` is of another data set.
  Document in_place(Document document) const;
  void show(Document document, bool came_from_history = false);

  std::function<void()> changed_;
  Document document_;
  std::optional<Entry> before_preview_;
  std::deque<Entry> past_;
  std::deque<Entry> future_;
  /// How many steps have ever been remembered.
  std::size_t steps_ = 0;
  std::optional<Revocable> revocable_;
  bool retraced_ = false;
};

}  // namespace sounder
