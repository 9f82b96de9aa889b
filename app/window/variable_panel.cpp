#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QTreeWidget>
#include <QVBoxLayout>

#include <utility>

#include "app/window/panels.h"
#include "core/state/commands.h"
#include "core/state/formulas.h"
#include "core/state/planes.h"
#include "views/widget/icons.h"

namespace sounder {
namespace {

class VariablePanel final : public QWidget {
 public:
  explicit VariablePanel(Workbench& bench)
      : bench_(bench), filter_(new QLineEdit), list_(new QTreeWidget) {
    filter_->setObjectName("variable search");
    filter_->setPlaceholderText("Find a variable");
    filter_->setClearButtonEnabled(true);
    list_->setObjectName("variables");
    list_->setHeaderLabels({"Name", "Long name", "Units", "Shape"});
    list_->setRootIsDecorated(false);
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
    connect(list_, &QTreeWidget::itemActivated, this,
            [this](QTreeWidgetItem* item) { show_variable(field_of(item)); });
    connect(list_, &QWidget::customContextMenuRequested, this,
            [this](QPoint at) { offer_uses(at); });
    bench.observe(this, [this] { refresh(); });
  }

 private:
  void refresh() {
    const DatasetPtr& dataset = bench_.document().data;
    if (dataset == listed_) return;
    const DatasetPtr opened = bench_.document().opened();
    if (std::exchange(opened_, opened).lock() != opened) filter_->clear();
    listed_ = dataset;
    list_->clear();
    for (const FieldPtr& field : dataset->variables) {
      const FieldInfo& info = field->info();
      QStringList shape;
      for (const AxisPtr& axis : info.grid.axes) shape.append(QString::number(axis->size));
      auto* item = new QTreeWidgetItem(
          list_, {QString::fromStdString(info.name), QString::fromStdString(info.long_name),
                  QString::fromStdString(info.units), shape.join("×")});
      const QString tip = plain_tooltip(QString::fromStdString(
          caption(info.name, info.long_name, info.units) + "\n" + info.grid.describe() +
          "\nDouble-click to show it; right-click for other views."));
      for (int column = 0; column < list_->columnCount(); ++column) item->setToolTip(column, tip);
    }
    for (const auto& [column, widest] : {std::pair(0, 110), {2, 70}, {3, 110}}) {
      list_->resizeColumnToContents(column);
      list_->setColumnWidth(column, std::min(list_->columnWidth(column) + 4, widest));
    }
    apply_filter();
    filter_->setVisible(dataset->variables.size() > 8 || !filter_->text().isEmpty());
  }

  void apply_filter() {
    for (int row = 0; row < list_->topLevelItemCount(); ++row) {
      QTreeWidgetItem* item = list_->topLevelItem(row);
      item->setHidden(
          !(item->text(0) + " " + item->text(1)).contains(filter_->text(), Qt::CaseInsensitive));
    }
  }

  FieldPtr field_of(QTreeWidgetItem* item) const {
    return listed_->variables.at(list_->indexOfTopLevelItem(item));
  }

  /// Changes the first view of that kind that no program draws, or else adds `fresh` so changed.
  template <class State, class Change>
  void change_first(const State& fresh, Change change) {
    const bool exists = bench_.document().first<State>(is_plain<State>) != nullptr;
    bench_.apply({exists ? "Change View" : "Add View", [&](Document& document) {
                    change(commands::first_or_added(document, fresh, is_plain<State>));
                  }});
  }

  void show_variable(const FieldPtr& field) {
    if (field->grid().rank() < 2) {
      change_first(ProfileState(),
                   [&](ProfileState& profile) { profile.variable = field->name(); });
      return;
    }
    change_first(SliceState::initial(*listed_), [&](SliceState& slice) {
      slice.variable = field->name();
      slice.composite = false;
      if (slice.scale.range == ColorScale::Range::typed)
        slice.scale.range = ColorScale::Range::shown;
    });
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
    if (field->grid().rank() >= 2)
      menu->addAction("Show in the Slice", this, [=, this] { show_variable(field); });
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
    for (const Formula& formula : bench_.document().formulas) {
      if (formula.name != field->name()) continue;
      menu->addSeparator();
      menu->addAction("Remove This Field", this,
                      [=, this] { bench_.apply(commands::remove_formula(field->name())); });
    }
    menu->popup(list_->viewport()->mapToGlobal(at));
  }

  Workbench& bench_;
  QLineEdit* filter_;
  QTreeWidget* list_;
  DatasetPtr listed_;
  std::weak_ptr<const Dataset> opened_;
};

}  // namespace

QWidget* make_variable_panel(Workbench& bench) { return new VariablePanel(bench); }

}  // namespace sounder
