#pragma once

#include <QPlainTextEdit>

#include "core/data/dataset.h"

class QCompleter;
class QStandardItemModel;

namespace sounder {

class SyntaxHighlighter;

/// Edits a program, with line numbers, colours, completion and a mark for a fault.
class CodeEditor final : public QPlainTextEdit {
 public:
  CodeEditor();

  /// The data set whose variables it offers and colours.
  void set_dataset(DatasetPtr dataset);
  /// Replaces all the text, in one step that can be undone.
  void replace_text(const QString& text);
  /// Marks a fault at a position in the text; -1 removes the mark.
  void mark_fault(int position);
  int fault() const { return fault_; }
  /// The text from a few lines before the cursor up to it.
  QString before_cursor() const;
  static QColor fault_color();

 private:
  class Gutter;

  void keyPressEvent(QKeyEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void changeEvent(QEvent* event) override;

  void restyle();
  void place_gutter();
  void paint_gutter();
  /// Handles a key that indents, and returns whether the key was one.
  bool indent(const QKeyEvent& event);
  void offer_completions(bool asked);

  DatasetPtr dataset_;
  SyntaxHighlighter* highlighter_;
  QWidget* gutter_;
  QStandardItemModel* offers_;
  QCompleter* completer_;
  int fault_ = -1;
};

}  // namespace sounder
