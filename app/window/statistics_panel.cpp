#include <fmt/format.h>
#include <fmt/ranges.h>

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QLabel>
#include <QResizeEvent>
#include <QVBoxLayout>

#include "app/window/panels.h"
#include "app/window/statistics_table.h"
#include "core/base/text.h"
#include "views/widget/controls.h"
#include "views/widget/icons.h"
#include "views/widget/progressive.h"

namespace sounder {
namespace {

/// "12.3% by volume · means by volume".
std::string describe_weighting(const SelectionReport& report) {
  std::vector<std::string> used;
  for (const FieldStatistics& field : report.fields) {
    const std::string by = field.weighting.empty() ? "cell" : field.weighting;
    if (field.columns.at(0).moments && std::ranges::count(used, by) == 0) used.push_back(by);
  }
  const std::string means = used.empty() ? "" : fmt::format("by {}", fmt::join(used, " or "));
  if (report.weighting.empty()) return means.empty() ? "" : "Means " + means;
  return fmt::format("{:.3g}% by {}; means {}", 100 * report.share, report.weighting, means);
}

/// Holds a label whose text changes with each frame of a drag. If the label were in a layout
/// itself, each change would lay the whole window out again.
class LabelHolder final : public QWidget {
 public:
  explicit LabelHolder(QLabel* label) : label_(label) {
    label->setParent(this);
    label->setWordWrap(true);
    label->setTextFormat(Qt::PlainText);
    label->setAlignment(Qt::AlignTop);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  }

  /// It grows for a longer text, but doesn't shrink during a drag.
  void say(const std::string& text, bool may_shrink) {
    label_->setText(QString::fromStdString(text));
    fit(may_shrink);
  }

 private:
  void resizeEvent(QResizeEvent* event) override {
    label_->resize(size());
    if (event->oldSize().width() != width()) fit(true);
  }

  void fit(bool may_shrink) {
    const int needed = label_->text().isEmpty() ? 0 : label_->heightForWidth(width());
    if (needed > height() || (may_shrink && needed < height())) setFixedHeight(needed);
  }

  // The text is selectable only under the pointer, since selectable text is painted twice for each
  // change.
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
      : bench_(bench), channel_(bench.engine(), [this](const Glimpse<SelectionReport>& so_far) {
          present(so_far);
        }) {
    count_->setObjectName("count");
    weighting_->setObjectName("weighting");
    gaps_->setForegroundRole(QPalette::PlaceholderText);
    QFont bold = count_->font();
    bold.setWeight(QFont::DemiBold);
    count_->setFont(bold);
    every_->setText("All variables");
    every_->setToolTip("Also read the variables that no view shows");
    every_->hide();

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
    for (LabelHolder* line : lines_) layout->addWidget(line);
    layout->addWidget(table_);
    layout->addWidget(unseen_line_);
    layout->addLayout(row);
    unseen_->setObjectName("unseen");
    unseen_->setForegroundRole(QPalette::PlaceholderText);
    unseen_line_->setFixedHeight(0);
    table_->columns_hidden = [this](int count) {
      unseen_line_->say(count == 0 ? "" : fmt::format("Widen the panel to see {} more", count),
                        true);
    };
    connect(every_, &QCheckBox::clicked, this, [this] { request(); });
    connect(table_, &QTreeWidget::itemExpanded, this, [this] { request_medians(); });
    table_->copy_asked = [this] { copy(); };
    bench.observe(this, kNumberTopics, [this] { request(); });
  }

 private:
  void showEvent(QShowEvent* /*event*/) override { request(); }

  void request() {
    const Document& document = bench_.document();
    setEnabled(document.data != nullptr);
    if (!document.data || !isVisible()) return;
    if (shown_data_.lock() != document.main_data()) {
      shown_data_ = document.main_data();
      channel_.forget();
      every_->setChecked(false);
      for (LabelHolder* line : lines_) line->say("", true);
      table_->forget();
    }
    // The numbers depend only on `question`, which leaves out the cameras and the orbits.
    Document asked = document;
    asked.navigation.cameras.clear();
    asked.navigation.orbits.clear();
    const std::tuple question(asked, every_->isChecked(), bench_.store().previewing());
    if (question == answered_) return;
    answered_.reset();
    medians_channel_.reset();
    const ReportExtras extras{every_->isChecked()};
    channel_.submit(
        [asked, extras](Session& session) { return report_selection(session, asked, extras); },
        [this, question, number = ++requests_](const Outcome<SelectionReport>& outcome) {
          bench_.throttle(this, [=, this] {
            if (!outcome.value) {
              lines_[0]->say(describe(outcome.error), true);
              return table_->forget();
            }
            present(*outcome.value);
            if (number != requests_) return;
            answered_ = question;
            request_medians();
          });
        });
  }

  Progressive<SelectionReport>::Job report_with(std::set<std::string> medians) const {
    return [document = bench_.document(),
            extras = ReportExtras{every_->isChecked(), std::move(medians)}](Session& session) {
      return report_selection(session, document, extras);
    };
  }

  /// Asks for the medians of the open rows, once the rest is shown and no drag goes on.
  void request_medians() {
    if (!answered_ || bench_.store().previewing() || table_->fields(true).empty()) return;
    medians_channel_.emplace(bench_.engine())
        .submit<SelectionReport>(report_with(table_->fields(true)),
                                 [this](const Outcome<SelectionReport>& outcome) {
                                   if (outcome.value) present(*outcome.value);
                                 });
  }

  /// Copies the table to the clipboard, with the medians of all rows.
  void copy() {
    copy_channel_.submit<SelectionReport>(report_with(table_->fields(false)),
                                          [this](const Outcome<SelectionReport>& outcome) {
                                            if (!outcome.value)
                                              return bench_.report_error(describe(outcome.error));
                                            StatisticsTable whole;
                                            whole.present(*outcome.value, false);
                                            QApplication::clipboard()->setText(whole.as_text());
                                          });
  }

  void present(const Glimpse<SelectionReport>& so_far) {
    if (!so_far.value) return;
    present(*so_far.value, false);
    lines_[0]->say(describe_partial(so_far.share), false);
  }

  void present(const SelectionReport& report, bool is_whole = true) {
    const std::string total = format_count(report.total);
    const std::string whose = report.has_other_grids ? " of " + report.subject : "";
    std::string counted = report.has_other_grids
                              ? fmt::format("All cells: {} has {}", report.subject, total)
                              : fmt::format("All {} cells", total);
    if (report.active != 0) {
      counted = fmt::format("{}: {} of {} cells{}", report.columns[report.active].name,
                            format_count(report.selected), total, whose);
      if (report.weighting.empty()) counted += fmt::format(" ({:.3g}%)", 100 * report.share);
    }
    const bool is_still = !bench_.store().previewing();
    lines_[0]->say(counted, is_still);
    lines_[1]->say(report.selected_missing == 0
                       ? ""
                       : fmt::format("and {} where {} is missing",
                                     format_count(report.selected_missing), report.subject),
                   is_still);
    lines_[2]->say(describe_weighting(report), is_still);
    every_->setVisible(report.omitted > 0 || every_->isChecked());
    table_->present(report, is_whole);
  }

  Workbench& bench_;
  Progressive<SelectionReport> channel_;
  /// Resetting this channel cancels the job for the medians.
  std::optional<Engine::Channel> medians_channel_;
  Engine::Channel copy_channel_{bench_.engine()};
  QLabel* count_ = new QLabel;
  QLabel* gaps_ = new QLabel;
  QLabel* weighting_ = new QLabel;
  std::array<LabelHolder*, 3> lines_{new LabelHolder(count_), new LabelHolder(gaps_),
                                     new LabelHolder(weighting_)};
  QCheckBox* every_ = new QCheckBox;
  StatisticsTable* table_ = new StatisticsTable;
  std::weak_ptr<const Dataset> shown_data_;
  /// What the table was computed for: the document, the check box, and whether a drag went on.
  std::optional<std::tuple<Document, bool, bool>> answered_;
  int requests_ = 0;
  QLabel* unseen_ = new QLabel;
  LabelHolder* unseen_line_ = new LabelHolder(unseen_);
};

}  // namespace

QWidget* make_statistics_panel(Workbench& bench) { return new StatisticsPanel(bench); }

}  // namespace sounder
