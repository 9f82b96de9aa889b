#pragma once

#include <QTimer>
#include <QWidget>

#include "views/widget/workbench.h"

class QLabel;

namespace sounder {

class CodeEditor;

/// The editor, which runs its text a moment after each change. While the text has a fault, the
/// document keeps the last program that had none.
class ProgramPanel final : public QWidget {
 public:
  explicit ProgramPanel(Workbench& bench);
  /// Keeps the text for the next start.
  ~ProgramPanel() override;

  std::string text() const;
  /// Replaces the text, and runs it.
  void load(const std::string& source);
  void run();
  /// Puts the document's program in the editor, in place of any other text.
  void show_document_program();

 private:
  void showEvent(QShowEvent* event) override;
  void follow_document();
  void finish(const std::string& source, const std::exception_ptr& error);
  void show_status();

  Workbench& bench_;
  CodeEditor* editor_;
  QLabel* status_;
  QTimer pause_;
  Engine::Channel checks_;
  /// The text that was last run, and what was wrong with it.
  std::optional<std::string> tried_;
  QString fault_;
  // The document's program and data set, as this panel last saw them.
  std::string program_;
  std::weak_ptr<const Dataset> opened_;
};

}  // namespace sounder
