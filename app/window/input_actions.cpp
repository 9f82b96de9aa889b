#include "app/window/input_actions.h"

#include <QFileInfo>
#include <QInputDialog>
#include <QMenu>

#include "app/window/panels.h"
#include "app/window/qt_paths.h"
#include "app/window/source_dialog.h"
#include "core/state/commands.h"
#include "core/workspace/rename.h"

namespace sounder {
namespace {

using Inputs = std::vector<Input>;

/// Has `edit` change the document's inputs, if the named input is still among them, and opens them.
void edit_input(MainWindow& window, const std::string& name,
                const std::function<void(Inputs&, Inputs::iterator)>& edit,
                std::function<Command(Inputs)> make) {
  Inputs inputs = window.bench().document().inputs;
  const auto own = std::ranges::find(inputs, name, &Input::name);
  if (own == inputs.end()) return;
  edit(inputs, own);
  window.opener().change_inputs(std::move(inputs), std::move(make));
}

QString data_folder(MainWindow& window) {
  return QFileInfo(to_qt_path(window.bench().document().inputs.back().source.paths.at(0))).path();
}

void rename_input(MainWindow& window, const std::string& name) {
  auto* dialog = new QInputDialog(&window);
  dialog->setWindowTitle("Rename Data Set");
  dialog->setLabelText("Its variables are NAME.variable in expressions. Name:");
  dialog->setTextValue(QString::fromStdString(name));
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  QObject::connect(
      dialog, &QInputDialog::textValueSelected, &window, [&window, name](const QString& text) {
        edit_input(
            window, name, [&](Inputs&, auto own) { own->name = text.trimmed().toStdString(); },
            commands::rename_input);
      });
  dialog->open();
}

void replace_input(MainWindow& window, const std::string& name) {
  ask_for_source(&window, "Replace Data Set", data_folder(window), false,
                 [&window, name](const Source& source) {
                   edit_input(
                       window, name,
                       [&](Inputs&, auto own) {
                         *own = {name, source};
                       },
                       [](Inputs inputs) {
                         return commands::set_inputs("Replace Data Set", std::move(inputs));
                       });
                 });
}

}  // namespace

void add_input(MainWindow& window) {
  ask_for_source(&window, "Add Data", data_folder(window), false, [&window](const Source& source) {
    Inputs inputs = window.bench().document().inputs;
    inputs.push_back({name_for(source, inputs), source});
    window.opener().change_inputs(std::move(inputs), [](Inputs all) {
      return commands::set_inputs("Add Data", std::move(all));
    });
  });
}

void offer_input_actions(QMenu& menu, MainWindow& window, const std::string& name) {
  const Inputs& inputs = window.bench().document().inputs;
  const std::size_t number = std::ranges::find(inputs, name, &Input::name) - inputs.begin();
  menu.addAction("Re&name…", &window, [&window, name] { rename_input(window, name); });
  menu.addAction("Re&place…", &window, [&window, name] { replace_input(window, name); });
  menu.addAction("&Information and Corrections…", &window, [&window, number] {
    if (number < window.bench().document().inputs.size())
      show_file_information(window.bench(), window.opener(), &window, number);
  });
  QAction* remove = menu.addAction("&Remove", &window, [&window, name] {
    edit_input(
        window, name,
        [](Inputs& all, auto own) {
          if (all.size() > 1) all.erase(own);
        },
        commands::remove_input);
  });
  remove->setEnabled(inputs.size() > 1);
}

}  // namespace sounder
