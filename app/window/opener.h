#pragma once

#include <QThreadPool>

#include <stop_token>

#include "views/widget/workbench.h"

class QMenu;
class QWidget;

namespace sounder {

/// Opens data sets off the GUI thread. The document changes only when one has opened whole.
class Opener final : public QObject {
 public:
  explicit Opener(Workbench& bench) : bench_(bench) {}
  ~Opener() override { abandon(); }

  using Then = std::function<void()>;

  /// A data set or a workspace. It takes the place of an open that is under way.
  void open(Source source);
  /// Opens the files, and gives them to `prepare` on the same thread. What that returns is called
  /// on the GUI thread; what it throws is reported.
  void load(Source source, std::function<Then(DatasetPtr)> prepare);
  void ask_for_files(QWidget* parent);
  void cancel();
  /// The share done, while an open is under way.
  std::optional<double> progress() const;

  void list_recent(QMenu& menu);

  /// Called when an open starts, and when it ends in any way.
  Then started_or_ended;
  /// Called after a data set has opened.
  Then opened;
  /// Calls `then` if the user agrees to what `next` would lose of the document.
  std::function<void(const Document& next, Then then)> guard;
  std::function<void(const std::string& path)> open_workspace;

 private:
  struct Attempt {
    std::stop_source stop;
    std::atomic<double> progress{0};
  };

  void adopt(const Source& source, const DatasetPtr& data);
  void abandon();

  Workbench& bench_;
  std::shared_ptr<Attempt> attempt_;
  QThreadPool workers_;
};

}  // namespace sounder
