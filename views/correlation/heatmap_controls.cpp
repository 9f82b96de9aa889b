#include <QComboBox>
#include <QListWidget>

#include "core/state/variables.h"
#include "views/widget/view_panel.h"

namespace sounder {
namespace {

/// "all cells", and every selection but the active one.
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
    const bool same_data = listed_.lock() == document.data;
    if (!document.data || (same_data && marked() == chosen_.get())) return;
    const QSignalBlocker quiet(this);
    if (!same_data) {
      listed_ = document.data;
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
  std::weak_ptr<const Dataset> listed_;
};

}  // namespace

template <>
void add_controls<CorrelationState>(ViewPanel& panel) {
  using State = CorrelationState;
  Workbench& bench = panel.bench();
  const auto state = bind_view<State>(bench, panel.view());
  const auto differing = [state] { return state.get().over == State::Over::difference; };
  // A difference starts out against the latest other selection.
  const Binding<int> over{state.at(&State::over).position().get, [&bench, state](int chosen) {
                            State next = state.get();
                            next.over = static_cast<State::Over>(chosen);
                            next.minus = 0;
                            for (const Selection& other : bench.document().selections) {
                              if (other.id != bench.document().active) next.minus = other.id;
                            }
                            state.set(next);
                          }};
  panel.add("method", "",
            controls::choice(bench, state.at(&State::method).position(), {"Pearson", "Spearman"}));
  panel.add("over", "",
            controls::choice(bench, over, {"Selection", "All cells", "Selection less"}));
  panel.add("minus", "", other_selection(bench, state.at(&State::minus)), differing);
  panel.add("order", "",
            controls::choice(bench, state.at(&State::order).position(),
                             {"As listed", "Clustered", "Clustered live"}));
  panel.add_option("weight", "Weight", controls::weight(bench, state.at(&State::weight)));
  panel.add_color_options(state.at(&State::scale), {"These pairs", "", "Typed in"});
  panel.hide_option("scale");
  panel.add_option("variables", "Variables", new VariableList(bench, state.at(&State::variables)));
}

}  // namespace sounder
