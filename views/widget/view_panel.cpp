#include "views/widget/view_panel.h"

#include <QFormLayout>
#include <QFrame>
#include <QLabel>
#include <QScreen>
#include <QSplitter>
#include <QToolButton>

#include "core/state/program.h"
#include "core/state/view_title.h"
#include "views/widget/figure_widget.h"
#include "views/widget/icons.h"
#include "views/widget/option_controls.h"

namespace sounder {
namespace {

constexpr int kButtonGap = 4;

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
    : bench_(bench),
      view_(view),
      figure_(new FigureWidget(bench, view)),
      bar_(new QHBoxLayout(new QWidget)),
      top_(new QHBoxLayout) {
  auto* popup = new QFrame(this, Qt::Popup);
  popup->setFrameShape(QFrame::StyledPanel);
  form_ = new QFormLayout;
  popup_layout_ = new QVBoxLayout(popup);
  popup_layout_->addLayout(form_);
  top_->setContentsMargins(6, 3, 2, 3);
  top_->setSpacing(0);
  bar_->setSpacing(4);
  bar_->setContentsMargins({});
  top_->addWidget(bar_->parentWidget(), 1);
  top_->addStretch();
  top_->addSpacing(kButtonGap);
  connect(add_button("export", "Export this view as a picture, or its numbers as a table"),
          &QToolButton::clicked, this, [this] { bench_.export_view(view_); });
  options_ = add_button("options", "Colours and other options");
  connect(options_, &QToolButton::clicked, this, [this, popup] { show_below(popup, options_); });
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->setSizeConstraint(QLayout::SetNoConstraint);
  layout->addLayout(top_);
  layout->addWidget(figure_, 1);

  const ViewState state = bench.document().find_view(view)->state;
  bench.observe(this, [this] {
    if (const View* own = bench_.document().find_view(view_))
      setWindowTitle(QString::fromStdString(view_title(bench_.document(), *own)));
  });
  std::visit([this](const auto& own) { add_controls(*this, own); }, state);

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

QToolButton* ViewPanel::add_button(const char* name, const QString& tip) {
  auto* button = new QToolButton;
  button->setObjectName(name);
  button->setIcon(icon(name));
  button->setToolTip(tip);
  button->setAutoRaise(true);
  top_->insertWidget(top_->count() - buttons_++, button);
  return button;
}

QSize ViewPanel::minimumSizeHint() const { return figure_->minimumSize() + QSize(0, 30); }

int ViewPanel::width_for_bar() const {
  const QMargins margins = top_->contentsMargins();
  return bar_->minimumSize().width() + buttons_ * options_->sizeHint().width() + kButtonGap +
         margins.left() + margins.right();
}

bool ViewPanel::event(QEvent* event) {
  if (event->type() == QEvent::Resize || event->type() == QEvent::LayoutRequest) {
    QWidget* bar = bar_->parentWidget();
    const bool fits = width_for_bar() <= width();
    if (fits != (bar->parentWidget() == this)) {
      fits ? top_->insertWidget(0, bar, 1) : popup_layout_->insertWidget(0, bar);
      bar->show();
    }
    options_->setVisible(!fits || form_->rowCount() > 0);
  }
  return QWidget::event(event);
}

void ViewPanel::add(const QString& name, const QString& label, QWidget* control,
                    const std::function<bool()>& shown) {
  control->setObjectName(name);
  control->setAccessibleName(name);
  std::vector<QWidget*> parts{control};
  if (!label.isEmpty()) parts.insert(parts.begin(), new QLabel(label));
  for (QWidget* part : parts) {
    part->setParent(bar_->parentWidget());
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
                           const std::function<bool()>& applies,
                           const std::function<bool()>& shown) {
  control->setObjectName(name);
  form_->addRow(label, control);
  bench_.observe(control, [this, control, applies, shown] {
    control->setEnabled(applies());
    if (shown && shown() != form_->isRowVisible(control)) form_->setRowVisible(control, shown());
  });
}

}  // namespace sounder
