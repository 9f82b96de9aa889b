#include <QComboBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QHeaderView>
#include <QLineEdit>
#include <QPushButton>
#include <QTreeWidget>

#include "app/spectra/spectra_dock.h"
#include "app/window/main_window.h"
#include "app/window/qt_paths.h"
#include "core/spectral/editing.h"
#include "views/widget/icons.h"

namespace sounder {
namespace {

using Library = std::shared_ptr<const spectral::Spectra>;
using spectral::MatchSettings;

constexpr int kMostRows = 200;

/// Reads a library. Throws DataError if it can't be resampled to those bands.
Task<Library> load_library(std::string path, AxisPtr bands) {
  Library library = std::make_shared<const spectral::Spectra>(spectral::read_spectra(path));
  const spectral::Resampler fits(*library, *bands);
  co_return library;
}

class LibraryPage final : public QWidget {
 public:
  explicit LibraryPage(SpectraDock& dock) : dock_(dock), bench_(dock.bench()) {
    for (QLabel* label : {file_, problem_}) label->setTextFormat(Qt::PlainText);
    file_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    problem_->setObjectName("match problem");
    problem_->setWordWrap(true);
    mend_->setObjectName("mend wavelengths");
    filter_->setPlaceholderText("Find a name");
    filter_->setClearButtonEnabled(true);
    list_->setObjectName("matches");
    list_->setHeaderLabels({"", "rad"});
    list_->setRootIsDecorated(false);
    list_->setUniformRowHeights(true);
    list_->header()->setStretchLastSection(false);
    list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    list_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);

    const Binding<MatchSettings> settings = dock.binding().at(&SpectralState::matching);
    auto* form = new QFormLayout(this);
    form->setVerticalSpacing(4);
    form->addRow(dock.offer("Load &Library…", "Load…", [this] { load(); }), file_);
    QComboBox* shape = controls::choice(bench_, settings.at(&MatchSettings::continuum).position(),
                                        {"Values", "Absorptions"});
    shape->setObjectName("compare");
    shape->setToolTip("Absorptions are the depths below the continuum");
    form->addRow("Compare", shape);
    form->addRow("From, to", wavelength_range(dock, settings.at(&MatchSettings::range), "match"));
    auto* shift = wavelength_box(dock, settings.at(&MatchSettings::shift));
    shift->setObjectName("shift");
    shift->setToolTip(
        "Added to the cube's wavelengths for the comparison, to mend their calibration");
    form->addRow("Shift", shift);
    for (QWidget* part : std::initializer_list<QWidget*>{problem_, mend_, filter_, list_})
      form->addRow(part);
    form->addRow(dock.offer(
        "&Name by Best Match", "Name All by Best Match", [this] { name_all(); },
        [this] { return dock_.matches() != nullptr; }));

    connect(mend_, &QPushButton::clicked, this, [this, settings] {
      settings.at(&MatchSettings::shift).set(dock_.matches()->better_shift.value());
    });
    connect(filter_, &QLineEdit::textChanged, this, [this] { refresh(); });
    connect(list_, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem* item) { plot(item); });
    connect(list_, &QTreeWidget::itemDoubleClicked, this, [this](QTreeWidgetItem* item) {
      if (dock_.current() < 0) return;
      bench_.apply(commands::change_spectral("Rename Endmember", [&](SpectralState& state) {
        state.endmembers.at(dock_.current()).name = item->text(0).toStdString();
      }));
    });
    dock.observe(this, [this] { refresh(); });
  }

 private:
  void refresh() {
    const Library& library = dock_.state().library;
    const spectral::Matches* matches = dock_.matches();
    file_->setText(library ? QString("%1 (%2)")
                                 .arg(QFileInfo(to_qt_path(library->path)).fileName())
                                 .arg(library->names.size())
                           : "No library");
    const bool off = matches != nullptr && matches->better_shift;
    problem_->setText(
        off ? "The cube's wavelengths seem to be off: absorptions line up better with "
              "the library's after a shift."
        : matches != nullptr && !matches->fits(dock_.current())
            ? "No spectrum of the library fits this one well."
            : QString::fromStdString(dock_.match_problem()));
    problem_->setVisible(!problem_->text().isEmpty());
    mend_->setVisible(off);
    if (off) mend_->setText(QString("Shift by %1 nm").arg(*matches->better_shift));
    list_->headerItem()->setText(
        0, matches != nullptr ? QString("Matches of endmember %1").arg(dock_.current() + 1)
                              : "Library");

    std::vector<spectral::Match> rows;
    if (matches != nullptr) rows = matches->rankings[dock_.current()];
    for (Index i = 0; matches == nullptr && library && i < std::ssize(library->names); ++i)
      rows.push_back({i, NAN});
    fill(rows);
  }

  /// Rows are changed in place, since this may run inside the signal of one of them.
  void fill(const std::vector<spectral::Match>& rows) {
    const QSignalBlocker quiet(list_);
    const SpectralState& state = dock_.state();
    int count = 0;
    for (const spectral::Match& row : rows) {
      const std::string& name = state.library->names[row.entry];
      const QString text = QString::fromStdString(name);
      if (!text.contains(filter_->text(), Qt::CaseInsensitive)) continue;
      QTreeWidgetItem* item = count < list_->topLevelItemCount() ? list_->topLevelItem(count)
                                                                 : new QTreeWidgetItem(list_);
      item->setText(0, text);
      item->setText(1, std::isnan(row.angle) ? "" : QString::number(row.angle, 'f', 3));
      item->setCheckState(
          0, std::ranges::count(state.plotted, name) > 0 ? Qt::Checked : Qt::Unchecked);
      item->setToolTip(0,
                       plain_tooltip(text + "\nTick to draw it; double-click to take its name."));
      if (++count == kMostRows) break;
    }
    while (list_->topLevelItemCount() > count) delete list_->topLevelItem(count);
  }

  void plot(QTreeWidgetItem* item) {
    const std::string name = item->text(0).toStdString();
    const bool drawn = item->checkState(0) == Qt::Checked;
    bench_.apply(with_spectra_view(
        commands::change_spectral("Draw Library Spectrum", [&](SpectralState& state) {
          std::erase(state.plotted, name);
          if (drawn) state.plotted.push_back(name);
        })));
  }

  void load() {
    const auto take = [this](const Library& library) {
      bench_.apply(commands::change_spectral("Load Library", [&](SpectralState& state) {
        state.library = library;
        state.plotted.clear();
      }));
    };
    dock_.ask_for_spectra("Load Library", [this, take](const std::string& path) {
      dock_.start<Library>([path, bands = spectral_cube(bench_.document()).band_axis()](
                               Session&) { return load_library(path, bands); },
                           take);
    });
  }

  /// Names all endmembers after their matches. If the user has left the settings for matching as
  /// they were, suitable ones are chosen first, and then show in the controls.
  void name_all() {
    const SpectralState& now = dock_.state();
    const auto name = [this, sought = now.endmembers,
                       library = now.library](const spectral::Naming& naming) {
      if (dock_.state().endmembers != sought) return;
      bench_.apply(commands::change_spectral("Name Endmembers", [&](SpectralState& state) {
        state.matching = naming.settings;
        name_by_matches(state.endmembers, naming.matches, *library);
      }));
      dock_.main_window().messages().show_notice(describe(naming));
    };
    const double shift = now.matching.shift;
    if (now.matching != MatchSettings{.shift = shift})
      return name({now.matching, *dock_.matches()});
    dock_.start<spectral::Naming>(
        [table = table_of(now.endmembers, spectral_cube(bench_.document()).band_axis()),
         library = now.library,
         shift](Session& session) { return naming_for(session, table, library, shift); },
        name);
  }

  SpectraDock& dock_;
  Workbench& bench_;
  QLabel* file_ = new QLabel;
  QLabel* problem_ = new QLabel(this);
  QPushButton* mend_ = new QPushButton(this);
  QLineEdit* filter_ = new QLineEdit;
  QTreeWidget* list_ = new QTreeWidget;
};

}  // namespace

QWidget* make_library_page(SpectraDock& dock) { return new LibraryPage(dock); }

}  // namespace sounder
