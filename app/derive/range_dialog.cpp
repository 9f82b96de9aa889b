#include <QFormLayout>
#include <QLineEdit>

#include "app/derive/derive_menu.h"
#include "app/derive/form_dialog.h"
#include "core/base/error.h"
#include "core/state/coordinate_range.h"

namespace sounder {
namespace {

class RangeDialog final : public FormDialog {
 public:
  RangeDialog(Workbench& own, QWidget* parent)
      : FormDialog(own, "Keep a Range",
                   "All views, averages and exports then see only these cells, until Select > Keep "
                   "All Cells. Type LO:HI, or one value for the nearest.",
                   parent) {
    for (const auto& [label, dimension, example] : {std::tuple("Longitude", "lon", "60W:20W"),
                                                    {"Latitude", "lat", "45:60"},
                                                    {"Depth (m)", "Depth", "0:700"},
                                                    {"Time", "time", "1991:2020"}}) {
      auto* line = new QLineEdit;
      line->setObjectName(label);
      line->setPlaceholderText(QString("all; or such as ") + example);
      connect(line, &QLineEdit::textChanged, this, [this] { check(); });
      form().addRow(label, line);
      lines_.emplace_back(dimension, line);
    }
  }

 private:
  Command command() override {
    std::vector<CoordinateRange> ranges;
    for (const auto& [dimension, line] : lines_) {
      if (!line->text().trimmed().isEmpty())
        ranges.push_back({dimension, line->text().toStdString()});
    }
    return commands::keep_ranges(std::move(ranges));
  }

  std::vector<std::pair<std::string, QLineEdit*>> lines_;
};

}  // namespace

void show_range_dialog(Workbench& bench, QWidget* parent) {
  (new RangeDialog(bench, parent))->open();
}

}  // namespace sounder
