#include "views/widget/layer_panel.h"

#include <QBoxLayout>
#include <QDialog>
#include <QFileDialog>
#include <QListWidget>
#include <QMenu>
#include <QPushButton>
#include <QScreen>
#include <QToolButton>

#include "views/layers/fresh_layer.h"
#include "views/widget/figure_widget.h"
#include "views/widget/icons.h"
#include "views/widget/option_controls.h"

namespace sounder {
namespace {

/// The dialog for a slice's layers, which lists the topmost layer first.
class LayerPanel final : public QDialog {
 public:
  explicit LayerPanel(ViewPanel& panel)
      : QDialog(&panel),
        panel_(panel),
        layers_(bind_view<SliceState>(panel.bench(), panel.view()).at(&SliceState::layers)),
        list_(new QListWidget),
        column_(new QVBoxLayout(this)) {
    setObjectName("layer panel");
    setAttribute(Qt::WA_DeleteOnClose);
    list_->setObjectName("layer list");
    list_->setMinimumSize(300, 190);
    column_->addLayout(buttons());
    column_->addWidget(list_, 1);
    column_->addWidget(form_ = new QWidget);
    connect(list_, &QListWidget::currentRowChanged, this, [this] { show_form(); });
    connect(list_, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) {
      std::vector<Layer> layers = layers_.get();
      set_visible(layers.at(layers.size() - 1 - list_->row(item)),
                  item->checkState() == Qt::Checked);
      layers_.set(layers);
    });
    panel.bench().observe(this, [this] { refresh(); });
  }

 private:
  QLayout* buttons() {
    auto* row = new QHBoxLayout;
    auto* add = new QPushButton(icon("plus"), "&Add");
    add->setObjectName("add layer");
    add->setAutoDefault(false);
    add->setMenu(new QMenu(add));
    for (const Layer& blank : one_of_each<Layer>()) {
      if (!is_usual(blank))
        add->menu()->addAction(title_of(blank), this, [this, blank] { ask_and_add(blank); });
    }
    row->addWidget(add);
    row->addStretch();
    const auto button = [&](const char* name, const QString& tip,
                            const std::function<void()>& act) {
      auto* own = new QToolButton;
      own->setObjectName(QString("layer ") + name);
      own->setIcon(icon(name));
      own->setToolTip(tip);
      connect(own, &QToolButton::clicked, this, act);
      row->addWidget(own);
      return own;
    };
    button("up", "Raise this layer", [this] { move_by(1); });
    button("down", "Lower this layer", [this] { move_by(-1); });
    remove_ = button("trash", "Remove this layer", [this] { remove_chosen(); });
    return row;
  }

  /// The index of the chosen layer among the slice's layers, or -1.
  int chosen() const {
    return list_->currentRow() < 0 ? -1 : list_->count() - 1 - list_->currentRow();
  }
  void choose(int position) { list_->setCurrentRow(list_->count() - 1 - position); }

  void refresh() {
    setWindowTitle("Layers of " + panel_.windowTitle());
    const std::vector<Layer> layers = layers_.get();
    {
      const QSignalBlocker quiet(list_);
      while (list_->count() > std::ssize(layers)) delete list_->takeItem(list_->count() - 1);
      while (list_->count() < std::ssize(layers)) list_->addItem("");
      for (int row = 0; row < list_->count(); ++row) {
        const Layer& layer = layers[layers.size() - 1 - row];
        list_->item(row)->setText(QString::fromStdString(describe_layer(layer)));
        list_->item(row)->setCheckState(is_visible(layer) ? Qt::Checked : Qt::Unchecked);
      }
    }
    show_form();
  }

  void show_form() {
    const std::vector<Layer> layers = layers_.get();
    const int position = chosen() < std::ssize(layers) ? chosen() : -1;
    remove_->setEnabled(position >= 0 && !is_usual(layers[position]));
    const std::pair<int, std::size_t> wanted(position, position < 0 ? 0 : layers[position].index());
    if (std::exchange(shown_, wanted) == wanted) return;
    QWidget* old = std::exchange(form_, position < 0 ? new QWidget : layer_form(panel_, position));
    delete column_->replaceWidget(old, form_);
    // The old form is deleted later, since one of its controls may be calling this.
    old->hide();
    old->deleteLater();
  }

  void ask_and_add(const Layer& blank) {
    if (!std::holds_alternative<OverlayLayer>(blank)) return add(blank);
    auto* dialog = new QFileDialog(this, "Overlay", "",
                                   "Shapes and tables (*.geojson *.json *.gpkg *.shp *.zip *.kml "
                                   "*.kmz *.gpx *.gml *.fgb *.csv *.nc);;All files (*)");
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& file) {
      add(OverlayLayer{.file = QFile::encodeName(file).toStdString()});
    });
    dialog->open();
  }

  void add(const Layer& blank) {
    Workbench& bench = panel_.bench();
    SliceState slice = bind_view<SliceState>(bench, panel_.view()).get();
    if (!bench.document().data) return;
    const Layer layer =
        fresh_layer(blank, slice, *bench.document().data, panel_.figure_widget()->figure());
    const auto position = static_cast<int>(insert_layer(slice.layers, layer));
    layers_.set(slice.layers);
    choose(position);
  }

  void move_by(int step) {
    std::vector<Layer> layers = layers_.get();
    const int to = chosen() + step;
    if (chosen() < 0 || to < 0 || to >= std::ssize(layers)) return;
    std::swap(layers[chosen()], layers[to]);
    layers_.set(layers);
    choose(to);
  }

  void remove_chosen() {
    std::vector<Layer> layers = layers_.get();
    if (chosen() < 0) return;
    layers.erase(layers.begin() + chosen());
    layers_.set(layers);
  }

  ViewPanel& panel_;
  Binding<std::vector<Layer>> layers_;
  QListWidget* list_;
  QVBoxLayout* column_;
  QToolButton* remove_ = nullptr;
  QWidget* form_ = nullptr;
  /// The position and the kind of the layer that the form is for.
  std::pair<int, std::size_t> shown_{-1, 0};
};

}  // namespace

void show_layers(ViewPanel& panel) {
  auto* dialog = panel.findChild<QDialog*>("layer panel");
  if (dialog == nullptr) {
    dialog = new LayerPanel(panel);
    dialog->resize(340, 440);
    // The dialog opens beside the view, so that the user can see what the layers do.
    const QRect screen = panel.screen()->availableGeometry();
    const QRect view(panel.mapToGlobal(QPoint()), panel.size());
    const bool fits_right = view.right() + dialog->width() < screen.right();
    dialog->move(fits_right ? view.right() : std::max(screen.left(), view.left() - dialog->width()),
                 std::min(view.top(), screen.bottom() - dialog->height()));
  }
  dialog->show();
  dialog->raise();
  dialog->activateWindow();
}

}  // namespace sounder
