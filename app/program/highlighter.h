#pragma once

#include <QSyntaxHighlighter>

#include <set>

namespace sounder {

/// Colours the field language, to suit a light or a dark ground.
class SyntaxHighlighter final : public QSyntaxHighlighter {
 public:
  explicit SyntaxHighlighter(QTextDocument* text);

  /// `variables` are the data set's.
  void restyle(bool dark, std::set<QString> variables);

 private:
  void highlightBlock(const QString& line) override;

  bool dark_ = false;
  std::set<QString> keywords_;
  std::set<QString> functions_;
  std::set<QString> variables_;
};

}  // namespace sounder
