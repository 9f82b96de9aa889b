#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QLocale>
#include <QSlider>
#include <QTabBar>

#include <cmath>

#include "app/change/change_panel.h"
#include "core/change/definition.h"
#include "core/change/region_math.h"
#include "views/widget/controls.h"

namespace sounder {
namespace {

using change::PathRule;
using change::Preparation;
using change::Product;
using change::RegionRule;
using change::Settings;
using Method = Settings::Method;

/// Round numbers from `low` to `high`, a few percent apart.
std::vector<double> round_values(double low, double high) {
  std::vector<double> rungs;
  for (int step = 0; rungs.empty() || rungs.back() < high; ++step) {
    const double exact = low * std::pow(10, step / 32.0);
    const double rung = std::min(high, QString::number(exact, 'g', 2).toDouble());
    if (rungs.empty() || rung > rungs.back()) rungs.push_back(rung);
  }
  return rungs;
}

class ChangeForm final : public QWidget {
 public:
  explicit ChangeForm(Workbench& bench)
      : bench_(bench), settings_(bind_change(bench)), form_(new QFormLayout(this)) {
    form_->setContentsMargins({});
    form_->setVerticalSpacing(3);
    add_preparation();
    add_methods();
    add_regions();
    add_paths();
    add("Test", "The plain test takes frames for independent, so it finds too many trends",
        {named("test", controls::choice(bench_, settings_.at(&Settings::test).position(),
                                        {"Allow for seasons and memory", "Plain Mann–Kendall"}))},
        in(Method::trend));
    add_display();
  }

 private:
  using Applies = std::function<bool(const Settings&)>;

  static Applies in(Method method) {
    return [method](const Settings& own) { return own.method == method; };
  }

  static QWidget* named(const char* name, QWidget* control) {
    control->setObjectName(QString("change ") + name);
    return control;
  }

  void add(const QString& label, const QString& tip, std::initializer_list<QWidget*> parts,
           const Applies& applies = nullptr) {
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    for (QWidget* part : parts) {
      layout->addWidget(part, qobject_cast<QLabel*>(part) != nullptr ? 0 : 1);
      part->setToolTip(tip);
    }
    form_->addRow(label, row);
    if (!applies) return;
    bench_.observe(row, [=, this] {
      if (applies(settings_.get()) != form_->isRowVisible(row)) {
        form_->setRowVisible(row, applies(settings_.get()));
      }
    });
  }

  /// `at` may give a missing value, which leaves the slider alone.
  QWidget* slider(const std::vector<double>& rungs,
                  const std::function<double(const Settings&)>& at,
                  const std::function<void(Settings&, double)>& put) {
    const auto position = [=, this]() -> double {
      const double value = at(settings_.get());
      if (std::isnan(value)) return value;
      return static_cast<double>(std::ranges::lower_bound(rungs, value) - rungs.begin());
    };
    return controls::slider(bench_, static_cast<int>(rungs.size()) - 1, position,
                            [=, this](int rung) {
                              Settings next = settings_.get();
                              put(next, rungs[rung]);
                              return commands::look_for_change(next);
                            });
  }

  static QWidget* narrow(QWidget* edit) {
    edit->setFixedWidth(edit->fontMetrics().horizontalAdvance("0.0000000"));
    return edit;
  }

  void add_preparation() {
    const auto how = settings_.at(&Settings::preparation);
    add("Series", "A variable or an expression",
        {named("variable", controls::field(bench_, how.at(&Preparation::variable)))});
    add("Keep where", "A condition that good values meet, such as (quality & 3) == 0",
        {named("mask", controls::field(bench_, how.at(&Preparation::mask), {"all cells"}))});
    QWidget* summary =
        controls::choice(bench_, how.at(&Preparation::summary).position(), {"Mean", "Maximum"});
    bench_.observe(summary,
                   [=] { summary->setEnabled(how.get().period != Preparation::Period::none); });
    add("Composite", "One frame for each year or season, so that the seasons don't count as change",
        {named("composite", controls::choice(bench_, how.at(&Preparation::period).position(),
                                             {"None", "Each year", "Each season"})),
         named("summary", summary)});
    QStringList months;
    for (int month = 1; month <= 12; ++month) months.append(QLocale::c().monthName(month));
    const auto month = [&](int Preparation::*member) {
      const Binding<int> number = how.at(member);
      return controls::choice(
          bench_, {[=] { return number.get() - 1; }, [=](int chosen) { number.set(chosen + 1); }},
          months);
    };
    add("Months", "The part of each year to take, such as the growing season",
        {month(&Preparation::first_month), new QLabel("to"), month(&Preparation::last_month)},
        [](const Settings& own) { return own.preparation.period == Preparation::Period::year; });
  }

  void add_methods() {
    auto* tabs = new QTabBar;
    for (const char* title : {"Regions", "Paths", "Trend", "Breaks"}) tabs->addTab(title);
    const Binding<int> method = settings_.at(&Settings::method).position();
    connect(tabs, &QTabBar::currentChanged, this, [method](int tab) { method.set(tab + 1); });
    bench_.observe(tabs, [=] {
      const QSignalBlocker quiet(tabs);
      tabs->setCurrentIndex(method.get() - 1);
    });
    form_->addRow(named("method", tabs));
  }

  QWidget* direction(const Binding<change::Direction>& own) {
    return controls::choice(bench_, own.position(), {"Decreases", "Increases"});
  }

  void add_regions() {
    const auto rule = settings_.at(&Settings::regions);
    const auto side = [&](int RegionRule::*member) {
      return controls::count(bench_, rule.at(member), 1, change::kLargestSide);
    };
    add("Find", "The direction of change, and a region's most rows and columns",
        {named("region direction", direction(rule.at(&RegionRule::direction))), new QLabel("up to"),
         named("height", side(&RegionRule::height)), new QLabel("×"),
         named("width", side(&RegionRule::width))},
        in(Method::regions));
    add("Rate", "The share of its first sum that a region must gain or lose in each frame",
        {named("rate slider",
               slider(
                   round_values(0.002, 0.95), [](const Settings& own) { return own.regions.rate; },
                   [](Settings& own, double rate) { own.regions.rate = rate; })),
         named("rate", narrow(controls::number(bench_, rule.at(&RegionRule::rate))))},
        in(Method::regions));
  }

  /// The axes of the series, which come and go with the composite.
  QWidget* along(const Binding<std::string>& name) {
    auto* box = new QComboBox;
    connect(box, &QComboBox::activated, this, [=, this](int chosen) {
      // Time is stored as "", since its axis has another name in a composite.
      const bool is_time =
          change::series_of(bench_.document()).time() == static_cast<std::size_t>(chosen);
      name.set(is_time ? "" : box->itemText(chosen).toStdString());
    });
    bench_.observe(box, [=, this] {
      if (settings_.get().method != Method::paths) return;
      const change::Series series = change::series_of(bench_.document());
      QStringList names;
      for (const AxisPtr& axis : series.value->grid.axes)
        names.append(QString::fromStdString(axis->name));
      if (box->property("names") != names) {
        box->setProperty("names", names);
        box->clear();
        box->addItems(names);
      }
      if (!names.isEmpty())
        box->setCurrentIndex(static_cast<int>(path_axis(series, settings_.get().paths)));
    });
    return box;
  }

  QWidget* abrupt(const Binding<PathRule>& rule) {
    const auto get = [rule] {
      return QString::number(rule.get().abrupt, 'g', 7).toStdString() +
             (rule.get().in_percent ? "%" : "");
    };
    const auto set = [rule](const std::string& typed) {
      PathRule next = rule.get();
      set_abrupt(next, typed);
      rule.set(next);
    };
    return controls::text(bench_, {get, set});
  }

  void add_paths() {
    const auto rule = settings_.at(&Settings::paths);
    add("Find", "The direction of change as the index rises, and the dimension",
        {named("path direction", direction(rule.at(&PathRule::direction))), new QLabel("along"),
         named("along", along(rule.at(&PathRule::along)))},
        in(Method::paths));
    add("Abrupt",
        "The least abrupt step in the series' units; or with %, the share of steps that are abrupt",
        {slider(
             round_values(0.01, 100),
             [](const Settings& own) { return own.paths.in_percent ? own.paths.abrupt : NAN; },
             [](Settings& own, double percent) {
               own.paths.abrupt = percent;
               own.paths.in_percent = true;
             }),
         named("abrupt", narrow(abrupt(rule)))},
        in(Method::paths));
    add("Sameness", "The least ratio of a path's mean step to its mean abrupt step",
        {slider(
             round_values(0.05, 1), [](const Settings& own) { return own.paths.sameness; },
             [](Settings& own, double sameness) { own.paths.sameness = sameness; }),
         named("sameness", narrow(controls::number(bench_, rule.at(&PathRule::sameness))))},
        in(Method::paths));
  }

  void add_display() {
    const auto shown = [this] {
      const Document& document = bench_.document();
      const auto* slice = document.first<SliceState>();
      for (int product = 0; slice != nullptr && product <= static_cast<int>(Product::break_p);
           ++product) {
        if (slice->variable == text_of(static_cast<Product>(product), document)) return product;
      }
      return -1;
    };
    const auto show = [this](int product) {
      bench_.apply(commands::show_product(static_cast<Product>(product)));
    };
    QWidget* marks = controls::check(bench_, settings_.at(&Settings::marks), "Mark results");
    bench_.observe(marks, [=, this] { marks->setEnabled(settings_.get().method < Method::trend); });
    add("Slice", "What the first slice shows",
        {named("shown",
               controls::choice(
                   bench_, {shown, show},
                   {"The series", "Coverage by regions", "Coverage by paths", "Slope",
                    "Slope where p < 0.05", "p of the trend", "Trends at 5% false discoveries",
                    "Date of breaks with p < 0.05", "Size of the break", "p of the break"})),
         named("marks", marks)});
  }

  Workbench& bench_;
  Binding<Settings> settings_;
  QFormLayout* form_;
};

}  // namespace

QWidget* make_change_form(Workbench& bench) { return new ChangeForm(bench); }

}  // namespace sounder
