#include "app/program/program_menu.h"

#include <QDockWidget>
#include <QFileDialog>
#include <QMenuBar>
#include <QStatusBar>

#include "app/help/samples.h"
#include "app/program/program_panel.h"
#include "app/window/main_window.h"
#include "app/window/qt_paths.h"
#include "core/analysis/write_field.h"
#include "core/base/embedded.h"
#include "core/base/error.h"
#include "core/base/installation.h"
#include "core/base/staged_file.h"
#include "core/state/program.h"
#include "views/program/as_program.h"
#include "views/widget/figure_widget.h"
#include "views/widget/icons.h"

namespace sounder {

const std::vector<EmbeddedFile>& example_files();

namespace {

/// A program of resources/examples, whose first line is "// Title (sample file)".
struct Example {
  std::string title;
  /// The path of the sample that it was written for.
  std::string sample;
  std::string source;
};

std::vector<Example> examples() {
  const std::string folder = sample_folder();
  std::vector<Example> all;
  for (const EmbeddedFile& file : example_files()) {
    const std::string source = file.text;
    const std::size_t close = source.find(")\n");
    const std::size_t open = source.rfind(" (", close);
    all.push_back({source.substr(3, open - 3),
                   folder + "/" + source.substr(open + 2, close - open - 2), source});
  }
  return all;
}

class ProgramMenu final : public QMenu {
 public:
  explicit ProgramMenu(MainWindow& window)
      : QMenu("&Program", &window),
        window_(window),
        bench_(window.bench()),
        dock_(new QDockWidget("Program")),
        panel_(new ProgramPanel(bench_)) {
    dock_->setObjectName("Program");
    dock_->setWidget(panel_);
    window.addDockWidget(Qt::RightDockWidgetArea, dock_);
    dock_->hide();
    // The editor takes the workspace's program, since its old text would otherwise run instead.
    window.on_workspace_shown.emplace_back([this] {
      if (bench_.document().script || dock_->isVisible()) panel_->show_document_program();
    });

    addAction("&Edit Program", {"Ctrl+P"}, this, [this] { reveal(); });
    addAction(sounder::icon("play"), "&Run", {"F5"}, this, [this] {
      reveal();
      panel_->run();
    });
    QAction* show = addAction("Show &View as Program", {"Ctrl+U"}, this, [this] { show_view(); });
    connect(this, &QMenu::aboutToShow, show,
            [this, show] { show->setEnabled(plain_view() != nullptr); });
    connect(this, &QMenu::aboutToHide, show, [show] { show->setEnabled(true); });
    QMenu* list = addMenu("E&xamples");
    for (const Example& example : examples()) {
      list->addAction(QString::fromStdString(example.title), this,
                      [this, example] { try_out(example); });
    }
    addSeparator();
    addAction("&Open Program…", this, [this] { ask(QFileDialog::AcceptOpen, &ProgramMenu::read); });
    addAction("&Save Program As…", this,
              [this] { ask(QFileDialog::AcceptSave, &ProgramMenu::save); });
    addAction("&Clear Program", this, [this] { panel_->load(""); });
  }

 private:
  void reveal() {
    if (!dock_->isVisible()) {
      dock_->show();
      window_.resizeDocks({dock_}, {std::min(500, window_.width() / 3)}, Qt::Horizontal);
    }
    dock_->raise();
    panel_->setFocus();
  }

  /// The current view, if it can be shown as a program.
  const View* plain_view() const {
    const View* view = bench_.document().find_view(window_.views().current_view());
    return view != nullptr && has_program(view->state) ? view : nullptr;
  }

  /// Appends the current view, as a program, to the existing program, whose fields it may show.
  void show_view() {
    try {
      const View* view = plain_view();
      if (view == nullptr) throw UsageError("click a slice, an isosurface or a scatter plot first");
      const Figure* shown = window_.views().panel(view->id)->figure_widget()->figure();
      const std::string& before = program_of(bench_.document()).text;
      const std::string source =
          before + (before.empty() ? "" : "\n") + as_program(bench_.document(), view->state, shown);
      panel_->load(source);
      reveal();
    } catch (const UsageError& error) {
      bench_.report_error(error.what());
    }
  }

  /// Runs an example on the open data if it has a meaning there, and else opens its sample file.
  void try_out(const Example& example) {
    panel_->load(example.source);
    reveal();
    try {
      if (bench_.document().data) {
        check_program(example.source, *bench_.document().main_data());
        return;
      }
    } catch (const UsageError&) {
      window_.statusBar()->showMessage("Opening the sample that the example is for", 4000);
    }
    Source source{{example.sample}};
    for (const SampleFile& sample : samples()) {
      if (sample.path == example.sample) source = sample.source();
    }
    window_.opener().open(source);
  }

  void ask(QFileDialog::AcceptMode mode, void (ProgramMenu::*act)(const QString&)) {
    auto* dialog = new QFileDialog(
        &window_, mode == QFileDialog::AcceptOpen ? "Open Program" : "Save Program");
    dialog->setAcceptMode(mode);
    dialog->setNameFilters({"Programs (*.scout)", "All files (*)"});
    if (mode == QFileDialog::AcceptSave) dialog->setDefaultSuffix("scout");
    dialog->selectFile(file_);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QFileDialog::fileSelected, this, [this, act](const QString& file) {
      file_ = file;
      (this->*act)(file);
    });
    dialog->open();
  }

  void read(const QString& file) {
    try {
      panel_->load(read_program(from_qt_path(file)));
      reveal();
    } catch (const DataError& error) {
      bench_.report_error(error.what());
    }
  }

  void save(const QString& file) {
    try {
      check_not_input(from_qt_path(file), bench_.document());
      replace_file(from_qt_path(file), panel_->text());
      window_.statusBar()->showMessage("Saved " + file, 6000);
    } catch (const std::runtime_error& error) {
      bench_.report_error(error.what());
    }
  }

  MainWindow& window_;
  Workbench& bench_;
  QDockWidget* dock_;
  ProgramPanel* panel_;
  QString file_;
};

}  // namespace

void add_program_menu(MainWindow& window) { window.menuBar()->addMenu(new ProgramMenu(window)); }

}  // namespace sounder
