#include <fmt/ranges.h>

#include <QCheckBox>
#include <QHeaderView>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QTableView>
#include <QVBoxLayout>

#include "app/change/change_jobs.h"
#include "app/change/change_panel.h"
#include "app/change/finding_table.h"
#include "core/base/text.h"
#include "core/change/definition.h"
#include "core/state/commands.h"
#include "views/figure/ticks.h"
#include "views/layers/change_marks.h"

namespace sounder {
namespace {

using Method = change::Settings::Method;
using Notices = std::vector<std::string>;

class ChangeResults final : public QWidget {
 public:
  ChangeResults(Workbench& bench, Exporter& exporter)
      : bench_(bench), exporter_(exporter), reports_(bench.engine()), zooms_(bench.engine()) {
    status_->setObjectName("change status");
    status_->setTextFormat(Qt::PlainText);
    status_->setWordWrap(true);
    status_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    distinct_->setObjectName("change distinct");
    distinct_->setToolTip("Leave out regions that overlap a larger change, in space and in time");
    distinct_->setChecked(true);
    connect(distinct_, &QCheckBox::clicked, this, [this] { request(); });
    set_up_table();
    set_up_export();
    auto* row = new QHBoxLayout;
    row->addWidget(distinct_);
    row->addStretch();
    row->addWidget(export_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 4, 0, 0);
    layout->setSpacing(4);
    layout->addWidget(status_);
    layout->addWidget(table_, 1);
    layout->addLayout(row);
    layout->addStretch();
    bench.observe(this, [this] { follow(); });
  }

 private:
  void set_up_table() {
    table_->setObjectName("change results");
    table_->setModel(model_);
    table_->setSelectionBehavior(QAbstractItemView::SelectRows);
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    table_->setAlternatingRowColors(true);
    table_->setShowGrid(false);
    table_->setWordWrap(false);
    table_->setTabKeyNavigation(false);
    table_->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    table_->verticalHeader()->hide();
    table_->verticalHeader()->setMinimumSectionSize(1);
    table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
    table_->verticalHeader()->setResizeContentsPrecision(50);
    QHeaderView* header = table_->horizontalHeader();
    header->setHighlightSections(false);
    header->setMinimumSectionSize(24);
    header->setSortIndicator(0, Qt::AscendingOrder);
    header->setSortIndicatorShown(true);
    connect(header, &QHeaderView::sortIndicatorChanged, this, [this] { request(); });
    connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& rows) {
              if (!rows.isEmpty()) choose(rows.front().top());
            });
  }

  void set_up_export() {
    export_->setObjectName("change export");
    auto* menu = new QMenu(export_);
    export_->setMenu(menu);
    const QStringList tables{"Table (*.csv)", "GeoJSON (*.geojson)"};
    const auto ask = [this](const QString& stem, const QStringList& filters, auto write) {
      exporter_.ask(
          "Export", stem, filters,
          [write, document = bench_.document()](Session& session, const std::string& path) {
            return write(session, document, path);
          });
    };
    QAction* all =
        menu->addAction("&All Results…", this, [=] { ask("results", tables, write_all_findings); });
    QAction* listed = menu->addAction("&Listed Rows…", this, [=, this] {
      ask("results", tables,
          [listing = model_->listing()](Session& session, const Document& document,
                                        const std::string& path) {
            return write_listing(session, document, listing, path);
          });
    });
    QAction* coverage = menu->addAction("&Coverage Map…", this, [=] {
      ask("coverage", {"NetCDF (*.nc)", "ENVI image (*.img)", "GeoTIFF (*.tif)"},
          write_change_maps);
    });
    QAction* trend = menu->addAction("&Maps…", this,
                                     [=] { ask("change", {"NetCDF (*.nc)"}, write_change_maps); });
    bench_.observe(menu, [=, this] {
      trend->setVisible(change::settings_of(bench_.document()).method >= Method::trend);
      for (QAction* action : {all, listed, coverage}) action->setVisible(!trend->isVisible());
    });
  }

  void follow() {
    const Document& document = bench_.document();
    if (change::settings_of(document).chosen != chosen_) table_->clearSelection();
    change::Settings search = change::settings_of(document);
    search.chosen.clear();
    search.marks = true;
    const std::uint64_t edition = document.data ? document.data->edition : 0;
    if (search == asked_ && asked_edition_ == edition) return;
    if (!asked_ || search.method != asked_->method) {
      model_->show(nullptr);
      status_->setText("Searching…");
    }
    asked_ = search;
    asked_edition_ = edition;
    table_->setVisible(search.method < Method::trend);
    distinct_->setVisible(search.method == Method::regions);
    request();
  }

  void request() {
    const QHeaderView* header = table_->horizontalHeader();
    // What shows is out of date until the answer comes.
    status_->setEnabled(false);
    export_->setEnabled(false);
    is_current_ = false;
    if (!bench_.document().data) return;
    reports_.submit<ChangeReport>(
        [document = bench_.document(), distinct = distinct_->isChecked(),
         column = header->sortIndicatorSection(),
         order = header->sortIndicatorOrder()](Session& session) -> Task<ChangeReport> {
          if (change::settings_of(document).method == Method::none) co_return ChangeReport();
          if (change::settings_of(document).method >= Method::trend)
            co_return co_await report_trend(session, document);
          co_return co_await report_search(session, document, distinct, column, order);
        },
        [this, number = ++requests_](Outcome<ChangeReport> outcome) {
          present(std::move(outcome), number == requests_);
        });
  }

  void present(Outcome<ChangeReport> outcome, bool is_current) {
    ChangeReport report =
        outcome.value ? std::move(*outcome.value) : ChangeReport{{describe(outcome.error) + "."}};
    if (is_error<Cancelled>(outcome.error)) {
      report.text = {"The search was cancelled."};
      asked_edition_ = 0;
    }
    const Document& document = bench_.document();
    const Notices& notices = document.data->notices;
    Index of_files = 0;
    for (const Input& input : document.inputs) of_files += std::ssize(input.data->notices);
    report.text.insert(report.text.end(), notices.begin() + of_files, notices.end());
    is_current_ = is_current;
    status_->setText(QString::fromStdString(fmt::format("{}", fmt::join(report.text, " "))));
    status_->setEnabled(is_current);
    export_->setEnabled(is_current && outcome.value);
    model_->show(report.listing);
    table_->resizeColumnsToContents();
    if (!report.listing) return;
    // The rank column is widened for the last rank, which is far below the rows that Qt measured.
    const int rank_width = fontMetrics().horizontalAdvance(
        QString::fromStdString(format_count(report.listing->places.size())));
    table_->setColumnWidth(0, std::max(table_->columnWidth(0), rank_width + 10));
  }

  void choose(int line) {
    if (!is_current_) return;
    const Listing& listing = *model_->listing();
    const change::Space& space = listing.ranking->plan.space;
    Box cells;
    space.locate(listing.finding(listing.places[line]), cells);
    chosen_.clear();
    for (std::size_t d = 0; d < cells.size(); ++d) chosen_[space.grid.axes[d]->name] = cells[d];
    if (!bench_.apply(commands::choose_change(chosen_, space.grid.axes[space.spanned[0]]->name)))
      return;
    using Cameras = std::map<int, Camera>;
    zooms_.submit<Cameras>([document = bench_.document()](
                               Session& session) { return cameras_on_chosen(session, document); },
                           [this](const Outcome<Cameras>& outcome) {
                             for (const auto& [view, camera] : outcome.value.value_or(Cameras())) {
                               bench_.apply(commands::set_camera(view, camera));
                             }
                           });
  }

  Workbench& bench_;
  Exporter& exporter_;
  Engine::Channel reports_;
  Engine::Channel zooms_;
  QLabel* status_ = new QLabel;
  QTableView* table_ = new QTableView;
  FindingTable* model_ = new FindingTable(this);
  QCheckBox* distinct_ = new QCheckBox("Distinct places only");
  QPushButton* export_ = new QPushButton("Export");

  std::optional<change::Settings> asked_;
  std::uint64_t asked_edition_ = 0;
  int requests_ = 0;
  /// Whether the table is that of the document's search.
  bool is_current_ = false;
  Scope chosen_;
};

}  // namespace

QWidget* make_change_results(Workbench& bench, Exporter& exporter) {
  return new ChangeResults(bench, exporter);
}

}  // namespace sounder
