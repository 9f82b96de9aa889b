#include "app/window/source_dialog.h"

#include <QFileDialog>

#include "app/window/qt_paths.h"

namespace sounder {

void ask_for_source(QWidget* parent, const QString& title, const QString& folder, bool or_workspace,
                    const std::function<void(Source)>& chosen) {
  auto* dialog = new QFileDialog(parent, title, folder);
  const QString netcdf = "*.nc *.nc4 *.cdf";
  const QString envi = "*.hdr *.img *.dat *.raw *.bsq *.bil *.bip *.sli";
  const QString gdal = "*.tif *.tiff *.hdf";
  const QString any = QString("%1 %2 %3 *.csv").arg(netcdf, envi, gdal);
  QStringList filters{or_workspace ? "Gridded data and workspaces (" + any + " *.sounder)"
                                   : "Gridded data (" + any + ")",
                      "NetCDF (" + netcdf + ")", "ENVI (" + envi + ")",
                      "GeoTIFF and HDF4 (" + gdal + ")", "All files (*)"};
  if (or_workspace) filters.insert(1, "Workspaces (*.sounder)");
  dialog->setNameFilters(filters);
  dialog->setOption(QFileDialog::HideNameFilterDetails);
  dialog->setFileMode(QFileDialog::ExistingFiles);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  QObject::connect(dialog, &QFileDialog::filesSelected, parent,
                   [chosen](const QStringList& files) { chosen(source_from(files)); });
  dialog->open();
}

}  // namespace sounder
