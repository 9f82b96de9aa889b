#pragma once

#include <QTreeWidget>

#include "core/analysis/selection_report.h"

namespace sounder {

/// A column for each selection, and a row of means for each field, which opens to its other
/// statistics. Ctrl+C copies all of it.
class StatisticsTable final : public QTreeWidget {
 public:
  StatisticsTable();

  /// With `may_open`, the first field's row opens by itself if the report has few enough cells.
  /// Pass false for a partial report, whose count of cells is too low.
  void present(const SelectionReport& report, bool may_open);
  void forget();
  /// The names of the fields, or of those whose rows are open.
  std::set<std::string> fields(bool open_only) const;
  /// With tabs between the columns and all digits, as a spreadsheet takes it.
  QString as_text() const;

  /// Called for Ctrl+C.
  std::function<void()> copy_asked;
  /// Told how many columns have no room, when that changes.
  std::function<void(int)> columns_hidden;

 private:
  bool event(QEvent* event) override;
  void present_field(QTreeWidgetItem& item, const FieldStatistics& field);
  void set_label(QTreeWidgetItem& item, const std::string& label) const;
  void resizeEvent(QResizeEvent* event) override;
  /// Hides the columns that don't fit, so that nothing scrolls sideways. Room goes to the active
  /// selection, the latest other one, all cells, and then the rest.
  void fit_columns();

  int active_column_ = 1;
  /// What each column needs, whether it shows or not.
  std::vector<int> widths_;
  int hidden_ = 0;
};

}  // namespace sounder
