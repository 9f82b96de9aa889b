#include "app/help/page_view.h"

#include <QAbstractTextDocumentLayout>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextTable>

namespace sounder {
namespace {

constexpr int kMargin = 20;

void set_block(const QTextBlock& block, const QPalette& palette) {
  QTextCursor cursor(block);
  QTextBlockFormat format = block.blockFormat();
  if (format.headingLevel() > 0) {
    format.setTopMargin(block.blockNumber() == 0 ? 0 : 22);
    format.setBottomMargin(8);
  } else if (format.hasProperty(QTextFormat::BlockCodeFence)) {
    format.setBackground(palette.window());
    format.setNonBreakableLines(false);
  } else if (cursor.currentTable() == nullptr) {
    format.setTopMargin(block.textList() != nullptr ? 4 : 9);
    format.setBottomMargin(block.textList() != nullptr ? 4 : 9);
  }
  cursor.setBlockFormat(format);
}

void set_table(QTextTable& table, const QPalette& palette) {
  QTextTableFormat format = table.format();
  format.setBorderCollapse(true);
  format.setBorder(1);
  format.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
  format.setBorderBrush(palette.mid());
  format.setCellPadding(5);
  format.setTopMargin(6);
  format.setBottomMargin(10);
  table.setFormat(format);
}

}  // namespace

PageView::PageView() {
  setObjectName("page");
  setOpenLinks(false);
  // The scroll bar always shows, since its appearing would change the page's width and layout
  // again.
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
  QFont larger = font();
  larger.setPointSizeF(larger.pointSizeF() * 1.1);
  setFont(larger);
}

void PageView::present(const QString& markdown, const QString& folder) {
  folder_ = folder;
  document()->setMarkdown(markdown,
                          QTextDocument::MarkdownFeatures(QTextDocument::MarkdownDialectGitHub) |
                              QTextDocument::MarkdownNoHTML);
  document()->setDocumentMargin(kMargin);
  for (QTextBlock block = document()->begin(); block.isValid(); block = block.next())
    set_block(block, palette());
  for (QTextFrame* frame : document()->rootFrame()->childFrames()) {
    if (auto* table = qobject_cast<QTextTable*>(frame)) set_table(*table, palette());
  }
  fit_pictures();
  moveCursor(QTextCursor::Start);
}

void PageView::fit_pictures() {
  const double room = std::max(100, viewport()->width() - 2 * kMargin - 48) * devicePixelRatioF();
  for (const QTextFormat& format : document()->allFormats()) {
    if (!format.isImageFormat()) continue;
    const QString name = format.toImageFormat().name();
    QImage picture(folder_ + "/" + name);
    if (picture.isNull()) continue;
    const double width = std::min(room, picture.width() * devicePixelRatioF());
    picture.convertTo(QImage::Format_ARGB32_Premultiplied);  // Qt dithers one with a palette
    picture = picture.scaledToWidth(static_cast<int>(width), Qt::SmoothTransformation);
    picture.setDevicePixelRatio(devicePixelRatioF());
    document()->addResource(QTextDocument::ImageResource, name, picture);
  }
  document()->markContentsDirty(0, document()->characterCount());
}

void PageView::resizeEvent(QResizeEvent* event) {
  QTextBrowser::resizeEvent(event);
  fit_pictures();
}

void PageView::go_to_heading(const QString& anchor) {
  static const QRegularExpression punctuation("[^\\w -]");
  for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
    if (block.blockFormat().headingLevel() == 0) continue;
    if (block.text().toLower().remove(punctuation).replace(' ', '-') != anchor) continue;
    const QRectF place = document()->documentLayout()->blockBoundingRect(block);
    verticalScrollBar()->setValue(static_cast<int>(place.top()) - kMargin);
    return;
  }
}

void PageView::find_next(const QString& words) {
  if (words.isEmpty() || find(words)) return;
  moveCursor(QTextCursor::Start);
  find(words);
}

}  // namespace sounder
