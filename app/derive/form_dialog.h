#pragma once

#include <QDialog>

#include "views/widget/workbench.h"

class QComboBox;
class QFormLayout;
class QLabel;
class QPushButton;

namespace sounder {

/// A dialog whose few choices make up one command. It tries the command after every change, shows
/// any error beneath the choices, and enables OK only without one. It closes when other data opens.
class FormDialog : public QDialog {
 protected:
  FormDialog(Workbench& bench, const QString& title, const QString& help, QWidget* parent);

  /// The command for the current choices. Throws UsageError.
  virtual Command command() = 0;
  /// To call after each change, and once the rows are there.
  void check();

  /// A list of the variables, in which any expression can be typed.
  QComboBox* field_box(const std::string& start);
  static std::string text_of(const QComboBox& box);

  Workbench& bench() const { return bench_; }
  QFormLayout& form() const { return *form_; }

 private:
  void showEvent(QShowEvent* event) override;

  Workbench& bench_;
  QFormLayout* form_;
  QLabel* problem_;
  QPushButton* ok_ = nullptr;
};

}  // namespace sounder
