#include "app/window/source_dialog.h"

#include <QFileDialog>

#include "app/window/qt_paths.h"
#include "core/io/reader.h"

namespace sounder {

void ask_for_source(QWidget* parent, const QString& title, const QString& folder, bool or_workspace,
                    const std::function<void(Source)>& chosen) {
  auto* dialog = new QFileDialog(parent, title, folder);
  QStringList filters;
  QStringList any;
  for (const io::Reader& reader : io::readers()) {
    any << QString::fromUtf8(reader.patterns.data(), std::ssize(reader.patterns));
    filters << QString::fromStdString(std::string(reader.name)) + " (" + any.back() + ")";
  }
  filters.prepend(or_workspace ? "Gridded data and workspaces (" + any.join(' ') + " *.sounder)"
                               : "Gridded data (" + any.join(' ') + ")");
  filters << "All files (*)";
  if (or_workspace) filters.insert(1, "Workspaces (*.sounder)");
  dialog->setNameFilters(filters);
  dialog->setOption(QFileDialog::HideNameFilterDetails);
  dialog->setFileMode(QFileDialog::ExistingFiles);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  QObject::connect(dialog, &QFileDialog::filesSelected, parent,
                   [chosen](const QStringList& files) { chosen(source_from(files)); });
  dialog->open();
}

void ask_for_folder(QWidget* parent, const QString& title, const QString& folder,
                    const std::function<void(Source)>& chosen) {
  auto* dialog = new QFileDialog(parent, title, folder);
  dialog->setFileMode(QFileDialog::Directory);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  QObject::connect(dialog, &QFileDialog::filesSelected, parent,
                   [chosen](const QStringList& files) { chosen(source_from(files)); });
  dialog->open();
}

}  // namespace sounder
