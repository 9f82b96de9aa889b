#include "app/figure/figure_dialog.h"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QPushButton>
#include <QScreen>
#include <QTabWidget>

#include "app/window/main_window.h"
#include "views/widget/icons.h"

namespace sounder {
namespace {

QWidget* make_buttons(MainWindow& window, QDialog* dialog) {
  auto* buttons = new QDialogButtonBox;
  const auto add = [&](const QString& text, const char* picture, const QString& tip,
                       const std::function<void()>& act) {
    QPushButton* button = buttons->addButton(text, QDialogButtonBox::ActionRole);
    button->setObjectName(QString(text).remove('&'));
    button->setIcon(icon(picture));
    button->setToolTip(tip);
    QObject::connect(button, &QPushButton::clicked, dialog, act);
    return button;
  };
  add("C&opy", "copy", "Put the figure on the clipboard, as a picture",
      [&window] { window.exporter().copy_figure(); });
  QPushButton* animate = add("&Animate…", "play", "A film, or a figure for each time step or level",
                             [&window, dialog] { ask_for_animation(window, dialog); });
  window.bench().observe(animate, [&window, animate] {
    animate->setEnabled(!animated_axes(window.bench().document()).empty());
  });
  add("&Export…", "export", "As PNG, TIFF, SVG or PDF",
      [&window] { window.exporter().export_figure(); });
  QObject::connect(buttons->addButton(QDialogButtonBox::Close), &QPushButton::clicked, dialog,
                   &QDialog::close);
  return buttons;
}

/// Enter ends the typing in a line, and presses no button.
class FigureDialog final : public QDialog {
 public:
  using QDialog::QDialog;

 private:
  void showEvent(QShowEvent* event) override {
    for (QPushButton* button : findChildren<QPushButton*>()) button->setAutoDefault(false);
    QDialog::showEvent(event);
    for (QPushButton* button : findChildren<QPushButton*>()) button->setDefault(false);
  }
};

}  // namespace

Binding<Page> bind_page(Workbench& bench) {
  return {[&bench] { return bench.document().page; },
          [&bench](const Page& page) {
            bench.apply({"Change Figure", [&](Document& document) { document.page = page; }});
          }};
}

void show_figure_dialog(MainWindow& window) {
  if (auto* open = window.findChild<QDialog*>("figure")) {
    open->raise();
    open->activateWindow();
    return;
  }
  auto* dialog = new FigureDialog(&window);
  dialog->setObjectName("figure");
  dialog->setWindowTitle("Figure");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  auto* size = new QLabel;
  size->setObjectName("figure size");
  size->setTextFormat(Qt::PlainText);
  size->setForegroundRole(QPalette::PlaceholderText);
  auto* tabs = new QTabWidget;
  tabs->addTab(make_panel_list(window), "&Panels");
  tabs->addTab(make_page_form(window.bench()), "Pa&ge");
  auto* layout = new QGridLayout(dialog);
  layout->addWidget(make_page_preview(window, [size](const QString& text) { size->setText(text); }),
                    0, 0);
  layout->addWidget(tabs, 0, 1);
  auto* foot = new QHBoxLayout;
  foot->addWidget(size, 1);
  foot->addWidget(make_buttons(window, dialog));
  layout->addLayout(foot, 1, 0, 1, 2);
  layout->setColumnStretch(0, 1);
  dialog->resize(QSize(1220, 760).boundedTo(window.screen()->availableSize() * 0.9));
  dialog->show();
}

}  // namespace sounder
