#include <QComboBox>
#include <QListWidget>

#include "core/state/variables.h"
#include "views/widget/option_controls.h"

namespace sounder {
namespace {

/// A combo box that offers "all cells" and every selection but the active one.
QWidget* other_selection(Workbench& bench, const Binding<int>& id) {
  auto* box = new QComboBox;
  box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  bench.observe(box, [&bench, box, id] {
    box->clear();
    box->addItem("all cells", 0);
    for (const Selection& selection : bench.document().selections) {
      if (selection.id == bench.document().active && selection.id != id.get()) continue;
      box->addItem(QString::fromStdString(selection.name), selection.id);
    }
    box->setCurrentIndex(std::max(0, box->findData(id.get())));
  });
  QObject::connect(box, &QComboBox::activated, box,
                   [box, id] { id.set(box->currentData().toInt()); });
  return box;
}

class VariableList final : public QListWidget {
 public:
  VariableList(Workbench& bench, Binding<std::vector<std::string>> chosen)
      : chosen_(std::move(chosen)) {
    setSelectionMode(ExtendedSelection);
    setToolTip("Drag or Ctrl+click to choose some. With fewer than two chosen, all are shown.");
    connect(this, &QListWidget::itemSelectionChanged, this, [this] { accept(); });
    bench.observe(this, [this, &bench] { refresh(bench.document()); });
  }

 private:
  void refresh(const Document& document) {
    const bool same_data = document.data && listed_ == document.data->edition;
    if (!document.data || (same_data && marked() == chosen_.get())) return;
    const QSignalBlocker quiet(this);
    if (!same_data) {
      listed_ = document.data->edition;
      clear();
      for (const std::string& name : comparable_fields(*document.data, document.cuts)) {
        addItem(QString::fromStdString(name));
      }
    }
    const std::vector<std::string> chosen = chosen_.get();
    for (int i = 0; i < count(); ++i) {
      item(i)->setSelected(std::ranges::count(chosen, item(i)->text().toStdString()) > 0);
    }
  }

  std::vector<std::string> marked() const {
    std::vector<std::string> names;
    for (int i = 0; i < count(); ++i) {
      if (item(i)->isSelected()) names.push_back(item(i)->text().toStdString());
    }
    if (names.size() < 2) names.clear();
    return names;
  }

  void accept() {
    if (marked() != chosen_.get()) chosen_.set(marked());
  }

  Binding<std::vector<std::string>> chosen_;
  std::uint64_t listed_ = 0;
};

}  // namespace

void add_controls(ViewPanel& panel, const CorrelationState& /*state*/) {
  using State = CorrelationState;
  Workbench& bench = panel.bench();
  const auto state = bind_view<State>(bench, panel.view());
  // A difference starts out against the latest other selection.
  const auto against_latest = [&bench, state](int chosen) {
    State next = state.get();
    next.over = static_cast<State::Over>(chosen);
    next.minus = 0;
    for (const Selection& other : bench.document().selections) {
      if (other.id != bench.document().active) next.minus = other.id;
    }
    state.set(next);
  };
  add_option_controls(panel,
                      {{"over", {.choose = against_latest}},
                       {"minus", {other_selection(bench, state.at(&State::minus))}},
                       {"variables", {new VariableList(bench, state.at(&State::variables))}}});
}

}  // namespace sounder
