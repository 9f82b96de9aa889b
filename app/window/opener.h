#pragma once

#include <QThreadPool>

#include <stop_token>

#include "views/widget/workbench.h"

class QMenu;
class QWidget;

namespace sounder {

/// Opens data sets off the GUI thread, and keeps the list of recent ones. The document changes
/// only when one has opened whole.
class Opener final : public QObject {
 public:
  explicit Opener(Workbench& bench) : bench_(bench) {}
  ~Opener() override { cancel(); }

  /// Takes the place of an open that is under way.
  void open(Source source);
  void ask_for_files(QWidget* parent);
  void cancel();
  /// The share done, while an open is under way.
  std::optional<double> progress() const;

  void list_recent(QMenu& menu);

  /// Called after a data set has opened.
  std::function<void()> opened;

 private:
  struct Attempt {
    std::stop_source stop;
    std::atomic<double> progress{0};
  };

  Workbench& bench_;
  std::shared_ptr<Attempt> attempt_;
  QThreadPool workers_;
};

/// "run.nc", or "run_001.nc and 11 more".
QString name_of(const Source& source);

}  // namespace sounder
