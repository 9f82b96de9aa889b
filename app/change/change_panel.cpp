#include "app/change/change_panel.h"

#include <QCloseEvent>
#include <QDockWidget>
#include <QMenu>
#include <QVBoxLayout>

#include "core/change/suggestion.h"

namespace sounder {
namespace {

using Method = change::Settings::Method;

/// The dock shows for as long as the document has a search for change, so undo brings it back.
class ChangeDock final : public QDockWidget {
 public:
  explicit ChangeDock(MainWindow& window)
      : QDockWidget("Change"),
        window_(window),
        suggestions_(window.bench().engine()),
        method_(bind_change(window.bench()).at(&change::Settings::method)) {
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

  /// Starts a search for regions with settings that are suggested for the series. If the suggestion
  /// fails, it uses `settings` as given, so that the panel shows the error.
  void start_regions(const change::Settings& settings) {
    suggestions_.submit<change::Suggestion>(
        [document = window_.bench().document(), settings](Session& session) {
          return suggest_regions(session, document, settings);
        },
        [this, settings](const Outcome<change::Suggestion>& outcome) {
          if (is_error<Cancelled>(outcome.error)) return;
          const change::Suggestion own = outcome.value.value_or(change::Suggestion{settings});
          if (window_.bench().apply(commands::look_for_change(own.settings)) && !own.reason.empty())
            window_.messages().show_notice(own.reason);
        });
  }

 private:
  void closeEvent(QCloseEvent* event) override {
    method_.set(Method::none);
    QDockWidget::closeEvent(event);
  }

  MainWindow& window_;
  Engine::Channel suggestions_;
  Binding<Method> method_;
};

}  // namespace

Binding<change::Settings> bind_change(Workbench& bench) {
  return {
      [&bench] { return change::settings_of(bench.document()); },
      [&bench](change::Settings own) { bench.apply(commands::look_for_change(std::move(own))); }};
}

void add_change_panel(MainWindow& window, QMenu& menu) {
  auto* dock = new ChangeDock(window);
  Workbench& bench = window.bench();
  for (const auto& [text, method] : {std::pair("Change &Regions", Method::regions),
                                     {"Abrupt &Paths", Method::paths},
                                     {"&Trend", Method::trend},
                                     {"&Breaks", Method::breaks}}) {
    QAction* action = menu.addAction(text, &menu, [&bench, dock, method = method] {
      const Document& document = bench.document();
      change::Settings settings = change::settings_of(document);
      settings.method = method;
      const bool is_first = settings.preparation.variable.empty();
      std::string& variable = settings.preparation.variable;
      const auto* slice = document.first<SliceState>();
      if (variable.empty() && slice != nullptr && fits_data(*slice, *document.main_data())) {
        variable = slice->variable;
      }
      if (variable.empty()) variable = SliceState::initial(*document.main_data()).variable;
      if (is_first && method == Method::regions) return dock->start_regions(settings);
      bench.apply(commands::look_for_change(settings));
    });
    bench.observe(action, [&bench, action] {
      const DatasetPtr data = bench.document().main_data();
      action->setEnabled(data && !data->variables.empty());
    });
  }
}

}  // namespace sounder
