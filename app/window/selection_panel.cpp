#include <QColorDialog>
#include <QHeaderView>
#include <QLineEdit>
#include <QToolButton>
#include <QTreeWidget>
#include <QVBoxLayout>

#include "app/window/panels.h"
#include "core/data/color_maps.h"
#include "core/state/commands.h"
#include "core/workspace/rename.h"
#include "views/widget/icons.h"
#include "views/widget/name_completion.h"
#include "views/widget/problem_note.h"

namespace sounder {
namespace {

class SelectionPanel final : public QWidget {
 public:
  explicit SelectionPanel(Workbench& bench)
      : bench_(bench), list_(new QTreeWidget), expression_(new QLineEdit) {
    list_->setObjectName("selections");
    list_->setHeaderHidden(true);
    list_->setColumnCount(2);
    list_->setColumnWidth(0, 140);
    list_->setRootIsDecorated(false);
    list_->setEditTriggers(QAbstractItemView::EditKeyPressed);
    list_->setMinimumHeight(44);
    expression_->setObjectName("expression");
    expression_->setPlaceholderText("Select where… (Enter)");
    expression_->setToolTip(
        "A condition such as TEMP &gt; 20 &amp;&amp; y &lt; 0. It combines with the active "
        "selection as the toolbar says.<br>");
    controls::complete_names(*expression_, bench);
    auto* row = new QHBoxLayout;
    row->setSpacing(0);
    row->addWidget(expression_, 1);
    row->addSpacing(4);
    add_button(row, "plus", "New selection", false,
               [this] { bench_.apply(commands::add_selection()); });
    add_button(row, "color", "Change the selection's colour", true, [this] { choose_color(); });
    add_button(row, "trash", "Delete the selection", true,
               [this] { bench_.apply(commands::remove_selection(bench_.document().active)); });
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 4);
    layout->setSpacing(4);
    layout->addLayout(row);
    layout->addWidget(list_);

    connect(expression_, &QLineEdit::returnPressed, this, [this] {
      const std::string text = expression_->text().trimmed().toStdString();
      if (text.empty()) return;
      controls::attempt_at(*expression_, bench_, [&] {
        bench_.store().apply(commands::select({bench_.preferences().combine, text}));
      });
    });
    connect(list_, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
      if (item != nullptr && !refreshing_)
        bench_.apply(commands::activate_selection(selection_of(item).id));
    });
    connect(list_, &QTreeWidget::itemDoubleClicked, this,
            [this](QTreeWidgetItem* item) { list_->editItem(item, 0); });
    connect(list_, &QTreeWidget::itemChanged, this,
            [this](QTreeWidgetItem* item) { take_edit(item); });
    bench.observe(this, [this] { refresh(); });
  }

 private:
  void add_button(QBoxLayout* row, const char* name, const QString& tip, bool needs_selection,
                  const std::function<void()>& act) {
    auto* button = new QToolButton;
    button->setObjectName(name);
    button->setIcon(icon(name));
    button->setToolTip(tip);
    button->setAutoRaise(true);
    connect(button, &QToolButton::clicked, this, act);
    if (needs_selection)
      bench_.observe(button, [this, button] { button->setEnabled(bench_.document().active != 0); });
    row->addWidget(button);
  }

  Selection selection_of(QTreeWidgetItem* item) const {
    return bench_.document().selections.at(list_->indexOfTopLevelItem(item));
  }

  /// Rows are changed in place, since this may run inside one of their signals.
  void refresh() {
    const Document& document = bench_.document();
    setEnabled(document.data != nullptr);
    refreshing_ = true;
    const auto count = static_cast<int>(document.selections.size());
    while (list_->topLevelItemCount() > count) delete list_->topLevelItem(count);
    for (int row = 0; row < count; ++row) {
      const Selection& selection = document.selections[row];
      QTreeWidgetItem* item = list_->topLevelItem(row);
      if (item == nullptr) {
        item = new QTreeWidgetItem(list_);
        // The flags are set only for a new item, since even unchanged flags repaint the list.
        item->setFlags(item->flags() | Qt::ItemIsEditable);
      }
      item->setText(0, QString::fromStdString(selection.name));
      item->setToolTip(0, "Double-click to rename it. The box shows or hides it.");
      item->setData(0, Qt::DecorationRole, to_color(selection.color));
      item->setCheckState(0, selection.visible ? Qt::Checked : Qt::Unchecked);
      item->setText(1, selection.steps.empty() ? "empty: drag in a view"
                                               : QString::fromStdString(describe(selection.steps)));
      item->setToolTip(1, plain_tooltip(item->text(1)));
      if (selection.id == document.active && !item->isSelected()) list_->setCurrentItem(item);
    }
    refreshing_ = false;
  }

  void take_edit(QTreeWidgetItem* item) {
    if (refreshing_) return;
    Selection selection = selection_of(item);
    const bool visible = item->checkState(0) == Qt::Checked;
    const std::string name = item->text(0).trimmed().toStdString();
    if (std::exchange(selection.visible, visible) != visible) {
      bench_.apply(commands::change_selection("Show or Hide Selection", selection));
    } else if (!name.empty()) {
      bench_.apply(commands::rename_selection(selection.id, name));
    }
    refresh();
  }

  void choose_color() {
    const int id = bench_.document().active;
    auto* dialog = new QColorDialog(to_color(bench_.document().find_selection(id)->color), this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QColorDialog::colorSelected, this, [this, id](const QColor& color) {
      const Selection* own = bench_.document().find_selection(id);
      if (own == nullptr) return;
      Selection selection = *own;
      selection.color = rgba(color.red(), color.green(), color.blue());
      bench_.apply(commands::change_selection("Change Colour", selection));
    });
    dialog->open();
  }

  Workbench& bench_;
  QTreeWidget* list_;
  QLineEdit* expression_;
  bool refreshing_ = false;
};

}  // namespace

QWidget* make_selection_panel(Workbench& bench) { return new SelectionPanel(bench); }

}  // namespace sounder
