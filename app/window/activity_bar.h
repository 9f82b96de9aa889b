#pragma once

#include <QStatusBar>
#include <QTimer>

#include "app/window/message_bar.h"
#include "app/window/opener.h"

class QLabel;
class QProgressBar;

namespace sounder {

/// The status bar: what computes, how far long work has come, and a button that stops it.
class ActivityBar final : public QStatusBar {
 public:
  ActivityBar(Workbench& bench, Opener& opener, MessageBar& messages);

 private:
  void poll();

  Workbench& bench_;
  Opener& opener_;
  MessageBar& messages_;
  QLabel* hint_;
  QLabel* backend_;
  QProgressBar* progress_;
  QWidget* stop_;
  QTimer timer_;
  std::optional<std::chrono::steady_clock::time_point> opening_since_;
  bool told_of_fallback_ = false;
};

}  // namespace sounder
