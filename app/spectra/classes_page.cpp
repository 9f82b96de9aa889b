#include <fmt/format.h>

#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QHeaderView>
#include <QInputDialog>
#include <QLineEdit>
#include <QSpinBox>
#include <QTableWidget>

#include "app/spectra/spectra_dock.h"
#include "app/window/main_window.h"
#include "app/window/qt_paths.h"
#include "core/analysis/class_sizes.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/vectors/vector_file.h"
#include "core/spectral/classes.h"
#include "core/spectral/labels.h"
#include "core/spectral/maps.h"
#include "core/state/commands.h"

namespace sounder {
namespace {

using spectral::Classification;
using spectral::Classifier;
using spectral::LabelFile;
using References = std::vector<spectral::Endmember>;
using TableRows = std::vector<std::vector<std::string>>;

/// Maps the classes, and puts their scores in a histogram, where a brush is a threshold.
Command show_classes(References references, std::optional<Classifier> method) {
  return {"Classify", [=](Document& document) {
            commands::change_spectral("", [&](SpectralState& state) {
              state.classes.references = references;
              if (method && *method != state.classes.method)
                state.classes = {*method, {}, references};
            }).apply(document);
            commands::change_slice("", [](SliceState& slice) {
              slice.plane = SliceState::Plane::xy;
              slice.variable = "class";
              slice.composite = false;
            }).apply(document);
            commands::first_or_added(document, HistogramState()) = {.x = "score"};
          }};
}

Task<References> selection_means(Session& session, Document document) {
  References means;
  for (const Selection& selection : std::vector(document.selections)) {
    if (!selection.visible || !has_meaning(selection, *document.data)) continue;
    document.active = selection.id;
    spectral::Endmember mean = co_await selection_mean(session, document);
    if (mean.pixels < 2)
      throw UsageError("A class needs two pixels, and " + mean.name + " has one.");
    mean.color = selection.color;
    means.push_back(std::move(mean));
  }
  co_return means;
}

Task<References> library_references(Session& session, Document document) {
  const spectral::Cube cube = spectral_cube(document);
  Classification settings = spectral_of(document).classes;
  settings.references = references_from(*spectral_of(document).library, cube);
  if (!is_distance(settings.method))
    co_await require_same_scale(session, cube, settings.references);
  co_return co_await colored_by_size(session, cube, settings);
}

Task<TableRows> size_rows(Session& session, Document document) {
  const std::vector<std::string> names = spectral_of(document).classes.names();
  const std::vector<ClassSize> sizes = co_await class_sizes(session, document, names);
  TableRows rows{{"Class", "Pixels"}};
  if (sizes[0].area) rows[0].emplace_back("km²");
  for (const auto& [name, pixels, area] : sizes) {
    if (pixels == 0) continue;
    rows.push_back({name, format_count(pixels)});
    if (area) rows.back().push_back(fmt::format("{:.4g}", *area / 1e6));
  }
  co_return rows;
}

void fill_table(QTableWidget& table, const TableRows& rows) {
  table.setRowCount(std::max(0, static_cast<int>(rows.size()) - 1));
  table.setColumnCount(rows.empty() ? 0 : static_cast<int>(rows[0].size()));
  for (int row = 0; row < std::ssize(rows); ++row) {
    for (int column = 0; column < table.columnCount(); ++column) {
      auto* item = new QTableWidgetItem(QString::fromStdString(rows[row][column]));
      item->setTextAlignment((column == 0 ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter);
      row == 0 ? table.setHorizontalHeaderItem(column, item) : table.setItem(row - 1, column, item);
    }
  }
  table.resizeColumnsToContents();
}

QTableWidget* plain_table(const QString& name) {
  auto* table = new QTableWidget;
  table->setObjectName(name);
  table->setEditTriggers(QAbstractItemView::NoEditTriggers);
  table->setShowGrid(false);
  table->verticalHeader()->hide();
  table->verticalHeader()->setDefaultSectionSize(table->fontMetrics().height() + 4);
  return table;
}

class ClassesPage final : public QWidget {
 public:
  explicit ClassesPage(SpectraDock& dock)
      : dock_(dock), bench_(dock.bench()), sizes_(bench_.engine()) {
    const Binding<Classification> settings = dock.binding().at(&SpectralState::classes);
    auto* form = new QFormLayout(this);
    form->setVerticalSpacing(4);
    const Binding<int> method{
        [settings] { return static_cast<int>(settings.get().method); },
        [settings](int chosen) {
          settings.set({static_cast<Classifier>(chosen), {}, settings.get().references});
        }};
    QWidget* methods = controls::choice(
        bench_, method, {"Spectral angle", "ACE", "Matched filter", "Nearest mean (k-means)"});
    methods->setObjectName("classifier");
    form->addRow("Method", methods);
    form->addRow("Threshold", threshold_box(settings));
    form->addRow(new QLabel("Take the classes from"));
    form->addRow(side_by_side(
        {dock.offer(
             "Classify by the Endmembers", "Endmembers", [this] { show(dock_.state().endmembers); },
             [this] { return dock_.current() >= 0; }),
         dock.offer(
             "Classify by the Library", "Library", [this] { find(library_references); },
             [this] { return dock_.state().library != nullptr; }),
         dock.offer(
             "Classify by the Selections", "Selections", [this] { find(selection_means); },
             [this] { return bench_.document().is_selecting(); })}));
    count_->setObjectName("cluster count");
    count_->setRange(2, spectral::kMostEndmembers);
    count_->setValue(6);
    form->addRow(side_by_side({dock.offer("Classify by Labels…", "Labels…",
                                          [this] { ask_for_labels(&ClassesPage::train); }),
                               dock.offer("Classify by &k-means", "k-means", [this] { cluster(); }),
                               count_}));
    table_->setMinimumHeight(60);
    form->addRow(table_);
    form->addRow(dock.offer(
        "Check the Classes Against Labels…", "Check Against Labels…",
        [this] { ask_for_labels(&ClassesPage::check); },
        [this] { return !dock_.state().classes.references.empty(); }));
    bench_.observe(this, [this] { follow(); });
  }

 private:
  QWidget* threshold_box(const Binding<Classification>& settings) {
    const Binding<std::optional<double>> own = settings.at(&Classification::threshold);
    QLineEdit* box =
        controls::text(bench_, {[own] { return own.get() ? fmt::format("{:g}", *own.get()) : ""; },
                                [own](const std::string& typed) {
                                  const std::optional<double> value = parse_number(typed);
                                  if (!trim(typed).empty() && !std::isfinite(value.value_or(NAN)))
                                    throw UsageError("'" + typed + "' is not a number.");
                                  own.set(value);
                                }});
    box->setObjectName("class threshold");
    bench_.observe(box, [box, settings] {
      const Classifier method = settings.get().method;
      box->setPlaceholderText(method == Classifier::kmeans
                                  ? "none"
                                  : QString(is_distance(method) ? "at most %1 rad" : "at least %1")
                                        .arg(spectral::usual_threshold(method)));
    });
    return box;
  }

  void show(const References& references, std::optional<Classifier> method = {}) {
    trained_.reset();
    bench_.apply(show_classes(references, method));
  }

  void find(Task<References> (*job)(Session&, Document)) {
    dock_.start<References>(
        [job, document = bench_.document()](Session& session) { return job(session, document); },
        [this](const References& found) { show(found); });
  }

  void cluster() {
    dock_.start<References>([cube = spectral_cube(bench_.document()), count = count_->value()](
                                Session& session) { return find_clusters(session, cube, count); },
                            [this](const References& found) { show(found, Classifier::kmeans); });
  }

  void train(const LabelFile& file) {
    dock_.start<spectral::Training>([cube = spectral_cube(bench_.document()), file](
                                        Session& session) { return train_on(session, cube, file); },
                                    [this, file](const spectral::Training& training) {
                                      show(training.references);
                                      trained_ = file;
                                      for (const std::string& notice : training.notices)
                                        dock_.main_window().messages().show_notice(notice);
                                    });
  }

  void check(const LabelFile& file) {
    const std::vector<std::string> names = dock_.state().classes.names();
    if (names.empty()) return;
    dock_.start<spectral::Confusion>(
        [document = bench_.document(), names, file, trained = trained_](Session& session) {
          return confusion_of(session, spectral_cube(document), document.data->find("class"), names,
                              file, trained);
        },
        [this, names](const spectral::Confusion& confusion) {
          auto* dialog = new QDialog(this);
          dialog->setWindowTitle("Confusion Matrix");
          dialog->setAttribute(Qt::WA_DeleteOnClose);
          QTableWidget* table = plain_table("confusion");
          fill_table(*table, confusion_table(confusion, names));
          auto* layout = new QVBoxLayout(dialog);
          layout->addWidget(
              new QLabel(QString("%1 of %2 labelled pixels are in the class of that name.")
                             .arg(confusion.right)
                             .arg(confusion.pixels)));
          layout->addWidget(table);
          dialog->resize(520, 280);
          dialog->show();
        });
  }

  using Labelling = void (ClassesPage::*)(const LabelFile&);

  void ask_for_labels(Labelling use) {
    auto* dialog = new QFileDialog(
        &dock_.main_window(), "Labelled Points or Polygons", "",
        "Shapes (*.geojson *.json *.gpkg *.shp *.zip *.kml *.kmz *.gml *.fgb);;All files (*)");
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QFileDialog::fileSelected, this, [this, use](const QString& file) {
      dock_.start<QStringList>(
          [path = from_qt_path(file)](Session&) -> Task<QStringList> {
            QStringList names;
            const auto layers = io::read_features(path);
            for (const io::FeatureLayer& layer : *layers) {
              for (const std::string& name : layer.attributes)
                names << QString::fromStdString(name);
            }
            names.removeDuplicates();
            co_return names;
          },
          [this, use, file](const QStringList& names) {
            ask_for_attribute(use, from_qt_path(file), names);
          });
    });
    dialog->open();
  }

  void ask_for_attribute(Labelling use, const std::string& path, const QStringList& names) {
    if (names.size() < 2) return (this->*use)({path, names.value(0).toStdString()});
    auto* dialog = new QInputDialog(this);
    dialog->setObjectName("label attribute");
    dialog->setWindowTitle("Labels");
    dialog->setLabelText("Which attribute names the classes?");
    dialog->setComboBoxItems(names);
    if (trained_) dialog->setTextValue(QString::fromStdString(trained_->attribute));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QInputDialog::textValueSelected, this, [this, use, path](const QString& name) {
      if (spectral_variable(bench_.document())) (this->*use)({path, name.toStdString()});
    });
    dialog->open();
  }

  void follow() {
    const Document& document = bench_.document();
    const bool has_classes = !dock_.state().classes.references.empty();
    const std::uint64_t edition = has_classes ? document.data->edition : 0;
    if (std::exchange(edition_, edition) == edition) return;
    fill_table(*table_, {});
    if (!has_classes) return;
    sizes_.submit<TableRows>([document](Session& session) { return size_rows(session, document); },
                             [this, edition](const Outcome<TableRows>& outcome) {
                               if (edition == edition_)
                                 fill_table(*table_, outcome.value.value_or(TableRows()));
                             });
  }

  SpectraDock& dock_;
  Workbench& bench_;
  Engine::Channel sizes_;
  std::uint64_t edition_ = 0;
  /// The file of labels that the classes were trained on, if any.
  std::optional<LabelFile> trained_;
  QSpinBox* count_ = new QSpinBox;
  QTableWidget* table_ = plain_table("class sizes");
};

}  // namespace

QWidget* make_classes_page(SpectraDock& dock) { return new ClassesPage(dock); }

}  // namespace sounder
