#include "views/widget/view_panel.h"

#include <QComboBox>
#include <QFormLayout>
#include <QFrame>
#include <QLabel>
#include <QListView>
#include <QScreen>
#include <QSplitter>
#include <QToolButton>

#include "core/state/program.h"
#include "views/widget/figure_widget.h"
#include "views/widget/icons.h"

namespace sounder {
namespace {

void show_below(QWidget* popup, const QWidget* button) {
  popup->adjustSize();
  const QRect screen = button->screen()->availableGeometry();
  QPoint at = button->mapToGlobal(QPoint(button->width() - popup->width(), button->height()));
  at.setX(std::max(at.x(), screen.left()));
  at.setY(std::min(at.y(), screen.bottom() - popup->height()));
  popup->move(at);
  popup->show();
}

}  // namespace

ViewPanel::ViewPanel(Workbench& bench, int view)
    : bench_(bench), view_(view), figure_(new FigureWidget(bench, view)), bar_(new QHBoxLayout) {
  auto* popup = new QFrame(this, Qt::Popup);
  popup->setFrameShape(QFrame::StyledPanel);
  form_ = new QFormLayout(popup);
  auto* top = new QHBoxLayout;
  top->setContentsMargins(6, 3, 2, 3);
  top->setSpacing(0);
  bar_->setSpacing(4);
  top->addLayout(bar_, 1);
  top->addSpacing(4);
  const auto add_button = [&](const char* name, const QString& tip) {
    auto* button = new QToolButton;
    button->setObjectName(name);
    button->setIcon(icon(name));
    button->setToolTip(tip);
    button->setAutoRaise(true);
    top->addWidget(button);
    return button;
  };
  QToolButton* options = add_button("options", "Colours and other options");
  connect(options, &QToolButton::clicked, this, [popup, options] { show_below(popup, options); });
  connect(add_button("export", "Export this view as a picture"), &QToolButton::clicked, this,
          [this] { bench_.export_view(view_); });
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(top);
  layout->addWidget(figure_, 1);

  const ViewState state = bench.document().find_view(view)->state;
  setWindowTitle(kind_of(state).title);
  std::visit([this]<class State>(const State&) { add_controls<State>(*this); }, state);
  if (form_->rowCount() == 0) options->hide();

  auto* origin = new QLabel;
  origin->setEnabled(false);
  bar_->insertWidget(0, origin, 1);
  bench.observe(origin, [this, origin] {
    const View* own = bench_.document().find_view(view_);
    const int block = own != nullptr ? block_of(own->state) : 0;
    origin->setText(QString("Drawn by the program's render block %1").arg(block));
    origin->setVisible(block != 0);
  });
}

void ViewPanel::add(const QString& name, const QString& label, QWidget* control,
                    const std::function<bool()>& shown) {
  control->setObjectName(name);
  control->setAccessibleName(name);
  std::vector<QWidget*> parts{control};
  if (!label.isEmpty()) parts.insert(parts.begin(), new QLabel(label));
  for (QWidget* part : parts) {
    part->setParent(this);
    bar_->addWidget(part);
    if (shown) bench_.observe(part, [part, shown] { part->setVisible(shown()); });
  }
}

void ViewPanel::add_above(const QString& name, QWidget* widget) {
  widget->setObjectName(name);
  auto* splitter = new QSplitter(Qt::Vertical);
  delete layout()->replaceWidget(figure_, splitter);
  splitter->addWidget(widget);
  splitter->addWidget(figure_);
  splitter->setStretchFactor(1, 1);
  splitter->setCollapsible(1, false);
}

void ViewPanel::add_option(const QString& name, const QString& label, QWidget* control,
                           const std::function<bool()>& applies) {
  control->setObjectName(name);
  form_->addRow(label, control);
  if (applies) bench_.observe(control, [control, applies] { control->setEnabled(applies()); });
}

void ViewPanel::hide_option(const QString& name) {
  form_->setRowVisible(form_->parentWidget()->findChild<QWidget*>(name), false);
}

void ViewPanel::add_color_options(const Binding<ColorScale>& scale, const QStringList& ranges,
                                  const std::function<bool()>& applies) {
  using Mode = ColorScale::Range;
  // The limits show the range in use, and editing either one types that range in.
  const Binding<Interval> limits{[this, scale] {
                                   const Figure* figure = figure_->figure();
                                   const bool automatic = scale.get().range != Mode::typed &&
                                                          figure != nullptr && figure->color_bar &&
                                                          !figure->color_bar->value_at;
                                   return automatic ? figure->color_bar->range : scale.get().typed;
                                 },
                                 [scale](Interval typed) {
                                   ColorScale next = scale.get();
                                   next.range = Mode::typed;
                                   next.typed = typed;
                                   scale.set(next);
                                 }};
  const Binding<int> position = scale.at(&ColorScale::range).position();
  const Binding<int> range{position.get, [=](int chosen) {
                             static_cast<Mode>(chosen) == Mode::typed ? limits.set(limits.get())
                                                                      : position.set(chosen);
                           }};
  QComboBox* range_box = controls::choice(bench_, range, ranges);
  for (int i = 0; i < ranges.size(); ++i) {
    static_cast<QListView*>(range_box->view())->setRowHidden(i, ranges[i].isEmpty());
  }
  add_option("colour map", "Colour map", controls::color_map(bench_, scale.at(&ColorScale::map)),
             applies);
  add_option("scale", "Scale",
             controls::choice(bench_, scale.at(&ColorScale::logarithmic).position(),
                              {"Linear", "Logarithmic"}),
             applies);
  add_option("range", "Range", range_box, applies);
  add_option("low", "From", controls::number(bench_, limits.at(&Interval::low)), applies);
  add_option("high", "To", controls::number(bench_, limits.at(&Interval::high)), applies);
}

}  // namespace sounder
