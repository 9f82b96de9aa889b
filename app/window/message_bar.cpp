#include "app/window/message_bar.h"

#include <QLayout>
#include <QPushButton>
#include <QToolButton>

#include <algorithm>

#include "views/widget/icons.h"

namespace sounder {

MessageBar::MessageBar() {
  auto* dismiss = new QToolButton;
  dismiss->setIcon(icon("clear"));
  dismiss->setToolTip("Dismiss");
  dismiss->setAutoRaise(true);
  layout()->addWidget(dismiss);
  connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
  connect(button(), &QPushButton::clicked, this, [this] { details_(); });
}

void MessageBar::show_error(const std::string& text) { present(text, Tone::error, ""); }

void MessageBar::show_notice(const std::string& text, std::function<void()> details,
                             const DatasetPtr& about) {
  about_.reset();
  if (about) about_ = about;
  details_ = std::move(details);
  present(text, Tone::notice, details_ ? "Details…" : "");
}

void MessageBar::drop_stale_notice(const Document& document) {
  if (tone() == Tone::notice && about_ &&
      std::ranges::count(document.inputs, about_->lock(), &Input::opened) == 0)
    hide();
}

void MessageBar::clear_error() {
  if (tone() == Tone::error) hide();
}

}  // namespace sounder
