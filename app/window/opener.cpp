#include "app/window/opener.h"

#include <QFileInfo>
#include <QMenu>

#include <filesystem>

#include "app/cluster/open_anywhere.h"
#include "app/window/qt_paths.h"
#include "app/window/recent.h"
#include "app/window/source_dialog.h"
#include "core/state/commands.h"
#include "core/workspace/workspace_file.h"

namespace sounder {

void Opener::open(Source source) {
  if (std::ranges::any_of(source.paths, is_workspace_path)) {
    if (source.paths.size() == 1) return open_workspace(source.paths.front());
    return bench_.report_error(
        "Open a workspace by itself. File > Use on Other Data then puts it on other files.");
  }
  for (std::string& path : source.paths) {
    if (source.launcher.empty() && !path.empty()) path = std::filesystem::absolute(path);
  }
  load(source, [this, source](const DatasetPtr& data) -> Then {
    return [this, source, data] { adopt(source, data); };
  });
}

void Opener::adopt(const Source& source, const DatasetPtr& data) {
  const Command command = commands::open(source, data);
  Document next = bench_.document();
  command.apply(next);
  guard(next, [this, command, source] {
    if (!bench_.apply(command)) return;
    remember(source);
    opened();
  });
}

void Opener::load(Source source, std::function<Then(DatasetPtr)> prepare) {
  abandon();
  attempt_ = std::make_shared<Attempt>();
  started_or_ended();
  // The document masks the user's bad bands itself, so that a click can mend one.
  source.bad_bands.clear();
  workers_.start(
      [this, source = std::move(source), prepare = std::move(prepare), attempt = attempt_] {
        Then then;
        try {
          then = prepare(open_anywhere(source, attempt->stop.get_token(),
                                       [&](double share) { attempt->progress = share; }));
        } catch (const std::exception&) {
          then = [error = std::current_exception()] { std::rethrow_exception(error); };
        }
        QMetaObject::invokeMethod(this, [this, attempt, then] {
          if (attempt != attempt_) return;
          attempt_.reset();
          try {
            then();
          } catch (const std::exception&) {
            bench_.report_error(describe(std::current_exception()));
          }
          started_or_ended();
        });
      });
}

void Opener::ask_for_files(QWidget* parent) {
  const std::vector<Source> recent = recent_sources();
  ask_for_source(parent, "Open",
                 recent.empty() ? QString() : QFileInfo(to_qt_path(recent[0].paths[0])).path(),
                 true, [this](Source source) { open(std::move(source)); });
}

void Opener::cancel() {
  abandon();
  started_or_ended();
}

void Opener::abandon() {
  if (attempt_) std::exchange(attempt_, nullptr)->stop.request_stop();
}

std::optional<double> Opener::progress() const {
  return attempt_ ? std::optional(attempt_->progress.load()) : std::nullopt;
}

void Opener::list_recent(QMenu& menu) {
  menu.clear();
  for (const Source& source : recent_sources()) {
    QAction* action =
        menu.addAction(name_of(source).replace("&", "&&"), this, [this, source] { open(source); });
    action->setStatusTip(to_qt_path(source.paths.front()));
  }
  if (menu.isEmpty()) menu.addAction("No recent files")->setEnabled(false);
}

}  // namespace sounder
