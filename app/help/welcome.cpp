#include "app/help/welcome.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QToolButton>

#include "app/help/command_list.h"
#include "app/help/manual.h"
#include "app/help/samples.h"
#include "app/window/main_window.h"
#include "app/window/qt_paths.h"
#include "app/window/recent.h"
#include "views/widget/icons.h"

namespace sounder {
namespace {

QLabel* heading(const QString& text, double scale) {
  auto* label = new QLabel(text);
  QFont font = label->font();
  font.setPointSizeF(font.pointSizeF() * scale);
  font.setWeight(QFont::DemiBold);
  label->setFont(font);
  return label;
}

QLabel* remark(const QString& text) {
  auto* label = new QLabel(text);
  label->setForegroundRole(QPalette::PlaceholderText);
  return label;
}

QToolButton* flat_button(const QString& text, const QIcon& picture,
                         const std::function<void()>& act) {
  auto* button = new QToolButton;
  button->setObjectName(text);
  button->setText(QString(text).replace("&", "&&"));
  button->setIcon(picture);
  button->setAutoRaise(true);
  button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  button->setFocusPolicy(Qt::StrongFocus);
  button->setCursor(Qt::PointingHandCursor);
  QObject::connect(button, &QToolButton::clicked, button, act);
  return button;
}

QLayout* masthead(MainWindow& window) {
  auto* logo = new QLabel;
  logo->setPixmap(icon("sounder").pixmap(QSize(64, 64)));
  auto* open = new QPushButton(icon("open"), "Open…");
  open->setMinimumHeight(34);
  QObject::connect(open, &QPushButton::clicked, open,
                   [&window] { window.opener().ask_for_files(&window); });
  auto* grid = new QGridLayout;
  grid->setHorizontalSpacing(14);
  grid->setVerticalSpacing(0);
  grid->addWidget(logo, 0, 0, 2, 1);
  grid->addWidget(heading("Sounder", 2), 0, 1, Qt::AlignBottom);
  grid->addWidget(remark("Open NetCDF, ENVI, GeoTIFF or HDF4 files, or drop them here."), 1, 1,
                  Qt::AlignTop);
  grid->addWidget(open, 0, 2, 2, 1);
  grid->setColumnStretch(1, 1);
  return grid;
}

QLayout* sample_cards(MainWindow& window) {
  auto* grid = new QGridLayout;
  grid->setVerticalSpacing(0);
  int column = 0;
  for (const SampleFile& sample : samples()) {
    QToolButton* card =
        flat_button(sample.title, QIcon(manual_folder() + "/docs/images/" + sample.picture),
                    [&window, sample] { window.opener().open(sample.source()); });
    card->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
    card->setIconSize({192, 96});
    card->setToolTip(plain_tooltip(to_qt_path(sample.path)));
    grid->addWidget(card, 0, column, Qt::AlignHCenter);
    grid->addWidget(remark(sample.description), 1, column++, Qt::AlignHCenter);
  }
  if (column == 0) grid->addWidget(remark("No samples are installed."));
  return grid;
}

QBoxLayout* column_under(const QString& title) {
  auto* column = new QVBoxLayout;
  column->setSpacing(0);
  column->addWidget(heading(title, 1.2));
  column->addSpacing(6);
  return column;
}

QLayout* recent_files(MainWindow& window) {
  constexpr std::size_t kMost = 5;
  QBoxLayout* column = column_under("Recent");
  std::vector<Source> sources = recent_sources();
  sources.resize(std::min(sources.size(), kMost));
  for (const Source& source : sources) {
    const QString name = window.fontMetrics().elidedText(name_of(source), Qt::ElideMiddle, 320);
    QToolButton* button = flat_button(name, icon(name.endsWith(".sounder") ? "figure" : "open"),
                                      [&window, source] { window.opener().open(source); });
    button->setToolTip(plain_tooltip(to_qt_path(source.paths.front())));
    column->addWidget(button);
  }
  if (sources.empty())
    column->addWidget(remark("Files and workspaces that you open will be here."));
  column->addStretch();
  return column;
}

QLayout* lessons(MainWindow& window) {
  QBoxLayout* column = column_under("Learn");
  for (const Tutorial& own : kTutorials)
    column->addWidget(
        flat_button(own.title, icon("manual"), [&window, own] { show_manual(&window, own.page); }));
  column->addWidget(
      flat_button("Keyboard shortcuts", icon("keyboard"), [&window] { show_shortcuts(window); }));
  column->addStretch();
  return column;
}

QWidget* welcome_page(MainWindow& window) {
  auto* lists = new QHBoxLayout;
  lists->addLayout(lessons(window));
  lists->addSpacing(40);
  lists->addLayout(recent_files(window));
  lists->addStretch();
  QBoxLayout* cards = column_under("Samples");
  cards->addLayout(sample_cards(window));
  auto* column = new QVBoxLayout;
  column->setSpacing(26);
  column->addStretch(2);
  for (QLayout* part : std::initializer_list<QLayout*>{masthead(window), cards, lists})
    column->addLayout(part);
  column->addStretch(3);
  auto* page = new QWidget;
  auto* centred = new QHBoxLayout(page);
  centred->addStretch();
  centred->addLayout(column);
  centred->addStretch();
  page->setBackgroundRole(QPalette::Base);
  return page;
}

/// Filled when it is first shown, so that a start with a file doesn't wait for its pictures.
class Welcome final : public QScrollArea {
 public:
  explicit Welcome(MainWindow& window) : window_(window) {
    setObjectName("welcome");
    setFrameShape(QFrame::NoFrame);
    setWidgetResizable(true);
  }

 private:
  void showEvent(QShowEvent* event) override {
    if (widget() == nullptr) setWidget(welcome_page(window_));
    QScrollArea::showEvent(event);
  }

  MainWindow& window_;
};

}  // namespace

QWidget* make_welcome(MainWindow& window) { return new Welcome(window); }

}  // namespace sounder
