#include <QGridLayout>
#include <QLabel>
#include <QSlider>
#include <QTimer>
#include <QToolButton>

#include <limits>

#include "app/window/panels.h"
#include "core/base/error.h"
#include "core/lang/parser.h"
#include "core/state/kept_range.h"
#include "views/slice/plane.h"
#include "views/widget/controls.h"
#include "views/widget/icons.h"

namespace sounder {
namespace {

constexpr int kFrameMs = 160;

QString title_of(const Axis& axis) {
  constexpr std::array kTitles{"X", "Y", "Level", "Time", "Band"};
  return axis.role == Role::other ? QString::fromStdString(axis.name)
                                  : kTitles.at(static_cast<int>(axis.role));
}

class SliderPanel final : public QWidget {
 public:
  explicit SliderPanel(Workbench& bench) : bench_(bench) {
    (new QVBoxLayout(this))->setContentsMargins({});
    bench.observe(this, [this] { refresh(); });
  }

 private:
  void refresh() {
    const std::vector<AxisPtr> axes = slider_axes(bench_.document());
    if (axes == axes_ && bench_.document().cuts == cuts_) return;
    axes_ = axes;
    cuts_ = bench_.document().cuts;
    delete rows_;
    rows_ = new QWidget;
    auto* grid = new QGridLayout(rows_);
    grid->setContentsMargins(8, axes.empty() ? 0 : 3, 8, 0);
    grid->setVerticalSpacing(0);
    grid->setColumnStretch(2, 1);
    for (const AxisPtr& axis : axes) add_row(*grid, axis);
    layout()->addWidget(rows_);
  }

  void add_row(QGridLayout& grid, const AxisPtr& axis) {
    const QString name = QString::fromStdString(axis->name);
    const auto namesakes = std::count_if(axes_.begin(), axes_.end(), [&](const AxisPtr& other) {
      return other->role == axis->role;
    });
    auto* title = new QLabel(namesakes > 1 ? name : title_of(*axis));
    title->setTextFormat(Qt::PlainText);
    title->setToolTip(plain_tooltip(name));
    auto* slider = new QSlider(Qt::Horizontal);
    slider->setObjectName("slider " + name);
    slider->setAccessibleName(title->text());
    const Range kept = kept_range(cuts_, *axis);
    slider->setRange(static_cast<int>(kept.begin), static_cast<int>(kept.end() - 1));
    slider->setPageStep(std::max(1, static_cast<int>(kept.count - 1) / 10));
    auto* value = new QLabel;
    value->setTextFormat(Qt::PlainText);
    const auto text_at = [axis](Index i) {
      return QString::fromStdString(axis->label(i)) + QString("  [%1]").arg(i);
    };
    int widest = 0;
    for (const Index i : {kept.begin, kept.begin + kept.count / 2, kept.end() - 1})
      widest = std::max(widest, fontMetrics().horizontalAdvance(text_at(i)));
    value->setFixedWidth(std::min(widest + 24, 260));
    const auto go_to = [this, axis](int index) {
      bench_.apply(commands::go_to({{axis->name, index}}));
    };
    connect(slider, &QSlider::valueChanged, this, go_to);
    bench_.observe(slider, [=, this] {
      const QSignalBlocker quiet(slider);
      slider->setValue(static_cast<int>(bench_.document().index(*axis)));
      value->setText(text_at(slider->value()));
    });

    QWidget* whole = controls::check(
        bench_,
        {[this, axis] { return !bench_.document().navigation.held.contains(axis->name); },
         [this, axis](bool all) { bench_.apply(commands::hold_axis(axis->name, !all)); }},
        "All in plots");
    whole->setObjectName("all " + name);
    whole->setToolTip(
        "Scatter plots, histograms and statistics cover this whole axis, not just the slider's "
        "index");
    const int row = grid.rowCount();
    int column = 0;
    for (QWidget* part :
         std::initializer_list<QWidget*>{title, play_button(slider, name), slider, value, whole}) {
      grid.addWidget(part, row, column++);
    }
  }

  QToolButton* play_button(QSlider* slider, const QString& name) {
    auto* play = new QToolButton;
    play->setObjectName("play " + name);
    play->setCheckable(true);
    play->setAutoRaise(true);
    play->setIcon(icon("play"));
    play->setToolTip("Play or pause");
    auto* timer = new QTimer(play);
    connect(play, &QToolButton::toggled, play, [play, timer](bool playing) {
      play->setIcon(icon(playing ? "pause" : "play"));
      playing ? timer->start(kFrameMs) : timer->stop();
    });
    // No step is skipped: the next waits until this one is shown.
    connect(timer, &QTimer::timeout, slider, [this, slider] {
      if (!bench_.engine().idle()) return;
      slider->setValue(slider->value() < slider->maximum() ? slider->value() + 1
                                                           : slider->minimum());
    });
    return play;
  }

  Workbench& bench_;
  std::vector<AxisPtr> axes_;
  Scope cuts_;
  QWidget* rows_ = nullptr;
};

}  // namespace

std::vector<AxisPtr> slider_axes(const Document& document) {
  if (!document.data) return {};
  std::set<std::string> used;
  for (const View& view : document.views) {
    const auto* slice = std::get_if<SliceState>(&view.state);
    std::vector<std::string> fields = fields_of(view.state);
    if (slice != nullptr) fields.push_back(slice->variable);
    for (const std::string& text : fields) {
      try {
        const Grid grid = parse_expression(text, *document.data)->grid;
        const auto plane =
            plane_axes(grid, slice != nullptr ? slice->plane : SliceState::Plane::xy);
        for (const AxisPtr& axis : grid.axes) {
          if (plane && axis != plane->first && axis != plane->second) used.insert(axis->name);
        }
      } catch (const UsageError&) {
        continue;  // the view tells of it
      }
    }
  }
  std::vector<AxisPtr> axes;
  std::copy_if(document.data->axes.begin(), document.data->axes.end(), std::back_inserter(axes),
               [&](const AxisPtr& axis) {
                 return used.contains(axis->name) && axis->size > 1 &&
                        axis->size <= std::numeric_limits<int>::max();
               });
  return axes;
}

QWidget* make_slider_panel(Workbench& bench) { return new SliderPanel(bench); }

}  // namespace sounder
