#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QListWidget>

#include "app/derive/derive_menu.h"
#include "app/window/qt_paths.h"
#include "core/base/error.h"
#include "core/io/vectors/vector_file.h"
#include "core/state/regions.h"

namespace sounder {
namespace {

/// By attribute, the values that polygons have.
using PolygonValues = std::map<std::string, std::set<std::string>>;

PolygonValues values_of_polygons(const io::FeatureLayers& layers) {
  PolygonValues all;
  for (const io::FeatureLayer& layer : layers) {
    for (const io::Feature& feature : layer.features) {
      for (std::size_t n = 0; !feature.polygons.empty() && n < layer.attributes.size(); ++n)
        all[layer.attributes[n]].insert(feature.values[n]);
    }
  }
  std::erase_if(all, [](const auto& own) { return own.second.size() < 2; });
  return all;
}

void ask_for_polygons(Workbench& bench, QWidget* parent, const std::string& path,
                      const PolygonValues& values) {
  auto* dialog = new QDialog(parent);
  dialog->setObjectName("region");
  dialog->setWindowTitle("Select From " + QFileInfo(to_qt_path(path)).fileName());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  auto* attribute = new QComboBox;
  auto* list = new QListWidget;
  list->setObjectName("region values");
  list->setSelectionMode(QAbstractItemView::ExtendedSelection);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  auto* form = new QFormLayout(dialog);
  form->addRow("Choose &by", attribute);
  form->addRow("&Polygons\n(none chosen: all)", list);
  form->addRow(buttons);
  QObject::connect(attribute, &QComboBox::currentTextChanged, list,
                   [list, values](const QString& name) {
                     list->clear();
                     const auto own = values.find(name.toStdString());
                     if (own == values.end()) return;
                     for (const std::string& value : own->second)
                       list->addItem(QString::fromStdString(value));
                   });
  for (const auto& [name, own] : values) attribute->addItem(QString::fromStdString(name));
  attribute->setCurrentIndex(std::max(0, attribute->findText("name", Qt::MatchFixedString)));
  QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  QObject::connect(dialog, &QDialog::accepted, list, [&bench, path, attribute, list] {
    std::vector<std::string> choices;
    for (const QListWidgetItem* item : list->selectedItems())
      choices.push_back((attribute->currentText() + "=" + item->text()).toStdString());
    if (bench.document().data)
      bench.apply(commands::select_region(path, choices, bench.preferences().combine));
  });
  dialog->open();
}

}  // namespace

void ask_for_region(Workbench& bench, QWidget* parent) {
  auto* dialog = new QFileDialog(
      parent, "Select From File", "",
      "Polygons (*.geojson *.json *.gpkg *.shp *.zip *.kml *.kmz *.gml *.fgb);;All files (*)");
  dialog->setFileMode(QFileDialog::ExistingFile);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  QObject::connect(
      dialog, &QFileDialog::fileSelected, parent, [&bench, parent](const QString& file) {
        const std::string path = from_qt_path(file);
        try {
          const PolygonValues values = values_of_polygons(*io::read_features(path));
          if (!values.empty()) return ask_for_polygons(bench, parent, path, values);
          if (bench.document().data)
            bench.apply(commands::select_region(path, {}, bench.preferences().combine));
        } catch (const DataError& error) {
          bench.report_error(error.what());
        }
      });
  dialog->open();
}

}  // namespace sounder
