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

  /// Opens a data set or a workspace, and abandons any opening that is under way.
  void open(Source source) { open_inputs({{.source = std::move(source)}}); }
  void open_inputs(std::vector<Input> inputs);
  /// Opens those of `inputs` that aren't open, and applies the command that `make` gives for them.
  void change_inputs(std::vector<Input> inputs, std::function<Command(std::vector<Input>)> make);
  /// Opens the files on a worker thread, and gives them to `prepare` there. The function that
  /// `prepare` returns is called on the GUI thread, and anything that it throws is reported.
  void load(std::vector<Input> inputs, std::function<Then(const std::vector<Input>&)> prepare);
  void ask_for_files(QWidget* parent);
  void ask_for_store(QWidget* parent);
  void cancel();
  /// The share done, while an open is under way.
  std::optional<double> progress() const;

  void list_recent(QMenu& menu);

  /// Called when an open starts, and when it ends in any way.
  Then started_or_ended;
  /// Called after a data set has opened.
  Then opened;
  /// Called after an input has been added or replaced, with its index among the inputs.
  std::function<void(std::size_t)> added;
  /// Calls `then`, after asking the user if replacing the document by `next` would lose any work.
  std::function<void(const Document& next, Then then)> guard;
  std::function<void(const std::string& path)> open_workspace;

 private:
  QString recent_folder() const;
  struct Attempt {
    std::stop_source stop;
    std::atomic<double> progress{0};
  };

  void adopt(const std::vector<Input>& inputs);
  void abandon();

  Workbench& bench_;
  std::shared_ptr<Attempt> attempt_;
  QThreadPool workers_;
};

}  // namespace sounder
