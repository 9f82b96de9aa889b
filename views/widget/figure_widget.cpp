#include "views/widget/figure_widget.h"

#include <fmt/core.h>

#include <QMouseEvent>
#include <QOpenGLContext>
#include <QOpenGLPaintDevice>

#include <cmath>
#include <utility>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/state/commands.h"
#include "views/draw/draw_figure.h"
#include "views/figures.h"
#include "views/space/scenery.h"
#include "views/widget/screen_canvas.h"

namespace sounder {
namespace {

constexpr double kQuickSeconds = 0.03;
constexpr int kCoarsestDraft = 8;

Point to_point(const QPointF& p) { return {p.x(), p.y()}; }

Combine combine_for(Qt::KeyboardModifiers keys, Combine otherwise) {
  const bool shift = keys.testFlag(Qt::ShiftModifier);
  if (keys.testFlag(Qt::ControlModifier)) return shift ? Combine::intersect : Combine::subtract;
  return shift ? Combine::add : otherwise;
}

/// Qt's widgets share one OpenGL paint engine, which rebuilds itself whenever it changes context.
/// A widget that first paints while that one is in use gets an engine of its own, for good.
void claim_paint_engine(QOpenGLWidget& widget) {
  QOpenGLPaintDevice other(1, 1);
  const QPainter shared(&other);
  const QPainter own(&widget);
}

std::string failure_text(const std::exception_ptr& error) {
  return is_error<Cancelled>(error) ? "Stopped. Click here to compute this view again."
                                    : describe(error);
}

}  // namespace

FigureWidget::FigureWidget(Workbench& bench, int view)
    : bench_(bench),
      view_(view),
      figures_(bench.engine(), [this](Glimpse<Figure> glimpse) { receive(std::move(glimpse)); }),
      probes_(bench.engine()),
      picks_(bench.engine()) {
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(240, 170);
  setContextMenuPolicy(Qt::PreventContextMenu);
  bench.observe(this, [this] { request_figure(); });
  bench.follow_pointer(this, [this] {
    if (figure_ && figure_->follows_pointer) request_figure();
  });
}

FigureWidget::~FigureWidget() {
  disconnect(context_loss_);
  release_gl();
}

FigureSize FigureWidget::figure_size() const {
  return {static_cast<double>(width()), static_cast<double>(height()), devicePixelRatioF()};
}

Placement FigureWidget::placement() const {
  return place(*figure_, figure_size(), bench_.document(), view_);
}

void FigureWidget::request_figure() {
  Document document = bench_.document();
  if (figure_ && figure_->follows_pointer) commands::go_to(bench_.pointer()).apply(document);
  if (!isVisible() || document.find_view(view_) == nullptr) return;
  if (shown_data_.lock() != document.opened()) {
    shown_data_ = document.opened();
    figures_.forget();
    figure_.reset();
    partial_.reset();
    gesture_.reset();
    message_.clear();
    update();
  }
  FigureSize size = figure_size();
  if (drafting()) size.ratio /= draft_;
  figures_.submit([document, view = view_,
                   size](Session& session) { return make_figure(session, document, view, size); },
                  [this, dataset = shown_data_](Outcome<Figure> outcome) {
                    if (dataset.lock() == bench_.document().opened()) receive(std::move(outcome));
                  });
  // The brush's outline and the axes follow the mouse without waiting for a slow engine. For a
  // quick one, that would only double the drawing.
  if ((cursor_ || gesture_) && compute_seconds_ > kQuickSeconds) update();
}

bool FigureWidget::drafting() const {
  const bool dragging = (gesture_ && gesture_->dragged()) || bench_.store().previewing();
  return dragging && figure_ && figure_->scenery && !figure_->rasters.empty();
}

void FigureWidget::adjust_draft(double seconds) {
  if (!drafting()) return;
  if (seconds > 5 * kQuickSeconds) draft_ = std::min(2 * draft_, kCoarsestDraft);
  if (seconds < kQuickSeconds) draft_ = std::max(draft_ / 2, 1);
}

void FigureWidget::receive(Outcome<Figure> outcome) {
  adjust_draft(outcome.seconds);
  figure_ = outcome.value ? std::make_shared<const Figure>(std::move(*outcome.value)) : nullptr;
  message_ = outcome.error ? failure_text(outcome.error) : "";
  partial_.reset();
  overdue_ = false;
  compute_seconds_ = outcome.seconds;
  const Traffic total = bench_.engine().status().traffic;
  if (total.to_device < total_traffic_.to_device) total_traffic_ = {};  // another back end
  frame_traffic_ = {total.to_device - total_traffic_.to_device,
                    total.to_host - total_traffic_.to_host};
  total_traffic_ = total;
  request_probe();
  update();
}

void FigureWidget::receive(Glimpse<Figure> glimpse) {
  if (!std::exchange(overdue_, true)) {
    adjust_draft(Progressive<Figure>::kPatienceMs / 1e3);
    update();
  }
  // Any painting has the whole window presented, which takes software OpenGL the job's own cores.
  if (!glimpse.value || shown_data_.lock() != bench_.document().opened()) return;
  figure_ = std::make_shared<const Figure>(std::move(*glimpse.value));
  partial_ = glimpse.share;
  message_.clear();
  request_probe();
  update();
}

void FigureWidget::request_probe() {
  if (!figure_ || !figure_->probe || !cursor_ || gesture_ || !placement().plot.contains(*cursor_)) {
    if (!probe_lines_.empty()) update();
    probe_lines_.clear();
    return;
  }
  using Lines = std::vector<std::string>;
  probes_.submit<Lines>(
      [figure = figure_, at = placement().to_data(*cursor_)](Session&) -> Task<Lines> {
        co_return figure->probe(at);
      },
      [this](Outcome<Lines> outcome) {
        const bool wanted = figure_ && cursor_ && !gesture_ && placement().plot.contains(*cursor_);
        probe_lines_ = wanted ? outcome.value.value_or(Lines()) : Lines();
        update();
      });
}

std::vector<std::string> FigureWidget::diagnostics() const {
  constexpr std::array kRoutes{"from host memory", "by CUDA-GL interop",
                               "through the host: OpenGL is on another device"};
  const auto traffic = [](const char* span, const Traffic& t) {
    return fmt::format("{}: {} to the device, {} to the host", span, format_bytes(t.to_device),
                       format_bytes(t.to_host));
  };
  return {fmt::format("frame: {:.1f} ms computing, {:.1f} ms drawing", 1e3 * compute_seconds_,
                      1e3 * draw_seconds_),
          "back end: " + bench_.engine().status().hardware,
          fmt::format("pictures: {}", kRoutes.at(images_ ? static_cast<int>(images_->route()) : 0)),
          traffic("this frame", frame_traffic_), traffic("in all", total_traffic_)};
}

void FigureWidget::initializeGL() {
  images_ = std::make_unique<GlImages>(bench_.sharers());
  context_loss_ =
      connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, [this] { release_gl(); });
}

void FigureWidget::release_gl() {
  makeCurrent();
  images_.reset();
  overlay_.reset();
  doneCurrent();
}

void FigureWidget::paintGL() {
  QElapsedTimer clock;
  clock.start();
  const FigureSize size = figure_size();
  const Preferences& preferences = bench_.preferences();
  if (!overlay_) claim_paint_engine(*this);
  if (!overlay_ || overlay_->ratio() != size.ratio) {
    if (overlay_) request_figure();  // the window went to another screen
    overlay_.reset();
    overlay_ = std::make_unique<Overlay>(size.ratio);
  }
  overlay_->begin(size);
  QPainter painter(this);
  if (figure_) {
    ScreenCanvas canvas(painter, *images_, *overlay_, size);
    const Placement where = placement();
    draw_figure(canvas, *figure_, where, size, preferences.theme, bench_.document().selections);
    if (!canvas.problem().empty())
      overlay_->note("problem", {canvas.problem()}, {where.plot.x, where.plot.bottom()}, 4);
    if (preferences.masking && figure_->mask)
      overlay_->note("masking",
                     {"Masking: drag over bands to leave them out, or to bring them back"},
                     {where.plot.x, where.plot.y}, 4);
    if (preferences.diagnostics)
      overlay_->note("diagnostics", diagnostics(), {where.plot.x, where.plot.y}, 4);
    if (partial_) {
      overlay_->note("partial", {describe_partial(*partial_)}, {size.width, 0}, 4);
    } else if (overdue_) {
      overlay_->note("overdue", {"Computing..."}, {size.width, 0}, 4);
    }
    if (cursor_) overlay_->note("probe", probe_lines_, *cursor_, 14);
  } else {
    draw_message(painter, size, preferences.theme, overdue_ ? "Computing…" : message_);
  }
  painter.end();
  overlay_->draw();
  if (const GLenum error = context()->functions()->glGetError(); error != GL_NO_ERROR) {
    qWarning("OpenGL error 0x%x", error);
  }
  draw_seconds_ = static_cast<double>(clock.nsecsElapsed()) / 1e9;
}

void FigureWidget::resizeEvent(QResizeEvent* event) {
  QOpenGLWidget::resizeEvent(event);
  request_figure();
}

void FigureWidget::showEvent(QShowEvent* event) {
  QOpenGLWidget::showEvent(event);
  request_figure();
}

void FigureWidget::mousePressEvent(QMouseEvent* event) {
  clicked_ = false;
  if (!figure_) request_figure();
  const Point at = to_point(event->position());
  if (!figure_ || gesture_) return;
  const Preferences& preferences = bench_.preferences();
  gesture_.emplace(bench_.store(), view_, figure_, placement(), at,
                   event->button() == Qt::LeftButton ? preferences.brush : std::nullopt,
                   combine_for(event->modifiers(), preferences.combine), preferences.masking);
  request_probe();
}

// Qt is told not to merge moves, since a lasso needs them all. What follows from them is merged
// here.
void FigureWidget::mouseMoveEvent(QMouseEvent* event) {
  cursor_ = to_point(event->position());
  if (gesture_) gesture_->drag_to(*cursor_);
  if (std::exchange(pointer_moved_, true)) return;
  QMetaObject::invokeMethod(
      this, [this] { follow_pointer(); }, Qt::QueuedConnection);
}

void FigureWidget::follow_pointer() {
  pointer_moved_ = false;
  if (!gesture_ && !cursor_) return;
  if (!gesture_) {
    show_cursor();
    request_probe();
    const bool picks = figure_ && figure_->pick && placement().plot.contains(*cursor_);
    bench_.point_at(picks ? figure_->pick(placement().to_data(*cursor_))
                          : std::map<std::string, Index>());
    return;
  }
  try {
    gesture_->show();
  } catch (const UsageError& error) {
    abandon_gesture();
    bench_.report_error(error.what());
  }
}

void FigureWidget::mouseReleaseEvent(QMouseEvent* event) {
  if (!gesture_ || event->buttons() != Qt::NoButton) return;
  Gesture ended = *gesture_;
  gesture_.reset();
  clicked_ = !ended.dragged();
  try {
    ended.release();
  } catch (const UsageError& error) {
    abandon_gesture();
    bench_.report_error(error.what());
  }
  if (!figure_ || !figure_->scenery) return;
  ended.dragged() ? request_figure() : request_pick(to_point(event->position()));
}

void FigureWidget::request_pick(Point position) {
  using Indices = std::map<std::string, Index>;
  picks_.submit<Indices>(
      [scenery = figure_->scenery, at = placement().to_data(position)](Session&) -> Task<Indices> {
        co_return scenery->pick(at);
      },
      [this, dataset = shown_data_](const Outcome<Indices>& outcome) {
        if (clicked_ && outcome.value && dataset.lock() == bench_.document().opened())
          bench_.apply(commands::go_to(*outcome.value));
      });
}

void FigureWidget::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
  if (std::exchange(clicked_, false)) bench_.store().take_back();
  bench_.apply(commands::set_camera(view_, std::nullopt));
}

void FigureWidget::wheelEvent(QWheelEvent* event) {
  constexpr double kZoomPerNotch = 1.25;
  if (!figure_ || gesture_) return;
  bench_.apply(zoom(view_, *figure_, placement(), to_point(event->position()),
                    std::pow(kZoomPerNotch, -event->angleDelta().y() / 120.0)));
}

void FigureWidget::leaveEvent(QEvent* /*event*/) {
  cursor_.reset();
  request_probe();
  bench_.point_at({});
}

void FigureWidget::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Escape && gesture_) {
    abandon_gesture();
  } else {
    QOpenGLWidget::keyPressEvent(event);
  }
}

void FigureWidget::abandon_gesture() {
  gesture_.reset();
  bench_.store().abandon();
  request_figure();  // in place of a draft
}

void FigureWidget::show_cursor() {
  const Preferences& preferences = bench_.preferences();
  if (!figure_ || !placement().plot.contains(*cursor_)) {
    unsetCursor();
  } else if (preferences.brush && preferences.masking && figure_->mask) {
    setCursor(Qt::CrossCursor);
  } else if (preferences.brush && figure_->sweep) {
    setCursor(handle_at(*figure_, placement(), *cursor_) != nullptr ? Qt::SizeHorCursor
                                                                    : Qt::PointingHandCursor);
  } else if (!preferences.brush || figure_->x.expression.empty()) {
    setCursor(Qt::OpenHandCursor);
  } else {
    const bool movable = preferences.combine == Combine::replace &&
                         brush_at(bench_.document(), *figure_, placement().to_data(*cursor_));
    setCursor(movable ? Qt::SizeAllCursor : Qt::CrossCursor);
  }
}

}  // namespace sounder
