#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QTreeWidget>
#include <QVBoxLayout>

#include <utility>

#include "app/window/input_actions.h"
#include "app/window/panels.h"
#include "app/window/recent.h"
#include "core/state/commands.h"
#include "core/state/formulas.h"
#include "core/state/planes.h"
#include "core/state/show_field.h"
#include "core/state/variables.h"
#include "views/widget/icons.h"

namespace sounder {
namespace {

/// Whether two data sets give the same list. Fields are compared by value, since a drag makes the
/// data set anew, and its fields too if a formula uses the selection.
bool lists_alike(const Dataset& a, const Dataset& b) {
  return std::ranges::equal(a.variables, b.variables, [](const FieldPtr& x, const FieldPtr& y) {
    return x == y || (x->name() == y->name() && x->info().long_name == y->info().long_name &&
                      x->info().units == y->info().units && x->grid().whole() == y->grid().whole());
  });
}

class VariablePanel final : public QWidget {
 public:
  explicit VariablePanel(MainWindow& window)
      : window_(window), bench_(window.bench()), filter_(new QLineEdit), list_(new QTreeWidget) {
    filter_->setObjectName("variable search");
    filter_->setPlaceholderText("Find a variable");
    // The clear button is enabled on first use, since finding its icon would add 20 ms to the
    // start.
    connect(filter_, &QLineEdit::textChanged, this,
            [this] { filter_->setClearButtonEnabled(true); });
    list_->setObjectName("variables");
    list_->setHeaderLabels({"Name", "Long name", "Units", "Shape"});
    list_->setIndentation(10);
    list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    list_->setAlternatingRowColors(true);
    list_->setUniformRowHeights(true);
    list_->setContextMenuPolicy(Qt::CustomContextMenu);
    list_->header()->setStretchLastSection(false);
    list_->header()->setMinimumSectionSize(40);
    list_->header()->setTextElideMode(Qt::ElideRight);
    list_->header()->setSectionResizeMode(1, QHeaderView::Stretch);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 4);
    layout->setSpacing(4);
    layout->addWidget(filter_);
    layout->addWidget(list_);
    connect(filter_, &QLineEdit::textChanged, this, [this] { apply_filter(); });
    connect(list_, &QTreeWidget::itemActivated, this, [this](QTreeWidgetItem* item) {
      if (const FieldPtr field = field_of(item)) bench_.apply(commands::show_field(field->name()));
    });
    connect(list_, &QWidget::customContextMenuRequested, this,
            [this](QPoint at) { offer_uses(at); });
    bench_.observe(this, [this] { refresh(); });
  }

 private:
  void refresh() {
    const Document& document = bench_.document();
    const DatasetPtr& dataset = document.data;
    const DatasetPtr before = std::exchange(listed_, dataset);
    if (!dataset || (before && lists_alike(*before, *dataset) && inputs_ == document.inputs))
      return;
    if (inputs_.empty() || inputs_[0].data != document.main_data()) filter_->clear();
    inputs_ = document.inputs;
    list_->clear();
    for (const Input& input : inputs_) {
      const QString name = QString::fromStdString(input.name);
      add_group(name + " · " + name_of(input.source),
                "Right-click to rename, replace or remove this data set.");
    }
    for (int number = 0; const FieldPtr& field : dataset->variables) {
      const FieldInfo& info = field->info();
      QStringList shape;
      for (const AxisPtr& axis : info.grid.axes) shape.append(QString::number(axis->size));
      auto* item = new QTreeWidgetItem(
          group_of(*field),
          {QString::fromStdString(info.name), QString::fromStdString(info.long_name),
           QString::fromStdString(info.units), shape.join("×")});
      item->setData(0, Qt::UserRole, number++);
      const QString tip = plain_tooltip(QString::fromStdString(
          caption(info.name, info.long_name, info.units) + "\n" + info.grid.describe() +
          "\nDouble-click to show it; right-click for other views."));
      for (int column = 0; column < list_->columnCount(); ++column) item->setToolTip(column, tip);
    }
    list_->expandAll();
    for (const auto& [column, widest] : {std::pair(0, 135), {2, 70}, {3, 110}}) {
      list_->resizeColumnToContents(column);
      list_->setColumnWidth(column, std::min(list_->columnWidth(column) + 4, widest));
    }
    apply_filter();
    filter_->setVisible(dataset->variables.size() > 8 || !filter_->text().isEmpty());
  }

  QTreeWidgetItem* add_group(const QString& title, const QString& tip) {
    auto* group = new QTreeWidgetItem(list_, {title});
    QFont bold = list_->font();
    bold.setWeight(QFont::DemiBold);
    group->setFont(0, bold);
    group->setFirstColumnSpanned(true);
    group->setToolTip(0, plain_tooltip(title + "\n" + tip));
    return group;
  }

  /// The groups are the inputs, and then what is derived.
  QTreeWidgetItem* group_of(const Field& field) {
    const auto count = static_cast<int>(inputs_.size());
    if (field.is_computed()) {
      return list_->topLevelItemCount() > count
                 ? list_->topLevelItem(count)
                 : add_group("Derived", "Made by formulas, the program and the analyses.");
    }
    const auto own = std::ranges::find(inputs_, listed_->input_of(field.name()), &Input::name);
    return list_->topLevelItem(own == inputs_.end() ? 0 : static_cast<int>(own - inputs_.begin()));
  }

  void apply_filter() {
    for (QTreeWidgetItemIterator row(list_); *row != nullptr; ++row) {
      QTreeWidgetItem& item = **row;
      item.setHidden(
          item.parent() != nullptr &&
          !(item.text(0) + " " + item.text(1)).contains(filter_->text(), Qt::CaseInsensitive));
    }
  }

  /// Null for a group.
  FieldPtr field_of(const QTreeWidgetItem* item) const {
    if (item->parent() == nullptr) return nullptr;
    return listed_->variables.at(item->data(0, Qt::UserRole).toInt());
  }

  /// Applies `change` to the first view of that kind that no program draws, or else to `fresh`,
  /// which it adds.
  template <class State, class Change>
  void change_first(const State& fresh, Change change) {
    const bool exists = bench_.document().first<State>(is_plain<State>) != nullptr;
    bench_.apply({exists ? "Change View" : "Add View", [&](Document& document) {
                    change(commands::first_or_added(document, fresh, is_plain<State>));
                  }});
  }

  template <class State>
  void offer(QMenu& menu, const QString& text, const State& fresh, std::string State::*member,
             const std::string& name) {
    menu.addAction(text, this,
                   [=, this] { change_first(fresh, [&](State& state) { state.*member = name; }); });
  }

  void offer_uses(QPoint at) {
    QTreeWidgetItem* item = list_->itemAt(at);
    if (item == nullptr) return;
    const FieldPtr field = field_of(item);
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const int group = list_->indexOfTopLevelItem(item);
    if (field) offer_views(menu, field);
    if (group >= 0 && group < std::ssize(inputs_))
      offer_input_actions(*menu, window_, inputs_[group].name);
    std::vector<std::string> maps;
    for (const QTreeWidgetItem* chosen : list_->selectedItems()) {
      const FieldPtr own = field_of(chosen);
      if (own && has_plane(own->grid())) maps.push_back(own->name());
    }
    if (!maps.empty()) {
      menu->addSeparator();
      menu->addAction(maps.size() > 1 ? "Export These Maps as Bands…" : "Export This Map…", this,
                      [this, maps] { window_.exporter().export_maps(maps); });
    }
    menu->isEmpty() ? menu->deleteLater() : menu->popup(list_->viewport()->mapToGlobal(at));
  }

  void offer_views(QMenu* menu, const FieldPtr& field) {
    if (field->grid().rank() >= 2 || field->grid().mesh() || lies_at_points(*field)) {
      menu->addAction("Show in the Slice", this,
                      [=, this] { bench_.apply(commands::show_field(field->name())); });
    }
    offer(*menu, "Show in the Series", SeriesState(), &SeriesState::variable, field->name());
    offer(*menu, "Show in the Profile", ProfileState(), &ProfileState::variable, field->name());
    if (space_axes(field->grid())) {
      offer(*menu, "Show as a Volume", VolumeState(), &VolumeState::variable, field->name());
      menu->addAction("Show as an Isosurface", this, [=, this] {
        change_first(IsosurfaceState(), [&](IsosurfaceState& state) {
          state.variable = field->name();
          state.level.reset();
        });
      });
      offer(*menu, "Isosurface Colour", IsosurfaceState::initial(*listed_), &IsosurfaceState::color,
            field->name());
    }
    menu->addSeparator();
    const ScatterState scatter = ScatterState::initial(*listed_);
    offer(*menu, "Scatter X", scatter, &ScatterState::x, field->name());
    offer(*menu, "Scatter Y", scatter, &ScatterState::y, field->name());
    offer(*menu, "Scatter Colour", scatter, &ScatterState::color, field->name());
    menu->addSeparator();
    const HistogramState histogram = HistogramState::initial(*listed_);
    offer(*menu, "Histogram X", histogram, &HistogramState::x, field->name());
    offer(*menu, "Histogram Y", histogram, &HistogramState::y, field->name());
    for (const Formula& formula : formulas_of(bench_.document())) {
      if (formula.name != field->name()) continue;
      menu->addSeparator();
      menu->addAction("Remove This Field", this,
                      [=, this] { bench_.apply(commands::remove_formula(field->name())); });
    }
  }

  MainWindow& window_;
  Workbench& bench_;
  QLineEdit* filter_;
  QTreeWidget* list_;
  DatasetPtr listed_;
  std::vector<Input> inputs_;
};

}  // namespace

QWidget* make_variable_panel(MainWindow& window) { return new VariablePanel(window); }

}  // namespace sounder
