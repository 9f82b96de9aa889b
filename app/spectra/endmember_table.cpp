#include <QHeaderView>
#include <QTreeWidget>

#include "app/spectra/spectra_dock.h"
#include "app/window/main_window.h"
#include "core/analysis/write_field.h"
#include "core/base/error.h"
#include "core/spectral/definition.h"
#include "core/spectral/editing.h"
#include "core/spectral/maps.h"
#include "core/spectral/strips.h"
#include "views/widget/icons.h"

namespace sounder {
namespace {

using spectral::Endmember;

struct Loaded {
  std::vector<Endmember> endmembers;
  std::optional<double> mismatch;
};

Task<Loaded> load_endmembers(Session& session, spectral::Cube cube, std::string path) {
  Loaded loaded;
  loaded.endmembers =
      spectral::endmembers_from(spectral::read_spectra(path), cube.band_axis(), cube.bands());
  loaded.mismatch = co_await spectral::scale_mismatch(session, cube, loaded.endmembers);
  co_return loaded;
}

Task<std::vector<std::string>> save_endmembers(Document document, std::string path) {
  check_not_input(path, document);
  const spectral::Cube cube = spectral_cube(document);
  spectral::write_spectra(path,
                          spectral::table_of(spectral_of(document).endmembers, cube.band_axis()),
                          cube.bands(), "Sounder: endmembers of " + document.main_paths().front());
  co_return std::vector<std::string>();
}

class EndmemberTable final : public QWidget {
 public:
  explicit EndmemberTable(SpectraDock& dock)
      : dock_(dock), bench_(dock.bench()), list_(new QTreeWidget) {
    list_->setObjectName("endmembers");
    list_->setHeaderLabels({"", "Endmember", "Best match", "rad", "Pin"});
    list_->headerItem()->setToolTip(kPin, "It stays when endmembers are sought anew");
    list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    list_->setRootIsDecorated(false);
    list_->setUniformRowHeights(true);
    list_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    QHeaderView* header = list_->header();
    header->setStretchLastSection(false);
    header->setSectionResizeMode(QHeaderView::ResizeToContents);
    for (const int column : {kName, kMatch})
      header->setSectionResizeMode(column, QHeaderView::Stretch);
    connect(list_, &QTreeWidget::itemDoubleClicked, this,
            [this](QTreeWidgetItem* item) { list_->editItem(item, kName); });
    connect(list_, &QTreeWidget::itemChanged, this,
            [this](QTreeWidgetItem* item) { take_edit(item); });
    connect(list_, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
      if (item != nullptr)
        bench_.apply(commands::go_to({{"endmember", list_->indexOfTopLevelItem(item)}}));
    });

    const auto has_some = [this] { return dock_.current() >= 0; };
    auto* buttons = new QHBoxLayout;
    buttons->setSpacing(4);
    for (QWidget* button : {dock.offer(
                                "Add the Selection's &Mean", "Add Mean", [this] { add_mean(); },
                                [this] { return bench_.document().is_selecting(); }),
                            dock.offer(
                                "Merge the Chosen Endmembers", "Merge", [this] { merge(); },
                                [this] { return dock_.state().endmembers.size() > 1; }),
                            dock.offer(
                                "Remo&ve Endmember", "Remove", [this] { remove(); }, has_some),
                            dock.offer("L&oad Endmembers…", "Load…", [this] { load(); }),
                            dock.offer(
                                "Sav&e Endmembers…", "Save…", [this] { save(); }, has_some)}) {
      button->setMinimumWidth(50);
      buttons->addWidget(button);
    }
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(list_);
    layout->addLayout(buttons);
    dock.observe(this, [this] { refresh(); });
  }

 private:
  static constexpr int kName = 1;
  static constexpr int kMatch = 2;
  static constexpr int kAngle = 3;
  static constexpr int kPin = 4;

  /// Rows are changed in place, since this may run inside the signal of one of them.
  void refresh() {
    const QSignalBlocker quiet(list_);
    const SpectralState& state = dock_.state();
    const int count = static_cast<int>(state.endmembers.size());
    while (list_->topLevelItemCount() > count) delete list_->topLevelItem(count);
    for (int k = 0; k < count; ++k) {
      QTreeWidgetItem* item =
          k < list_->topLevelItemCount() ? list_->topLevelItem(k) : new QTreeWidgetItem(list_);
      const Endmember& own = state.endmembers[k];
      const spectral::Matches* matches = dock_.matches();
      const bool matched = matches != nullptr && !matches->rankings[k].empty();
      const spectral::Match best = matched ? matches->rankings[k][0] : spectral::Match();
      item->setFlags(item->flags() | Qt::ItemIsEditable);
      item->setData(0, Qt::DecorationRole, to_color(own.color));
      item->setText(0, QString::number(k + 1));
      item->setCheckState(kPin, own.pinned ? Qt::Checked : Qt::Unchecked);
      item->setText(kName, QString::fromStdString(own.name));
      item->setText(kMatch,
                    matched ? QString::fromStdString(state.library->names[best.entry]) : "");
      item->setText(kAngle, matched ? QString::number(best.angle, 'f', 3) : "");
      const QString origin =
          own.pixels > 0 ? QString("\nPixels in its mean: %1").arg(own.pixels) : "";
      item->setToolTip(kName,
                       plain_tooltip(item->text(kName) + origin + "\nDouble-click to rename it."));
      item->setToolTip(kMatch, plain_tooltip(item->text(kMatch)));
    }
    for (const int column : {kMatch, kAngle}) list_->setColumnHidden(column, !state.library);
    // A click with Ctrl has made its row the current one, and the others stay chosen.
    QTreeWidgetItem* current = list_->topLevelItem(dock_.current());
    if (current != list_->currentItem()) list_->setCurrentItem(current);
  }

  void take_edit(QTreeWidgetItem* item) {
    const std::string name = item->text(kName).trimmed().toStdString();
    const int k = list_->indexOfTopLevelItem(item);
    bench_.apply(commands::change_spectral("Change Endmember", [&](SpectralState& state) {
      if (!name.empty()) state.endmembers.at(k).name = name;
      state.endmembers.at(k).pinned = item->checkState(kPin) == Qt::Checked;
    }));
    refresh();
  }

  void add_mean() {
    dock_.start<Endmember>(
        [document = bench_.document()](Session& own) { return selection_mean(own, document); },
        [this](const Endmember& mean) {
          bench_.apply(with_spectra_view(commands::add_endmembers("Add Endmember", {mean}, false)));
        });
  }

  void merge() {
    std::vector<int> rows;
    for (int k = 0; k < list_->topLevelItemCount(); ++k) {
      if (list_->topLevelItem(k)->isSelected()) rows.push_back(k);
    }
    if (rows.size() < 2) return bench_.report_error("Choose two endmembers or more, with Ctrl.");
    list_->clearSelection();
    bench_.apply(commands::change_spectral("Merge Endmembers", [&](SpectralState& state) {
      std::vector<Endmember> chosen;
      for (const int k : rows) chosen.push_back(state.endmembers.at(k));
      state.endmembers[rows[0]] = merged(chosen);
      for (std::size_t n = rows.size(); n-- > 1;)
        state.endmembers.erase(state.endmembers.begin() + rows[n]);
    }));
  }

  void remove() {
    bench_.apply(commands::change_spectral("Remove Endmember", [this](SpectralState& state) {
      state.endmembers.erase(state.endmembers.begin() + dock_.current());
    }));
  }

  void load() {
    const auto take = [this](const Loaded& loaded) {
      bench_.apply(
          with_spectra_view(commands::add_endmembers("Load Endmembers", loaded.endmembers, true)));
      if (!loaded.mismatch) return;
      dock_.main_window().messages().show_notice(
          QString("The scale of the endmembers is about %1 times the cube's, so abundances that "
                  "add up to 1 will be wrong. Angles and non-negative abundances hold.")
              .arg(1 / *loaded.mismatch, 0, 'g', 3)
              .toStdString());
    };
    dock_.ask_for_spectra("Load Endmembers", [this, take](const std::string& path) {
      dock_.start<Loaded>([cube = spectral_cube(bench_.document()),
                           path](Session& own) { return load_endmembers(own, cube, path); },
                          take);
    });
  }

  void save() {
    dock_.main_window().exporter().ask(
        "Save Endmembers", "endmembers", {"Table (*.csv)", "ENVI spectral library (*.sli)"},
        [document = bench_.document()](Session&, const std::string& path) {
          return save_endmembers(document, path);
        });
  }

  SpectraDock& dock_;
  Workbench& bench_;
  QTreeWidget* list_;
};

}  // namespace

QWidget* make_endmember_table(SpectraDock& dock) { return new EndmemberTable(dock); }

}  // namespace sounder
