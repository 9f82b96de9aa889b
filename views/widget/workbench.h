#pragma once

#include <QObject>
#include <QPointer>
#include <QTimer>

#include <atomic>

#include "core/compute/engine.h"
#include "core/compute/picture.h"
#include "core/state/store.h"
#include "views/draw/theme.h"
#include "views/stage/sharing.h"
#include "views/widget/frame_clock.h"
#include "views/widget/topics.h"

namespace sounder {

class Surfaces;

/// How the user is working, which is no part of the document.
struct Preferences {
  /// What a drag draws; nothing if it pans.
  std::optional<Brush::Shape> brush = Brush::Shape::lasso;
  Combine combine = Combine::replace;
  /// A drag in the spectra view masks bands, rather than showing them in the slice.
  bool masking = false;
  /// Clicks on a map lay out the track of a new section.
  bool tracing = false;
  bool diagnostics = false;
  Theme theme = Theme::light();
};

/// What the widgets of one window share. GUI thread.
class Workbench : public QObject {
 public:
  /// Sets `options.wake`.
  Workbench(Engine::Options options, GlInterop sharers);
  ~Workbench() override;

  const Document& document() const { return store_.document(); }
  /// One copy of the document, which all the jobs of a frame share.
  const std::shared_ptr<const Document>& snapshot();
  Store& store() { return store_; }
  /// Whether a brush is being dragged.
  bool brushing() const { return brushing_; }
  Engine& engine() { return engine_; }
  const GlInterop& sharers() const { return sharers_; }
  Surfaces& surfaces() { return *surfaces_; }

  /// Reports an error rather than throwing it. Returns whether the command was applied.
  bool apply(const Command& command);

  const Preferences& preferences() const { return preferences_; }
  void prefer(const std::function<void(Preferences&)>& change);

  /// Calls `changed` now, and after changes of those topics for as long as `owner` lives: at once,
  /// but in a drag only once a frame. The jobs that observers submit start together.
  void observe(QObject* owner, Topics topics, std::function<void()> changed);
  /// For a control, which depends on the settings and the indices.
  void observe(QObject* owner, std::function<void()> changed);

  /// The indices of the cell under the pointer, if any. They are no part of the document.
  const std::map<std::string, Index>& pointer() const { return pointer_; }
  void point_at(std::map<std::string, Index> cell);

  /// Calls `take_input` when the next frame begins. It replaces the owner's earlier pending call.
  void before_frame(QObject* owner, std::function<void()> take_input);
  /// Has the views drawn whose appearance has changed.
  void request_frame() { clock_.request(); }
  /// The same, for a view that has a new figure.
  void figure_arrived();
  /// For labels and tables, which are slow to paint. Calls `show` now; but in a drag it calls only
  /// the latest `show` of each owner, ten times a second.
  void throttle(QObject* owner, std::function<void()> show);

  /// Nothing is being computed or waits to be drawn.
  bool frame_done() const { return engine_.idle() && clock_.idle(); }
  /// The frame is done, and `throttle` holds nothing back.
  bool idle() const { return frame_done() && throttled_.empty(); }

  // Set by the window.
  std::function<void(const std::string&)> report_error;
  std::function<void(int view)> export_view;

 private:
  struct Call {
    QPointer<QObject> owner;
    std::function<void()> act;
    Topics topics;
  };

  static void call_and_clear(std::vector<Call>& calls);
  void document_changed();
  /// The topics of the changes that observers haven't been told of yet.
  Topics unreported_topics() const;
  /// Calls the observers of the changed topics. Returns whether any topic but `figures` changed.
  bool notify();
  bool begin_frame();
  /// On the engine's thread.
  void wake(bool more);

  FrameClock clock_;
  /// Jobs that started together have all ended since the last frame began.
  std::atomic<bool> jobs_ended_ = false;
  Store store_;
  Engine engine_;
  GlInterop sharers_;
  std::unique_ptr<Surfaces> surfaces_;
  Preferences preferences_;
  /// The files that the preferences were last used on.
  std::vector<std::string> paths_;
  std::map<std::string, Index> pointer_;

  std::vector<Call> observers_;
  /// Null until `snapshot` is called for the current document.
  std::shared_ptr<const Document> snapshot_;
  /// What observers last heard of, and whether that was a preview.
  std::shared_ptr<const Document> told_ = std::make_shared<Document>();
  bool told_preview_ = false;
  /// The topics that changed outside the document since observers were last told.
  Topics pending_;
  bool brushing_ = false;

  std::vector<Call> inputs_;
  std::vector<Call> throttled_;
  QTimer throttle_;
};

}  // namespace sounder
