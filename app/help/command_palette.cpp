#include <fmt/core.h>

#include <QApplication>
#include <QBoxLayout>
#include <QFrame>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QTreeWidget>

#include "app/commands/named_commands.h"
#include "app/help/command_list.h"
#include "app/window/main_window.h"
#include "app/window/menu_maker.h"

namespace sounder {
namespace {

/// How well the words match a menu entry; lower is better. A match in the entry's text beats one in
/// its menus' titles. Nothing if a word is absent.
std::optional<int> rank_of(const QStringList& path, const QStringList& words) {
  int rank = 0;
  for (const QString& word : words) {
    if (!path.join(' ').contains(word, Qt::CaseInsensitive)) return std::nullopt;
    if (!(" " + path.back()).contains(" " + word, Qt::CaseInsensitive)) rank += 2;
  }
  return rank +
         (words.isEmpty() || path.back().startsWith(words.front(), Qt::CaseInsensitive) ? 0 : 1);
}

/// Whether the line is a named command with its brackets, rather than words to search for.
bool is_typed_command(const std::string& line) {
  return line.find('(') != std::string::npos && find_command(line) != nullptr;
}

class Palette final : public QFrame {
 public:
  explicit Palette(MainWindow& window)
      : QFrame(&window, Qt::Popup), bench_(window.bench()), entries_(menu_entries(window)) {
    setObjectName("palette");
    setFrameShape(QFrame::StyledPanel);
    setAttribute(Qt::WA_DeleteOnClose);
    line_->setObjectName("command");
    line_->setPlaceholderText("Type a command");
    line_->installEventFilter(this);
    list_->setColumnCount(3);
    list_->setHeaderHidden(true);
    list_->setRootIsDecorated(false);
    list_->setFocusPolicy(Qt::NoFocus);
    list_->header()->setStretchLastSection(false);
    list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 6, 6);
    layout->addWidget(line_);
    layout->addWidget(list_);
    connect(line_, &QLineEdit::textChanged, this, [this] { list(); });
    connect(line_, &QLineEdit::returnPressed, this, [this] {
      const std::string line = line_->text().toStdString();
      if (!is_typed_command(line)) return run(list_->currentItem());
      close();
      do_command(bench_, line);
    });
    connect(list_, &QTreeWidget::itemClicked, this,
            [this](const QTreeWidgetItem* item) { run(item); });
    list();
    resize(QSize(680, 400).boundedTo(window.size()));
    move(window.mapToGlobal(QPoint((window.width() - width()) / 2, 64)));
    line_->setFocus();
  }

 private:
  void list() {
    const QStringList words = line_->text().split(' ', Qt::SkipEmptyParts);
    // Entries that don't apply now come last, greyed, so that they can still be found.
    std::multimap<std::pair<bool, int>, int> found;
    for (int i = 0; i < std::ssize(entries_); ++i) {
      const auto rank = entries_[i].action ? rank_of(entries_[i].path, words) : std::nullopt;
      if (rank) found.emplace(std::pair(!entries_[i].action->isEnabled(), *rank), i);
    }
    list_->clear();
    if (const std::string line = line_->text().toStdString(); is_typed_command(line)) {
      const NamedCommand& own = *find_command(line);
      const std::string usage = fmt::format("{}({}): {}", own.name, own.parameters, own.help);
      (new QTreeWidgetItem(list_, {QString::fromStdString(usage)}))->setDisabled(true);
    }
    for (const auto& [order, index] : found) {
      const auto& [path, action] = entries_[index];
      auto* item =
          new QTreeWidgetItem(list_, {path.back(), path.first(path.size() - 1).join(" > ") + "  ",
                                      action->shortcut().toString(QKeySequence::NativeText)});
      item->setData(0, Qt::UserRole, index);
      item->setDisabled(order.first);
      if (!order.first) item->setForeground(1, palette().placeholderText());
      if (!order.first && list_->currentItem() == nullptr) list_->setCurrentItem(item);
    }
  }

  void run(const QTreeWidgetItem* item) {
    if (item == nullptr || item->isDisabled()) return;
    QAction* action = entries_.at(item->data(0, Qt::UserRole).toInt()).action;
    close();
    if (action != nullptr) action->trigger();
  }

  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() != QEvent::KeyPress) return false;
    const int key = static_cast<QKeyEvent*>(event)->key();
    if (key != Qt::Key_Up && key != Qt::Key_Down && key != Qt::Key_PageUp &&
        key != Qt::Key_PageDown)
      return false;
    QApplication::sendEvent(list_, event);
    return true;
  }

  Workbench& bench_;
  std::vector<MenuEntry> entries_;
  QLineEdit* line_ = new QLineEdit;
  QTreeWidget* list_ = new QTreeWidget;
};

}  // namespace

void show_command_palette(MainWindow& window) { (new Palette(window))->show(); }

}  // namespace sounder
