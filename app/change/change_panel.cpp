#include "app/change/change_panel.h"

#include <QCloseEvent>
#include <QDockWidget>
#include <QMenu>
#include <QVBoxLayout>

#include "core/state/change.h"

namespace sounder {
namespace {

using Method = change::Settings::Method;

/// It shows for as long as the document looks for change, so undo brings it back.
class ChangeDock final : public QDockWidget {
 public:
  explicit ChangeDock(MainWindow& window)
      : QDockWidget("Change"), method_(bind_change(window.bench()).at(&change::Settings::method)) {
    setObjectName("Change");
    toggleViewAction()->setVisible(false);
    auto* panel = new QWidget;
    auto* layout = new QVBoxLayout(panel);
    layout->setContentsMargins(4, 4, 4, 4);
    layout->setSpacing(4);
    layout->addWidget(make_change_form(window.bench()));
    layout->addWidget(make_change_results(window.bench(), window.exporter()), 1);
    setWidget(panel);
    window.addDockWidget(Qt::RightDockWidgetArea, this);
    hide();
    window.bench().observe(this, [this, &window] {
      const bool wanted = method_.get() != Method::none;
      if (wanted != isHidden()) return;
      setVisible(wanted);
      if (!wanted) return;
      raise();
      window.resizeDocks({this}, {std::min(470, window.width() * 3 / 10)}, Qt::Horizontal);
      window.views().tile();
    });
  }

 private:
  void closeEvent(QCloseEvent* event) override {
    method_.set(Method::none);
    QDockWidget::closeEvent(event);
  }

  Binding<Method> method_;
};

}  // namespace

Binding<change::Settings> bind_change(Workbench& bench) {
  return {
      [&bench] { return bench.document().change; },
      [&bench](change::Settings own) { bench.apply(commands::look_for_change(std::move(own))); }};
}

void add_change_panel(MainWindow& window, QMenu& menu) {
  new ChangeDock(window);
  Workbench& bench = window.bench();
  for (const auto& [text, method] : {std::pair("Change &Regions", Method::regions),
                                     {"Abrupt &Paths", Method::paths},
                                     {"&Trend", Method::trend}}) {
    QAction* action = menu.addAction(text, &menu, [&bench, method = method] {
      const Document& document = bench.document();
      change::Settings settings = document.change;
      settings.method = method;
      std::string& variable = settings.preparation.variable;
      const auto* slice = document.first<SliceState>();
      if (variable.empty() && slice != nullptr && fits_data(*slice, *document.opened())) {
        variable = slice->variable;
      }
      if (variable.empty()) variable = SliceState::initial(*document.opened()).variable;
      bench.apply(commands::look_for_change(settings));
    });
    bench.observe(action, [&bench, action] {
      const DatasetPtr data = bench.document().opened();
      action->setEnabled(data && !data->variables.empty());
    });
  }
}

}  // namespace sounder
