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

namespace {

void make_absolute(std::vector<Input>& inputs) {
  for (Input& input : inputs) {
    for (std::string& path : input.source.paths) {
      if (input.source.launcher.empty() && !path.empty()) path = std::filesystem::absolute(path);
    }
  }
}

}  // namespace

void Opener::open_inputs(std::vector<Input> inputs) {
  const std::vector<std::string> paths = paths_of(inputs);
  if (std::ranges::any_of(paths, is_workspace_path)) {
    if (paths.size() == 1) return open_workspace(paths.front());
    return bench_.report_error(
        "Open a workspace by itself. File > Use on Other Data then puts it on other files.");
  }
  make_absolute(inputs);
  load(std::move(inputs),
       [this](const std::vector<Input>& own) -> Then { return [this, own] { adopt(own); }; });
}

void Opener::change_inputs(std::vector<Input> inputs,
                           std::function<Command(std::vector<Input>)> make) {
  make_absolute(inputs);
  const std::size_t fresh = std::ranges::find(inputs, nullptr, &Input::opened) - inputs.begin();
  load(std::move(inputs),
       [this, fresh, make = std::move(make),
        before = bench_.document().inputs](const std::vector<Input>& own) -> Then {
         return [=, this] {
           // An undo may have changed the inputs while the files were opening.
           if (bench_.document().inputs != before) return;
           if (bench_.apply(make(own)) && fresh < own.size()) added(fresh);
         };
       });
}

void Opener::adopt(const std::vector<Input>& inputs) {
  const Command command = commands::open(inputs);
  Document next = bench_.document();
  command.apply(next);
  guard(next, [this, command, source = inputs[0].source] {
    if (!bench_.apply(command)) return;
    remember(source);
    opened();
  });
}

void Opener::load(std::vector<Input> inputs,
                  std::function<Then(const std::vector<Input>&)> prepare) {
  abandon();
  attempt_ = std::make_shared<Attempt>();
  started_or_ended();
  workers_.start(
      [this, inputs = std::move(inputs), prepare = std::move(prepare), attempt = attempt_] {
        Then then;
        try {
          // The files open without the user's bad bands. The document masks those, so that a click
          // can unmask one without opening the files again.
          std::vector<Input> own = inputs;
          for (Input& input : own) input.source.bad_bands.clear();
          own = open_anywhere(own, attempt->stop.get_token(),
                              [&](double share) { attempt->progress = share; });
          for (std::size_t n = 0; n < own.size(); ++n) own[n].source = inputs[n].source;
          then = prepare(own);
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

QString Opener::recent_folder() const {
  const std::vector<Source> recent = recent_sources();
  return recent.empty() ? QString() : QFileInfo(to_qt_path(recent[0].paths[0])).path();
}

void Opener::ask_for_files(QWidget* parent) {
  ask_for_source(parent, "Open", recent_folder(), true,
                 [this](Source source) { open(std::move(source)); });
}

void Opener::ask_for_store(QWidget* parent) {
  ask_for_folder(parent, "Open a Zarr Store or a Satellite Product", recent_folder(),
                 [this](Source source) { open(std::move(source)); });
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
