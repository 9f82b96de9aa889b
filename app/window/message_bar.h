#pragma once

#include <QFrame>

class QLabel;
class QPushButton;

namespace sounder {

/// A strip that tells of errors and notices without stopping the user.
class MessageBar final : public QFrame {
 public:
  MessageBar();

  void show_error(const std::string& text);
  /// `details`, if given, is offered as a button.
  void show_notice(const std::string& text, std::function<void()> details = {});
  /// Hides an error, which the user has since got past. A notice stays.
  void clear_error();

  /// "" while it is hidden.
  QString text() const;

 private:
  void paintEvent(QPaintEvent* event) override;
  void present(const std::string& text, const QColor& accent);

  QLabel* label_;
  QPushButton* button_;
  std::function<void()> details_;
  QColor accent_;
  bool is_error_ = false;
};

}  // namespace sounder
