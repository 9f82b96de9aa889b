#include <malloc.h>
#include <unistd.h>

#include <QAbstractButton>
#include <QAbstractSlider>
#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QFileDialog>
#include <QMouseEvent>
#include <QPlainTextEdit>
#include <QSpinBox>

#include <fstream>
#include <iostream>
#include <random>
#include <span>

#include "app/backends.h"
#include "app/help/command_list.h"
#include "app/help/samples.h"
#include "core/state/commands.h"
#include "core/workspace/restore.h"
#include "tests/gui/window_test.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::weak]] std::size_t __sanitizer_get_current_allocated_bytes();

namespace sounder::test {
namespace {

int from_environment(const char* name, int otherwise) {
  return qEnvironmentVariableIsSet(name) ? qEnvironmentVariableIntValue(name) : otherwise;
}

long resident_megabytes() {
  long all = 0;
  long resident = 0;
  std::ifstream("/proc/self/statm") >> all >> resident;
  return resident * sysconf(_SC_PAGESIZE) / 1'000'000;
}

/// What is allocated and not yet freed. Resident memory also holds what ASan keeps in quarantine.
double heap_megabytes() {
  const std::size_t bytes = __sanitizer_get_current_allocated_bytes != nullptr
                                ? __sanitizer_get_current_allocated_bytes()
                                : mallinfo2().uordblks + mallinfo2().hblkhd;
  return static_cast<double>(bytes) / 1e6;
}

/// Does at random what a user can. Each action gives its name.
class Monkey {
 public:
  /// It opens `files` as well as the samples.
  Monkey(Driver& ui, unsigned seed, std::vector<std::string> files)
      : ui_(ui), random_(seed), files_(std::move(files)) {
    for (const SampleFile& sample : samples()) files_.push_back(sample.path);
  }

  QString act() {
    if (QDialog* dialog = open_dialog()) return answer(*dialog);
    const unsigned kind = ui_.document().data ? below(100) : 0;
    if (kind < 3) return open();
    if (kind < 40) return command();
    if (kind < 66) return control(ui_.window());
    if (kind < 68) return close_busy_view();
    if (kind < 86) return gesture();
    if (kind < 91) return edit_program();
    if (kind < 97) {
      ui_.window().bench().store().undo();
      return "undo";
    }
    ui_.window().bench().engine().cancel_all();
    return "stop";
  }

  /// Now and then it doesn't wait, so that the next action meets running jobs.
  void pause() {
    below(3) == 0 ? QCoreApplication::processEvents() : ui_.settle();
    for (QWidget* widget : QApplication::topLevelWidgets()) {
      if (widget->isVisible() &&
          (qobject_cast<QFileDialog*>(widget) != nullptr || widget->windowType() == Qt::Popup))
        widget->close();
    }
  }

 private:
  unsigned below(std::size_t count) { return random_() % count; }

  static QDialog* open_dialog() {
    if (auto* modal = qobject_cast<QDialog*>(QApplication::activeModalWidget())) return modal;
    for (QWidget* widget : QApplication::topLevelWidgets()) {
      auto* dialog = qobject_cast<QDialog*>(widget);
      if (dialog != nullptr && dialog->isVisible()) return dialog;
    }
    return nullptr;
  }

  QString answer(QDialog& dialog) {
    const unsigned kind = below(4);
    if (kind < 2) return control(dialog);
    if (kind == 3) {
      dialog.close();
      return "close dialog";
    }
    QKeyEvent enter(QEvent::KeyPress, Qt::Key_Return, {});
    QCoreApplication::sendEvent(&dialog, &enter);
    return "accept dialog";
  }

  QString close_busy_view() {
    const QString before = gesture();
    const std::vector<View>& views = ui_.document().views;
    if (!views.empty())
      ui_.window().bench().apply(commands::remove_view(views[below(views.size())].id));
    return before + " and close a view";
  }

  QString open() {
    const std::string& path = files_[below(files_.size())];
    ui_.open(path);
    return "open " + QString::fromStdString(path);
  }

  QString command() {
    constexpr std::size_t kMostViews = 7;
    std::vector<MenuEntry> entries = menu_entries(ui_.window());
    const bool crowded = ui_.document().views.size() > kMostViews;
    std::erase_if(entries, [&](const MenuEntry& entry) {
      return !entry.action->isEnabled() || entry.path.front() == "File" ||
             entry.path.front() == "Help" || (crowded && entry.path.back() != "Close View");
    });
    const MenuEntry& entry = entries[below(entries.size())];
    entry.action->trigger();
    return entry.path.join(" > ");
  }

  /// Those in a view's pop-up count as shown.
  QString control(const QWidget& within) {
    QList<QWidget*> all = within.findChildren<QWidget*>();
    all.removeIf([&](const QWidget* own) {
      const bool offered = own->isVisible() || (own->window()->windowType() == Qt::Popup &&
                                                own->isVisibleTo(own->window()));
      const auto* button = qobject_cast<const QAbstractButton*>(own);
      return !offered || !own->isEnabled() || own->objectName().startsWith("play") ||
             !(own->inherits("QComboBox") || own->inherits("QSpinBox") ||
               own->inherits("QSlider") || (button != nullptr && button->isCheckable()));
    });
    if (all.empty()) return "no control";
    QWidget* own = all[below(all.size())];
    QString name = "control " + own->objectName();
    if (auto* box = qobject_cast<QComboBox*>(own); box != nullptr && box->count() > 0) {
      box->setCurrentIndex(static_cast<int>(below(box->count())));
      box->activated(box->currentIndex());
    } else if (auto* spin = qobject_cast<QSpinBox*>(own)) {
      spin->stepBy(static_cast<int>(below(9)) - 4);
    } else if (auto* slider = qobject_cast<QAbstractSlider*>(own)) {
      slider->setValue(slider->minimum() +
                       static_cast<int>(below(slider->maximum() - slider->minimum() + 1)));
    } else if (auto* button = qobject_cast<QAbstractButton*>(own)) {
      button->click();
    }
    return name;
  }

  /// Adds a statement, or takes a few characters out, and runs what is left.
  QString edit_program() {
    const std::array statements{"param float k = 2 [0, 5];\n", "field a = %1 * 2 + 1;\n",
                                "field b = %1 - mean(%1);\n", "field c = gaussian(%1, 1);\n",
                                "select high = %1 > mean(%1);\n"};
    const std::vector<FieldPtr>& variables = ui_.document().data->variables;
    auto& editor = ui_.find<QPlainTextEdit>("program");
    QString text = editor.toPlainText();
    if (below(3) == 0) {
      text.remove(below(text.size() + 1), below(30));
    } else {
      text = (below(2) == 0 ? text : "") +
             QString(statements.at(below(statements.size())))
                 .replace("%1", QString::fromStdString(variables[below(variables.size())]->name()));
    }
    editor.setPlainText(text);
    for (const MenuEntry& entry : menu_entries(ui_.window())) {
      if (entry.path == QStringList{"Program", "Run"}) entry.action->trigger();
    }
    return "program " + text.simplified().right(60);
  }

  QString gesture() {
    const std::vector<View>& views = ui_.document().views;
    if (views.empty()) return open();
    FigureWidget& view =
        *ui_.window().views().panel(views[below(views.size())].id)->figure_widget();
    const auto anywhere = [&] { return QPointF(below(view.width()), below(view.height())); };
    const auto send = [&](QEvent::Type type, QPointF at, Qt::MouseButton button,
                          Qt::MouseButtons held) {
      QMouseEvent event(type, at, view.mapToGlobal(at), button, held,
                        below(4) == 0 ? Qt::ShiftModifier : Qt::NoModifier);
      QCoreApplication::sendEvent(&view, &event);
    };
    if (below(4) == 0) {
      const QPointF at = anywhere();
      QWheelEvent event(at, view.mapToGlobal(at), {}, {0, 120 * (static_cast<int>(below(9)) - 3)},
                        {}, {}, Qt::NoScrollPhase, false);
      QCoreApplication::sendEvent(&view, &event);
      return "wheel";
    }
    const Qt::MouseButton button = below(5) == 0 ? Qt::RightButton : Qt::LeftButton;
    send(QEvent::MouseButtonPress, anywhere(), button, button);
    for (unsigned moves = below(6); moves > 0; --moves)
      send(QEvent::MouseMove, anywhere(), Qt::NoButton, button);
    send(QEvent::MouseButtonRelease, anywhere(), button, Qt::NoButton);
    return "drag";
  }

  Driver& ui_;
  std::mt19937 random_;
  std::vector<std::string> files_;
};

TEST_F(WindowTest, WhateverAMonkeyDoesCanBeSavedAndOpened) {
  constexpr unsigned kHangSeconds = 280;
  // So that the caches are soon full, and what grows after that is a leak.
  constexpr std::size_t kMemoryLimit = 96 << 20;
  ui.reset();
  ui = std::make_unique<Driver>(engine_options("auto", kMemoryLimit));
  write_file(folder / "casts.csv",
             "lon,lat,depth,temp\n-30,45,10,16\n-30,45,300,13\n-20,52,10,13\n");
  Monkey monkey(*ui, from_environment("SOUNDER_MONKEY_SEED", 1),
                {write_sphere(true), folder / "casts.csv",
                 "/usr/share/eccodes/samples/reduced_gg_pl_32_grib2.tmpl"});
  const int steps = from_environment("SOUNDER_MONKEY_STEPS", 80);
  std::vector<double> heap;
  for (int step = 0; step < steps && !HasFailure(); ++step) {
    alarm(kHangSeconds);
    heap.push_back(heap_megabytes());
    // At once, since a crash or a hang would leave no trace.
    std::cout << step << " (" << resident_megabytes() << " MB resident, "
              << std::lround(heap.back()) << " allocated): " << std::flush;
    std::cout << monkey.act().toStdString() << '\n' << std::flush;
    monkey.pause();
    const Workspace saved = workspace_of(ui->document());
    const Workspace read = parse_workspace(format_workspace(saved));
    std::vector<std::string> notices;
    EXPECT_EQ(format_workspace(workspace_of(restore(read, ui->document().inputs, notices))),
              format_workspace(saved));
    EXPECT_TRUE(read == saved);
  }
  alarm(0);
  // A shorter run ends before the caches and the history are full.
  if (heap.size() < 5000) return;
  const auto least_in_quarter = [&](std::size_t n) {
    return std::ranges::min(std::span(heap).subspan(n * (heap.size() / 4), heap.size() / 4));
  };
  EXPECT_LT(least_in_quarter(3), least_in_quarter(1) + 32) << "megabytes are allocated";
}

}  // namespace
}  // namespace sounder::test
