#include "app/program/highlighter.h"

#include <QRegularExpression>

#include "core/lang/builtins/builtin.h"
#include "core/lang/syntax/keywords.h"

namespace sounder {
namespace {

struct Ink {
  QRgb on_light;
  QRgb on_dark;
};

constexpr Ink kComment{0x6a737d, 0x8b949e};
constexpr Ink kKeyword{0xa3259a, 0xe08ae0};
constexpr Ink kFunction{0x1a5fb4, 0x79b8ff};
constexpr Ink kVariable{0x0b7a62, 0x5fd0b0};
constexpr Ink kLiteral{0xb35900, 0xf0b072};

constexpr int kInComment = 1;

}  // namespace

SyntaxHighlighter::SyntaxHighlighter(QTextDocument* text) : QSyntaxHighlighter(text) {
  for (const auto& words : {lang::statement_words(), lang::other_words()}) {
    for (const std::string& word : words) keywords_.insert(QString::fromStdString(word));
  }
  for (const lang::Builtin& builtin : lang::builtins()) {
    functions_.insert(QString::fromStdString(std::string(builtin.name)));
  }
}

void SyntaxHighlighter::restyle(bool dark, std::set<QString> variables) {
  if (dark == dark_ && variables == variables_) return;
  dark_ = dark;
  variables_ = std::move(variables);
  rehighlight();
}

void SyntaxHighlighter::highlightBlock(const QString& line) {
  // A regular expression is used, since the lexer stops at the first fault, and text that is being
  // typed is full of faults.
  static const QRegularExpression piece(
      R"re(//.*|/\*.*?(\*/|$)|"[^"]*"?|`[^`]*`?|\.?\d([eE][-+]|[\w.])*|[A-Za-z_]\w*)re");
  const bool continued = previousBlockState() == kInComment;
  const QString text = continued ? "/*" + line : line;
  const int shift = continued ? 2 : 0;
  setCurrentBlockState(0);
  for (const QRegularExpressionMatch& match : piece.globalMatch(text)) {
    const QString word = match.captured();
    const auto start = static_cast<int>(match.capturedStart());
    const auto paint = [&](const Ink& ink) {
      setFormat(std::max(0, start - shift),
                static_cast<int>(word.size()) - (start == 0 ? shift : 0),
                QColor(dark_ ? ink.on_dark : ink.on_light));
    };
    const bool called = QStringView(text).mid(match.capturedEnd()).trimmed().startsWith('(');
    if (word[0] == '/') {
      paint(kComment);
      if (word[1] == '*' && match.capturedLength(1) == 0) setCurrentBlockState(kInComment);
    } else if (word[0] == '`' || (!called && variables_.contains(word))) {
      paint(kVariable);
    } else if (called && functions_.contains(word)) {
      paint(kFunction);
    } else if (keywords_.contains(word)) {
      paint(kKeyword);
    } else if (!word[0].isLetter() && word[0] != '_') {
      paint(kLiteral);
    }
  }
}

}  // namespace sounder
