#include "app/window/activity_bar.h"

#include <QAbstractEventDispatcher>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

#include "views/widget/icons.h"

namespace sounder {

ActivityBar::ActivityBar(Workbench& bench, Opener& opener, MessageBar& messages)
    : bench_(bench),
      opener_(opener),
      messages_(messages),
      hint_(new QLabel),
      backend_(new QLabel),
      progress_(new QProgressBar) {
  auto* stop = new QToolButton;
  stop->setObjectName("stop");
  stop->setText("Stop");
  stop->setMaximumHeight(20);
  connect(stop, &QToolButton::clicked, this, [this] {
    opener_.cancel();
    bench_.engine().cancel_all();
  });
  stop_ = stop;
  progress_->setFixedSize(160, 16);
  hint_->setMinimumWidth(1);
  hint_->setIndent(4);
  hint_->setForegroundRole(QPalette::PlaceholderText);
  backend_->setTextFormat(Qt::PlainText);
  backend_->setMinimumHeight(20);
  backend_->setContentsMargins(0, 0, 4, 0);
  addWidget(hint_, 1);
  for (QWidget* part : std::initializer_list<QWidget*>{progress_, stop_, backend_})
    addPermanentWidget(part);
  bench.observe(this, [this] {
    const QString drag =
        bench_.preferences().brush
            ? "Drag to select (Shift adds, Ctrl subtracts, both intersect) · right-drag pans"
            : "Drag to pan";
    hint_->setText(bench_.document().data ? drag + " · wheel zooms · double-click zooms out" : "");
  });
  timer_.setSingleShot(true);
  connect(&timer_, &QTimer::timeout, this, [this] { poll(); });
  // Polling whenever the event loop sleeps or wakes catches all new work, since work starts on this
  // thread. Both signals are needed, since a loop that always has events never sleeps.
  using Dispatcher = QAbstractEventDispatcher;
  for (const auto turn : {&Dispatcher::aboutToBlock, &Dispatcher::awake}) {
    connect(Dispatcher::instance(), turn, this, [this] {
      if (!timer_.isActive()) poll();
    });
  }
  poll();
}

void ActivityBar::poll() {
  constexpr std::chrono::milliseconds kQuiet(400);
  const Engine::Status status = bench_.engine().status();
  const std::optional<double> opening = opener_.progress();
  const auto now = std::chrono::steady_clock::now();
  if (opening || !bench_.engine().idle()) timer_.start(100);
  opening_since_ = opening ? std::optional(opening_since_.value_or(now)) : std::nullopt;
  const bool long_work =
      now - std::min(opening_since_.value_or(now), status.busy_since.value_or(now)) > kQuiet;
  progress_->setFormat(opening ? "Opening %p%" : "%p%");
  progress_->setValue(static_cast<int>(100 * opening.value_or(status.progress)));
  progress_->setVisible(long_work);
  stop_->setVisible(long_work);

  const QString reason = QString::fromStdString(status.fallback_reason);
  backend_->setText(QString::fromStdString(status.hardware) +
                    (reason.isEmpty() || status.device_failed ? "" : " (" + reason + ")"));
  backend_->setToolTip(reason.isEmpty() ? ""
                                        : plain_tooltip("Computing on the CPU, because " + reason));
  if (status.device_failed && !std::exchange(told_of_fallback_, true)) {
    messages_.show_notice("Sounder now computes on the CPU, because " + status.fallback_reason +
                          ".");
  }
}

}  // namespace sounder
