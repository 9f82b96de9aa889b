#include "app/window/message_bar.h"

#include <QFontDatabase>
#include <QHBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QToolButton>

#include "views/widget/icons.h"

namespace sounder {

MessageBar::MessageBar() : label_(new QLabel), button_(new QPushButton("Details…")) {
  label_->setTextFormat(Qt::PlainText);
  label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  label_->setWordWrap(true);
  label_->setMinimumWidth(1);
  auto* dismiss = new QToolButton;
  dismiss->setIcon(icon("clear"));
  dismiss->setToolTip("Dismiss");
  dismiss->setAutoRaise(true);
  connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
  connect(button_, &QPushButton::clicked, this, [this] { details_(); });
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(12, 4, 4, 4);
  layout->addWidget(label_, 1);
  layout->addWidget(button_);
  layout->addWidget(dismiss);
  hide();
}

void MessageBar::show_error(const std::string& text) {
  is_error_ = true;
  details_ = nullptr;
  present(text, {220, 50, 47});
}

void MessageBar::show_notice(const std::string& text, std::function<void()> details) {
  is_error_ = false;
  details_ = std::move(details);
  present(text, {225, 160, 20});
}

void MessageBar::clear_error() {
  if (is_error_) hide();
}

QString MessageBar::text() const { return isHidden() ? "" : label_->text(); }

void MessageBar::present(const std::string& text, const QColor& accent) {
  constexpr int kLongest = 700;
  // A caret under an expression lines up only in a fixed font.
  label_->setFont(text.ends_with('^') ? QFontDatabase::systemFont(QFontDatabase::FixedFont)
                                      : font());
  label_->setText(QString::fromStdString(text).left(kLongest));
  button_->setVisible(details_ != nullptr);
  accent_ = accent;
  show();
  update();
}

void MessageBar::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(0, 0, 4, height(), accent_);
  painter.setOpacity(0.18);
  painter.fillRect(rect(), accent_);
}

}  // namespace sounder
