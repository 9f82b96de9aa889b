#pragma once

#include <QObject>
#include <QPointer>
#include <QTimer>

#include "core/compute/engine.h"
#include "core/compute/picture.h"
#include "core/state/store.h"
#include "views/draw/theme.h"
#include "views/stage/sharing.h"

namespace sounder {

/// How the user is working, which is no part of the document.
struct Preferences {
  /// What a drag draws; nothing if it pans.
  std::optional<Brush::Shape> brush = Brush::Shape::lasso;
  Combine combine = Combine::replace;
  /// A drag in the spectra masks bands, and doesn't show them.
  bool masking = false;
  bool diagnostics = false;
  Theme theme = Theme::light();
};

/// What the widgets of one window share. GUI thread.
class Workbench : public QObject {
 public:
  /// Sets `options.wake`.
  Workbench(Engine::Options options, Sharers sharers);

  const Document& document() const { return store_.document(); }
  Store& store() { return store_; }
  Engine& engine() { return engine_; }
  const Sharers& sharers() const { return sharers_; }

  /// Reports an error rather than throwing it. Whether the command was applied.
  bool apply(const Command& command);

  const Preferences& preferences() const { return preferences_; }
  void prefer(const std::function<void(Preferences&)>& change);

  /// Calls `changed` now, and after every change of the document or the preferences for as long
  /// as `owner` lives. The jobs that observers submit start together.
  void observe(QObject* owner, std::function<void()> changed);

  /// The indices of the cell under the pointer, if any. They change too often for the document,
  /// every change of which has all views drawn again.
  const std::map<std::string, Index>& pointer() const { return pointer_; }
  void point_at(std::map<std::string, Index> cell);
  void follow_pointer(QObject* owner, std::function<void()> moved);

  // Set by the window.
  std::function<void(const std::string&)> report_error;
  std::function<void(int view)> export_view;

 private:
  using Observers = std::vector<std::pair<QPointer<QObject>, std::function<void()>>>;

  void document_changed();
  void notify(Observers& observers);
  /// Takes the engine's results. Those of one change wait a little for each other, since the whole
  /// window is composed anew for each that comes alone.
  void collect(bool more);

  QTimer gathering_;
  Store store_;
  Engine engine_;
  Sharers sharers_;
  Preferences preferences_;
  /// The files that the preferences were last used on.
  std::vector<std::string> paths_;
  Observers observers_;
  std::map<std::string, Index> pointer_;
  Observers followers_;
};

}  // namespace sounder
