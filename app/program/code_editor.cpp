#include "app/program/code_editor.h"

#include <QCompleter>
#include <QFontDatabase>
#include <QGuiApplication>
#include <QHeaderView>
#include <QPainter>
#include <QScrollBar>
#include <QStandardItemModel>
#include <QTextBlock>
#include <QTreeView>

#include "app/program/completion.h"
#include "app/program/highlighter.h"

namespace sounder {

namespace {

/// Asks the application's palette, since a widget's palette follows a change of theme only later.
bool is_dark() { return QGuiApplication::palette().color(QPalette::Base).lightness() < 128; }

}  // namespace

class CodeEditor::Gutter final : public QWidget {
 public:
  using QWidget::QWidget;

 private:
  void paintEvent(QPaintEvent* /*event*/) override {
    static_cast<CodeEditor*>(parentWidget())->paint_gutter();
  }
};

CodeEditor::CodeEditor()
    : highlighter_(new SyntaxHighlighter(document())),
      gutter_(new Gutter(this)),
      offers_(new QStandardItemModel(this)),
      completer_(new QCompleter(offers_, this)) {
  QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
  fixed.setPointSizeF(font().pointSizeF());
  setFont(fixed);
  setLineWrapMode(NoWrap);
  setTabStopDistance(2 * fontMetrics().horizontalAdvance(' '));
  connect(this, &QPlainTextEdit::blockCountChanged, this, [this] { place_gutter(); });
  connect(this, &QPlainTextEdit::updateRequest, gutter_, [this] { gutter_->update(); });

  auto* list = new QTreeView;
  list->setHeaderHidden(true);
  list->setRootIsDecorated(false);
  list->header()->setStretchLastSection(false);
  list->setAllColumnsShowFocus(true);
  completer_->setPopup(list);
  completer_->setWidget(this);
  completer_->setCaseSensitivity(Qt::CaseInsensitive);
  connect(completer_, qOverload<const QString&>(&QCompleter::activated), this,
          [this](const QString& chosen) {
            QTextCursor cursor = textCursor();
            cursor.movePosition(QTextCursor::Left, QTextCursor::KeepAnchor,
                                static_cast<int>(last_word(before_cursor()).size()));
            cursor.insertText(chosen);
          });
}

void CodeEditor::set_dataset(DatasetPtr dataset) {
  if (dataset == dataset_) return;
  dataset_ = std::move(dataset);
  restyle();
}

QColor CodeEditor::fault_color() { return is_dark() ? 0xff7b72 : 0xc01c28; }

void CodeEditor::restyle() {
  std::set<QString> names;
  for (const std::string& name : dataset_ ? dataset_->names() : std::vector<std::string>()) {
    names.insert(QString::fromStdString(name));
  }
  highlighter_->restyle(is_dark(), std::move(names));
}

void CodeEditor::replace_text(const QString& text) {
  QTextCursor all(document());
  all.select(QTextCursor::Document);
  all.insertText(text);
  moveCursor(QTextCursor::Start);
}

void CodeEditor::mark_fault(int position) {
  fault_ = std::min(position, document()->characterCount() - 1);
  QList<QTextEdit::ExtraSelection> marks;
  if (fault_ >= 0) {
    QTextEdit::ExtraSelection line{QTextCursor(document())};
    line.cursor.setPosition(fault_);
    QTextEdit::ExtraSelection word = line;
    QColor wash = fault_color();
    wash.setAlpha(28);
    line.format.setBackground(wash);
    line.format.setProperty(QTextFormat::FullWidthSelection, true);
    word.cursor.movePosition(QTextCursor::EndOfWord, QTextCursor::KeepAnchor);
    if (!word.cursor.hasSelection()) {
      word.cursor.movePosition(word.cursor.atBlockEnd() ? QTextCursor::Left : QTextCursor::Right,
                               QTextCursor::KeepAnchor);
    }
    word.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
    word.format.setUnderlineColor(fault_color());
    word.format.setForeground(fault_color());
    marks = {line, word};
  }
  setExtraSelections(marks);
}

QString CodeEditor::before_cursor() const {
  constexpr int kReach = 400;
  QTextCursor cursor = textCursor();
  cursor.clearSelection();
  cursor.setPosition(std::max(0, cursor.position() - kReach), QTextCursor::KeepAnchor);
  return cursor.selectedText();
}

void CodeEditor::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  const bool chooses = key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Tab;
  if (completer_->popup()->isVisible() && (chooses || key == Qt::Key_Escape)) {
    event->ignore();  // the completer acts on it
    return;
  }
  const bool asked = key == Qt::Key_Space && event->modifiers() == Qt::ControlModifier;
  if (!asked && !indent(*event)) QPlainTextEdit::keyPressEvent(event);
  const bool typed = !event->text().isEmpty() && event->text()[0].isPrint();
  if (asked || typed || (key == Qt::Key_Backspace && completer_->popup()->isVisible())) {
    offer_completions(asked);
  } else if (key != Qt::Key_Shift) {
    completer_->popup()->hide();
  }
}

bool CodeEditor::indent(const QKeyEvent& event) {
  QTextCursor cursor = textCursor();
  const QString line = cursor.block().text().left(cursor.positionInBlock());
  qsizetype margin = 0;
  while (margin < line.size() && line[margin].isSpace()) ++margin;
  if (cursor.hasSelection()) return false;
  if (event.key() == Qt::Key_Tab) {
    cursor.insertText("  ");
  } else if (event.key() == Qt::Key_Return || event.key() == Qt::Key_Enter) {
    cursor.insertText("\n" + line.left(margin) + (line.trimmed().endsWith('{') ? "  " : ""));
  } else if (event.text() == "}" && margin == line.size() && line.endsWith("  ")) {
    cursor.movePosition(QTextCursor::Left, QTextCursor::KeepAnchor, 2);
    cursor.insertText("}");
  } else {
    return false;
  }
  ensureCursorVisible();
  return true;
}

void CodeEditor::offer_completions(bool asked) {
  auto* list = static_cast<QTreeView*>(completer_->popup());
  const QString word = last_word(before_cursor());
  const bool in_comment =
      textCursor().block().text().left(textCursor().positionInBlock()).contains("//");
  offers_->clear();
  if (asked || (word.size() >= 2 && !word[0].isDigit() && !in_comment)) {
    for (const auto& [text, meaning] : completions(dataset_.get(), toPlainText())) {
      // A whole word needs no help, and Enter after it should start a line.
      if (text == word && !asked) {
        offers_->clear();
        break;
      }
      if (!text.mid(text.startsWith('`') ? 1 : 0).startsWith(word, Qt::CaseInsensitive)) continue;
      auto* note = new QStandardItem(meaning);
      note->setForeground(palette().placeholderText());
      offers_->appendRow({new QStandardItem(text), note});
    }
  }
  if (offers_->rowCount() == 0) {
    list->hide();
    return;
  }
  QRect place = cursorRect().translated(viewport()->pos());
  list->resizeColumnToContents(0);
  list->resizeColumnToContents(1);
  place.setWidth(std::min(520, list->header()->length() +
                                   (offers_->rowCount() > completer_->maxVisibleItems() ? 20 : 4)));
  completer_->complete(place);
  list->setCurrentIndex(completer_->completionModel()->index(0, 0));
}

void CodeEditor::resizeEvent(QResizeEvent* event) {
  QPlainTextEdit::resizeEvent(event);
  place_gutter();
}

void CodeEditor::changeEvent(QEvent* event) {
  QPlainTextEdit::changeEvent(event);
  if (event->type() != QEvent::PaletteChange) return;
  restyle();
  mark_fault(fault_);
}

void CodeEditor::place_gutter() {
  const int room =
      fontMetrics().horizontalAdvance(QString::number(std::max(10, blockCount()))) + 12;
  setViewportMargins(room, 0, 0, 0);
  gutter_->setGeometry(contentsRect().left(), contentsRect().top(), room, contentsRect().height());
}

void CodeEditor::paint_gutter() {
  QPainter painter(gutter_);
  painter.fillRect(gutter_->rect(), palette().alternateBase());
  for (QTextBlock line = firstVisibleBlock(); line.isValid(); line = line.next()) {
    const QRectF box = blockBoundingGeometry(line).translated(contentOffset());
    if (box.top() > height()) break;
    painter.setPen(line.contains(fault_) ? fault_color()
                                         : palette().color(QPalette::PlaceholderText));
    painter.drawText(QRectF(0, box.top(), gutter_->width() - 6, box.height()), Qt::AlignRight,
                     QString::number(line.blockNumber() + 1));
  }
}

}  // namespace sounder
