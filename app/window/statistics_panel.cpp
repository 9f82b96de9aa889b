#include <fmt/core.h>
#include <fmt/format.h>

#include <QCheckBox>
#include <QHeaderView>
#include <QLabel>
#include <QTreeWidget>
#include <QVBoxLayout>

#include "app/window/panels.h"
#include "core/analysis/statistics.h"
#include "core/base/text.h"
#include "views/widget/controls.h"
#include "views/widget/icons.h"
#include "views/widget/progressive.h"

namespace sounder {
namespace {

constexpr int kColumns = 6;

QString short_number(double value, int digits) {
  return std::isnan(value)
             ? "–"
             : QString::number(value, 'g', digits).replace("e+0", "e").replace("e-0", "e-");
}

/// "12.3% by volume · means by volume".
std::string describe_weighting(const SelectionReport& report) {
  std::vector<std::string> used;
  for (const FieldStatistics& field : report.fields) {
    const std::string by = field.weighting.empty() ? "cell" : field.weighting;
    if (field.moments && std::ranges::count(used, by) == 0) used.push_back(by);
  }
  const std::string means = used.empty() ? "" : fmt::format("by {}", fmt::join(used, " or "));
  if (report.weighting.empty()) return means.empty() ? "" : "Means " + means;
  return fmt::format("{:.3g}% by {}; means {}", 100 * report.share, report.weighting, means);
}

/// Holds a label whose text changes with each frame of a drag. In a layout, that would have the
/// whole window laid out again.
class Line final : public QWidget {
 public:
  explicit Line(QLabel* label) : label_(label) {
    label->setParent(this);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  }

  QSize sizeHint() const override { return {1, label_->fontMetrics().height()}; }

 private:
  void resizeEvent(QResizeEvent* /*event*/) override { label_->resize(size()); }

  // Text that can be selected is painted twice for each change, and the whole window with it.
  void enterEvent(QEnterEvent* /*event*/) override {
    label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  }
  void leaveEvent(QEvent* /*event*/) override {
    if (!label_->hasSelectedText()) label_->setTextInteractionFlags(Qt::NoTextInteraction);
  }

  QLabel* label_;
};

class StatisticsPanel final : public QWidget {
 public:
  explicit StatisticsPanel(Workbench& bench)
      : bench_(bench),
        channel_(bench.engine(),
                 [this](const Glimpse<SelectionReport>& so_far) { present(so_far); }),
        count_(new QLabel),
        every_(new QCheckBox),
        table_(new QTreeWidget) {
    count_->setObjectName("count");
    weighting_->setObjectName("weighting");
    for (QLabel* label : {count_, weighting_, gaps_}) label->setTextFormat(Qt::PlainText);
    gaps_->setForegroundRole(QPalette::PlaceholderText);
    QFont bold = count_->font();
    bold.setWeight(QFont::DemiBold);
    count_->setFont(bold);
    every_->setText("All variables");
    every_->setToolTip("Also read the variables that no view shows");
    every_->hide();
    table_->setObjectName("statistics");
    table_->setHeaderLabels({"Field", "Count", "Mean", "Std", "Min", "Max"});
    table_->setRootIsDecorated(false);
    table_->setAlternatingRowColors(true);
    table_->setUniformRowHeights(true);
    table_->setTextElideMode(Qt::ElideMiddle);  // numbered fields differ only at the end
    table_->header()->setMinimumSectionSize(30);
    table_->header()->setStretchLastSection(false);
    for (int column = 1; column < kColumns; ++column)
      table_->headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);

    const Binding<std::string> chosen{
        [&bench] { return bench.document().weight; },
        [&bench](std::string text) { bench.apply(commands::set_weight(std::move(text))); }};
    QWidget* weight = controls::field(bench, chosen, {"none", {kTrueWeight, "area", "volume"}});
    weight->setToolTip("auto: each field's volume, or else its area, where its grid has one");
    weight->setObjectName("statistics weight");
    auto* row = new QHBoxLayout;
    row->addWidget(new QLabel("Weight"));
    row->addWidget(weight, 1);
    row->addWidget(every_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 4);
    layout->setSpacing(4);
    layout->addWidget(new Line(count_));
    layout->addWidget(new Line(gaps_));
    layout->addWidget(new Line(weighting_));
    layout->addWidget(table_);
    layout->addLayout(row);
    connect(every_, &QCheckBox::clicked, this, [this] { request(); });
    bench.observe(this, [this] { request(); });
  }

 private:
  void showEvent(QShowEvent* /*event*/) override { request(); }

  void request() {
    const Document& document = bench_.document();
    setEnabled(document.data != nullptr);
    if (!document.data || !isVisible()) return;
    if (shown_data_.lock() != document.opened()) {
      shown_data_ = document.opened();
      channel_.forget();
      every_->setChecked(false);
      count_->clear();
      weighting_->clear();
      gaps_->clear();
      table_->clear();
      table_->header()->resizeSections(QHeaderView::ResizeToContents);
    }
    const Selection* active = document.find_selection(document.active);
    channel_.submit([document, every = every_->isChecked()](
                        Session& session) { return report_selection(session, document, every); },
                    [this, name = active != nullptr ? active->name
                                                    : ""](const Outcome<SelectionReport>& outcome) {
                      if (outcome.value) {
                        present(*outcome.value, name);
                        return;
                      }
                      count_->setText(QString::fromStdString(describe(outcome.error)));
                      table_->clear();
                    });
  }

  void present(const Glimpse<SelectionReport>& so_far) {
    if (!so_far.value) return;
    present(*so_far.value, "");
    count_->setText(QString::fromStdString(describe_partial(so_far.share)));
  }

  void present(const SelectionReport& report, const std::string& name) {
    std::string counted = fmt::format("All {} cells", format_count(report.total));
    if (report.selecting) {
      counted = fmt::format("{}: {} of {} cells", name, format_count(report.selected),
                            format_count(report.total));
      if (report.weighting.empty()) counted += fmt::format(" ({:.3g}%)", 100 * report.share);
    }
    count_->setText(QString::fromStdString(counted));
    weighting_->setText(QString::fromStdString(describe_weighting(report)));
    gaps_->setText(report.selected_missing == 0
                       ? ""
                       : QString::fromStdString(fmt::format("and {} where {} is missing",
                                                            format_count(report.selected_missing),
                                                            report.subject)));
    every_->setVisible(report.omitted > 0 || every_->isChecked());
    const auto rows = static_cast<int>(report.fields.size());
    while (table_->topLevelItemCount() > rows) delete table_->topLevelItem(rows);
    for (int row = 0; row < rows; ++row) {
      fill(row < table_->topLevelItemCount() ? *table_->topLevelItem(row)
                                             : *new QTreeWidgetItem(table_),
           report.fields[row]);
    }
    // Columns only grow, so that the table keeps still during a drag.
    const QAbstractItemView* view = table_;
    for (int column = 0; column < kColumns; ++column) {
      const int wanted = std::min(view->sizeHintForColumn(column) + 6, column == 0 ? 80 : 120);
      if (wanted > table_->columnWidth(column)) table_->setColumnWidth(column, wanted);
    }
  }

  static void fill(QTreeWidgetItem& item, const FieldStatistics& field) {
    const Moments moments = field.moments.value_or(Moments{});
    const std::array values{moments.mean(), moments.deviation(), moments.min(), moments.max()};
    const QString problem = QString::fromStdString(field.problem);
    item.setText(0, QString::fromStdString(field.name));
    item.setText(1, field.moments ? QString::fromStdString(format_count(moments.count)) : "–");
    const std::string by = field.weighting.empty() ? "" : ", by " + field.weighting;
    item.setToolTip(
        0, plain_tooltip(QString::fromStdString(caption(field.name, "", field.units) + by)));
    item.setToolTip(1, problem.isEmpty() ? "" : plain_tooltip(problem));
    for (int column = 2; column < kColumns; ++column) {
      item.setText(column, short_number(values.at(column - 2),
                                        column == 2 && std::abs(values[0]) >= 10 ? 5 : 4));
      item.setToolTip(column,
                      plain_tooltip(field.moments ? short_number(values.at(column - 2), 12) + " " +
                                                        QString::fromStdString(field.units)
                                                  : problem));
    }
    for (int column = 1; column < kColumns; ++column)
      item.setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
  }

  Workbench& bench_;
  Progressive<SelectionReport> channel_;
  QLabel* count_;
  QLabel* weighting_ = new QLabel;
  QLabel* gaps_ = new QLabel;
  QCheckBox* every_;
  QTreeWidget* table_;
  std::weak_ptr<const Dataset> shown_data_;
};

}  // namespace

QWidget* make_statistics_panel(Workbench& bench) { return new StatisticsPanel(bench); }

}  // namespace sounder
