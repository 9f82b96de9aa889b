#include "app/window/statistics_table.h"

#include <QAction>
#include <QHeaderView>
#include <QKeyEvent>
#include <QScrollBar>
#include <QTreeWidgetItemIterator>

#include "core/base/text.h"
#include "views/widget/icons.h"

namespace sounder {
namespace {

/// The role that holds a cell's full text, as it is copied.
constexpr int kWholeText = Qt::UserRole;
constexpr int kFieldName = Qt::UserRole + 1;
/// The first field opens by itself up to this many cells. Its medians take a few more passes.
constexpr std::uint64_t kUnaskedMedianCells = std::uint64_t{1} << 24;

/// Digits enough to tell values apart that lie a `spread` from one another.
QString short_number(double value, double spread) {
  if (std::isnan(value)) return "–";
  const double more = spread > 0 && value != 0 ? std::log10(std::abs(value) / spread) : 0;
  const int digits = std::clamp(static_cast<int>(std::ceil(std::fmin(more, 9))) + 3, 4, 8);
  return QString::number(value, 'g', digits)
      .replace("e+0", "e")
      .replace("e+", "e")
      .replace("e-0", "e-");
}

void set_number(QTreeWidgetItem& item, int column, double value, double spread = 0) {
  // Signals are blocked, since each change would have its row measured again. `present` repaints
  // the table.
  const QSignalBlocker quiet(item.treeWidget()->model());
  const QString whole = std::isnan(value) ? "" : QString::number(value, 'g', 10);
  item.setText(column, short_number(value, spread));
  item.setData(column, kWholeText, whole);
  item.setToolTip(column, whole);
  item.setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
}

/// Rows are changed in place, so that those that are open stay so.
QTreeWidgetItem& row_of(QTreeWidgetItem& parent, int row) {
  return row < parent.childCount() ? *parent.child(row) : *new QTreeWidgetItem(&parent);
}

void keep_rows(QTreeWidgetItem& parent, int count) {
  while (parent.childCount() > count) delete parent.child(count);
}

std::string size_label(const std::string& measure) {
  return measure == "volume" ? "Volume (km³)" : "Area (km²)";
}

double in_kilometres(double size, const std::string& measure) {
  return size / (measure == "volume" ? 1e9 : 1e6);
}

/// In lines of at most `width` pixels, broken after a space or a sign where there is one.
QString wrapped_to(const QString& text, const QFontMetrics& metrics, int width) {
  QString lines;
  for (QString rest = text; !rest.isEmpty();) {
    qsizetype fits = 1;
    while (fits < rest.size() && metrics.horizontalAdvance(rest.left(fits + 1)) <= width) ++fits;
    qsizetype end = fits;
    while (fits < rest.size() && end > 1 && !QString(" (_.,").contains(rest[end - 1])) --end;
    if (rest[end - 1] == '(' && end > 2 && rest[end - 2] == ' ') --end;
    if (end <= 1) end = fits;
    lines += (lines.isEmpty() ? "" : "\n") + rest.left(end).trimmed();
    rest.remove(0, end);
  }
  return lines;
}

}  // namespace

StatisticsTable::StatisticsTable() {
  setObjectName("statistics");
  setAlternatingRowColors(true);
  setTextElideMode(Qt::ElideNone);
  setIndentation(14);
  setHorizontalScrollMode(ScrollPerPixel);
  setVerticalScrollMode(ScrollPerPixel);
  header()->setMinimumSectionSize(30);
  header()->setStretchLastSection(false);
  setContextMenuPolicy(Qt::ActionsContextMenu);
  auto* copy = new QAction("&Copy Table", this);
  connect(copy, &QAction::triggered, this, [this] { copy_asked(); });
  addAction(copy);
}

bool StatisticsTable::event(QEvent* event) {
  const bool is_key =
      event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress;
  if (!is_key || !static_cast<QKeyEvent*>(event)->matches(QKeySequence::Copy))
    return QTreeWidget::event(event);
  // The window's own Ctrl+C would copy a view.
  if (event->type() == QEvent::KeyPress) actions().front()->trigger();
  event->accept();
  return true;
}

void StatisticsTable::forget() {
  clear();
  header()->resizeSections(QHeaderView::ResizeToContents);
}

void StatisticsTable::set_label(QTreeWidgetItem& item, const std::string& label) const {
  constexpr int kWidest = 100;
  const QString text = QString::fromStdString(label);
  if (item.data(0, kWholeText) == text) return;
  item.setData(0, kWholeText, text);
  item.setText(0, wrapped_to(text, fontMetrics(), kWidest));
}

void StatisticsTable::present(const SelectionReport& report, bool may_open) {
  constexpr int kWidestTitle = 80;
  const auto columns = static_cast<int>(report.columns.size());
  if (columnCount() != columns + 1) setColumnCount(columns + 1);
  QTreeWidgetItem& titles = *headerItem();
  titles.setText(0, "");
  for (int c = 0; c < columns; ++c) {
    const QString name = QString::fromStdString(report.columns[c].name);
    titles.setData(c + 1, kWholeText, name);
    titles.setText(c + 1, wrapped_to(name, fontMetrics(), kWidestTitle));
    titles.setTextAlignment(c + 1, Qt::AlignRight | Qt::AlignVCenter);
    if (c > 0) titles.setForeground(c + 1, to_color(report.columns[c].color));
  }
  QTreeWidgetItem& root = *invisibleRootItem();
  const bool is_new = root.childCount() == 0;
  int row = 0;
  if (!report.measure.empty()) {
    QTreeWidgetItem& sizes = row_of(root, row++);
    keep_rows(sizes, 0);
    sizes.setData(0, kFieldName, {});
    set_label(sizes, size_label(report.measure));
    sizes.setToolTip(
        0, plain_tooltip(QString::fromStdString("Where " + report.subject + " has values")));
    for (int c = 0; c < columns; ++c)
      set_number(sizes, c + 1, in_kilometres(report.columns[c].size, report.measure));
  }
  const int first = row;
  for (const FieldStatistics& field : report.fields) present_field(row_of(root, row++), field);
  keep_rows(root, row);
  if (is_new && may_open && row > first && report.total <= kUnaskedMedianCells)
    root.child(first)->setExpanded(true);
  // Columns only grow, so that the table keeps still during a drag.
  if (is_new) widths_.clear();
  widths_.resize(columns + 1);
  for (int column = 0; column <= columns; ++column) {
    const QString title = titles.text(column);
    const int of_title = fontMetrics().size(0, title).width() + 12;
    widths_[column] = std::max({widths_[column], sizeHintForColumn(column) + 6, of_title});
  }
  active_column_ = static_cast<int>(report.active) + 1;
  fit_columns();
  viewport()->update();
}

void StatisticsTable::resizeEvent(QResizeEvent* event) {
  QTreeWidget::resizeEvent(event);
  fit_columns();
}

void StatisticsTable::fit_columns() {
  const auto count = static_cast<int>(widths_.size());
  if (count < 2) return;
  std::vector<int> order{0, active_column_};
  const std::size_t always = order.size();
  for (int column = count - 1; column > 1; --column) {
    if (column != active_column_) order.push_back(column);
  }
  if (active_column_ != 1) order.insert(std::min(order.begin() + 2, order.end() - 1) + 1, 1);
  // The vertical scroll bar's width is always left free, so that its appearing hides no column.
  int room = maximumViewportSize().width() - verticalScrollBar()->sizeHint().width();
  int hidden = 0;
  for (std::size_t n = 0; n < order.size(); ++n) {
    const int column = order[n];
    const bool shown = n < always || widths_[column] <= room;
    room -= shown ? widths_[column] : 0;
    hidden += shown ? 0 : 1;
    if (isColumnHidden(column) == shown) setColumnHidden(column, !shown);
    if (shown && columnWidth(column) != widths_[column]) setColumnWidth(column, widths_[column]);
  }
  if (std::exchange(hidden_, hidden) != hidden && columns_hidden) columns_hidden(hidden);
}

void StatisticsTable::present_field(QTreeWidgetItem& item, const FieldStatistics& field) {
  const bool has_size = field.weighting == "volume" || field.weighting == "area";
  std::vector<std::string> labels{"Median", "Std", "Min", "Max", "Count"};
  if (has_size) labels.push_back(size_label(field.weighting));
  item.setData(0, kFieldName, QString::fromStdString(field.name));
  set_label(item, caption(field.name, "", field.units));
  item.setToolTip(0, plain_tooltip(QString::fromStdString(
                         "The mean of " + field.name +
                         (field.weighting.empty() ? "" : ", by " + field.weighting))));
  keep_rows(item, static_cast<int>(labels.size()));
  for (int row = 0; row < std::ssize(labels); ++row) set_label(row_of(item, row), labels[row]);
  const double spread = field.columns[0].moments.value_or(Moments{}).deviation();
  for (int column = 1; column <= std::ssize(field.columns); ++column) {
    const Summary& summary = field.columns[column - 1];
    const Moments moments = summary.moments.value_or(Moments{});
    set_number(item, column, moments.mean(), spread);
    if (!summary.moments)
      item.setToolTip(column, plain_tooltip(QString::fromStdString(summary.problem)));
    set_number(*item.child(0), column, summary.median, spread);
    set_number(*item.child(1), column, moments.deviation());
    set_number(*item.child(2), column, moments.min(), spread);
    set_number(*item.child(3), column, moments.max(), spread);
    QTreeWidgetItem& count = *item.child(4);
    count.setText(column,
                  summary.moments ? QString::fromStdString(format_count(moments.count)) : "–");
    count.setData(column, kWholeText, summary.moments ? QString::number(moments.count) : "");
    count.setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    if (has_size) {
      set_number(*item.child(5), column,
                 summary.moments ? in_kilometres(moments.weight, field.weighting) : NAN);
    }
  }
}

std::set<std::string> StatisticsTable::fields(bool open_only) const {
  std::set<std::string> names;
  for (int row = 0; row < topLevelItemCount(); ++row) {
    const QTreeWidgetItem& item = *topLevelItem(row);
    if (item.childCount() > 0 && (item.isExpanded() || !open_only))
      names.insert(item.data(0, kFieldName).toString().toStdString());
  }
  return names;
}

QString StatisticsTable::as_text() const {
  // A spreadsheet would run a name that starts as a formula does.
  const auto as_label = [](const QVariant& whole) {
    const QString text = whole.toString().simplified();
    return !text.isEmpty() && QString("=+-@").contains(text[0]) ? "'" + text : text;
  };
  QStringList cells{"Field", "Statistic"};
  for (int column = 1; column < columnCount(); ++column)
    cells.append(as_label(headerItem()->data(column, kWholeText)));
  QString text = cells.join('\t') + '\n';
  for (QTreeWidgetItemIterator row(const_cast<StatisticsTable*>(this)); *row != nullptr; ++row) {
    const QTreeWidgetItem& item = **row;
    const QString label = as_label(item.data(0, kWholeText));
    cells = item.parent() != nullptr
                ? QStringList{as_label(item.parent()->data(0, kWholeText)), label}
            : item.childCount() > 0 ? QStringList{label, "Mean"}
                                    : QStringList{"", label};
    for (int column = 1; column < columnCount(); ++column)
      cells.append(item.data(column, kWholeText).toString());
    text += cells.join('\t') + '\n';
  }
  return text;
}

}  // namespace sounder
