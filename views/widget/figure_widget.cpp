#include "views/widget/figure_widget.h"

#include <fmt/core.h>

#include <utility>

#include "core/analysis/needs_grid.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/state/commands.h"
#include "core/state/variables.h"
#include "views/draw/draw_figure.h"
#include "views/draw/figure_keys.h"
#include "views/figures.h"
#include "views/slice/large_slice.h"
#include "views/widget/surfaces.h"

namespace sounder {
namespace {

constexpr double kQuickSeconds = 0.03;
constexpr int kCoarsestDraft = 8;
/// A view that is further behind the document than this says so.
constexpr int kLagMs = 250;

std::string failure_text(const std::exception_ptr& error) {
  if (is_error<NeedsGrid>(error))
    return "This view needs rows and columns. Click here to regrid the mesh.";
  return is_error<Cancelled>(error) ? "Stopped. Click here to compute this view again."
                                    : describe(error);
}

}  // namespace

FigureWidget::FigureWidget(Workbench& bench, int view)
    : SurfaceWidget(bench.surfaces()),
      bench_(bench),
      view_(view),
      figures_(bench.engine(), [this](Glimpse<Figure> glimpse) { receive(std::move(glimpse)); }),
      overviews_(bench.engine()),
      probes_(bench.engine()),
      picks_(bench.engine()) {
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(120, 70);
  setContextMenuPolicy(Qt::PreventContextMenu);
  lag_.setSingleShot(true);
  connect(&lag_, &QTimer::timeout, this, [this] { mark_overdue(); });
  bench.observe(this, kNumberTopics, [this] { request_figure(); });
  bench.observe(this, Topic::cameras, [this] {
    if (viewpoint() != requested_viewpoint_) request_figure();
  });
  bench.observe(this, Topic::pointer, [this] {
    if (figure_ && figure_->follows_pointer) request_figure();
  });
}

FigureWidget::~FigureWidget() {
  if (images_) bench_.surfaces().make_current();
}

FigureWidget::Viewpoint FigureWidget::viewpoint() const {
  const Navigation& navigation = bench_.document().navigation;
  Viewpoint own;
  if (navigation.cameras.contains(view_)) own.first = navigation.cameras.at(view_);
  if (navigation.orbits.contains(view_)) own.second = navigation.orbits.at(view_);
  return own;
}

FigureSize FigureWidget::figure_size() const {
  // In whole pixels, so that none stays blank at a fractional scale.
  const double ratio = devicePixelRatioF();
  return {pixels().width() / ratio, pixels().height() / ratio, ratio};
}

Placement FigureWidget::placement() const {
  return place(*figure_, figure_size(), bench_.document(), view_);
}

void FigureWidget::request_figure() {
  std::shared_ptr<const Document> document = bench_.snapshot();
  if (!isVisible() || document->find_view(view_) == nullptr) return;
  if (figure_ && figure_->follows_pointer && !bench_.pointer().empty()) {
    auto pointed = std::make_shared<Document>(*document);
    commands::go_to(bench_.pointer()).apply(*pointed);
    document = std::move(pointed);
  }
  if (shown_data_.lock() != document->main_data()) {
    shown_data_ = document->main_data();
    figures_.forget();
    partial_.reset();
    gesture_.reset();
    message_.clear();
    show_figure(std::nullopt);
  }
  requested_viewpoint_ = viewpoint();
  FigureSize size = figure_size();
  requested_ratio_ = size.ratio;
  size.brushing = bench_.brushing();
  if (drafting()) size.ratio /= draft_;
  figures_.submit([document, view = view_,
                   size](Session& session) { return make_figure(session, *document, view, size); },
                  [this, dataset = shown_data_, number = ++requests_](Outcome<Figure> outcome) {
                    answered_ = number;
                    if (dataset.lock() == bench_.document().main_data())
                      receive(std::move(outcome), number == requests_);
                  });
  if (!lag_.isActive() && !overdue_) lag_.start(kLagMs);
  if (overdue_ || partial_ || !figure_) request_overview();
}

void FigureWidget::request_overview() {
  overviews_.submit<std::optional<Figure>>(
      [document = bench_.snapshot(), view = view_, size = figure_size()](Session& session) {
        return make_overview_figure(session, *document, view, size);
      },
      [this, dataset = shown_data_, number = requests_](Outcome<std::optional<Figure>> outcome) {
        // Errors are ignored here, since the job for the exact figure reports them.
        if (!outcome.value || number <= answered_ || dataset.lock() != shown_data_.lock()) return;
        if (*outcome.value) figures_.forget();
        receive(Glimpse<Figure>{std::move(*outcome.value), 0});
      });
}

void FigureWidget::show_figure(std::optional<Figure> figure) {
  figure_ = figure ? std::make_shared<const Figure>(std::move(*figure)) : nullptr;
  ++figures_shown_;
  request_probe();
  bench_.figure_arrived();
}

void FigureWidget::mark_overdue() {
  overdue_ = true;
  adjust_draft(kLagMs / 1e3);
  request_overview();
  bench_.request_frame();
}

bool FigureWidget::drafting() const {
  const bool dragging = (gesture_ && gesture_->dragged()) || bench_.store().previewing();
  return dragging && figure_ && figure_->scenery && !figure_->rasters.empty();
}

void FigureWidget::retry() {
  try {
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  } catch (const NeedsGrid& offer) {
    const Document& document = bench_.document();
    ViewState state = document.find_view(view_)->state;
    const auto regrid = [&](std::string& text) {
      const FieldPtr field = document.data->find(text);
      if (field ? field->grid().mesh() != nullptr : !text.empty())
        text = offer.regridded(as_expression(text, *document.data));
    };
    if (auto* volume = std::get_if<VolumeState>(&state)) regrid(volume->variable);
    if (auto* surface = std::get_if<IsosurfaceState>(&state)) {
      regrid(surface->variable);
      regrid(surface->color);
    }
    bench_.apply(Command{"Regrid", commands::change_view(view_, state).apply});
    return;
  }
  request_figure();
}

void FigureWidget::adjust_draft(double seconds) {
  if (!drafting()) return;
  if (seconds > 5 * kQuickSeconds) draft_ = std::min(2 * draft_, kCoarsestDraft);
  if (seconds < kQuickSeconds) draft_ = std::max(draft_ / 2, 1);
}

void FigureWidget::receive(Outcome<Figure> outcome, bool is_latest) {
  adjust_draft(outcome.seconds);
  message_ = outcome.error ? failure_text(outcome.error) : "";
  failure_ = is_error<NeedsGrid>(outcome.error) ? outcome.error : nullptr;
  partial_.reset();
  // The note stays while the view keeps being slow, rather than blink.
  const bool caught_up = is_latest || is_error<Cancelled>(outcome.error);
  overdue_ = !caught_up && 1e3 * outcome.seconds > kLagMs;
  caught_up || overdue_ ? lag_.stop() : lag_.start(kLagMs);
  compute_seconds_ = outcome.seconds;
  const Traffic total = bench_.engine().status().traffic;
  if (total.to_device < total_traffic_.to_device) total_traffic_ = {};  // another back end
  frame_traffic_ = {total.to_device - total_traffic_.to_device,
                    total.to_host - total_traffic_.to_host};
  total_traffic_ = total;
  show_figure(std::move(outcome.value));
}

void FigureWidget::receive(Glimpse<Figure> glimpse) {
  if (!glimpse.value || shown_data_.lock() != bench_.document().main_data()) return;
  partial_ = glimpse.share;
  message_.clear();
  show_figure(std::move(glimpse.value));
}

void FigureWidget::request_probe() {
  if (!figure_ || !figure_->probe || !cursor_ || gesture_ || !placement().plot.contains(*cursor_)) {
    if (!probe_lines_.empty()) bench_.request_frame();
    probe_lines_.clear();
    return;
  }
  using Lines = std::vector<std::string>;
  probes_.submit<Lines>(
      [figure = figure_, document = bench_.snapshot(), view = view_,
       at = placement().to_data(*cursor_)](Session& session) -> Task<Lines> {
        Lines lines = co_await probe_large_slice(session, *document, view, at);
        std::ranges::move(figure->probe(at), std::back_inserter(lines));
        co_return lines;
      },
      [this](Outcome<Lines> outcome) {
        const bool wanted = figure_ && cursor_ && !gesture_ && placement().plot.contains(*cursor_);
        probe_lines_ = wanted ? outcome.value.value_or(Lines()) : Lines();
        bench_.request_frame();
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
                      1e3 * draw_seconds()),
          "back end: " + bench_.engine().status().hardware,
          fmt::format("pictures: {}", kRoutes.at(images_ ? static_cast<int>(images_->route()) : 0)),
          traffic("this frame", frame_traffic_), traffic("in all", total_traffic_)};
}

Digest FigureWidget::appearance() const {
  const Preferences& preferences = bench_.preferences();
  Digest key =
      Digest::of(figures_shown_, overdue_, key_of(preferences.theme), preferences.diagnostics,
                 preferences.masking, preferences.tracing, track_.size());
  if (!figure_) return key;
  const Placement where = placement();
  key.add(key_of(where), brushes_key(*figure_, where, bench_.document().selections));
  if (!cursor_) return key;
  for (const std::string& line : probe_lines_) key.add(line, cursor_->x, cursor_->y);
  return key;
}

void FigureWidget::load_images() {
  if (!images_ || !figure_) return;
  std::size_t slot = 0;
  for (const Image* image : images_of(*figure_)) images_->load(slot++, *image);
}

void FigureWidget::draw(bool resized) {
  const FigureSize size = figure_size();
  const Preferences& preferences = bench_.preferences();
  if (size.ratio != requested_ratio_) request_figure();  // the window went to another screen
  if (resized) kept_.keys = {};
  if (!images_) images_ = std::make_unique<GlImages>(bench_.sharers());
  Overlay& overlay = bench_.surfaces().overlay(size.ratio);
  ScreenCanvas canvas(layers(), kept_, *images_, overlay, size);
  if (!figure_)
    return draw_message(canvas.painter(), size, preferences.theme,
                        overdue_ ? "Computing…" : message_);
  const Placement where = placement();
  const Point corner{where.plot.x, where.plot.y};
  draw_figure(canvas, *figure_, where, size, preferences.theme, bench_.document().selections);
  if (!canvas.problem().empty())
    overlay.note({canvas.problem()}, {where.plot.x, where.plot.bottom()}, 4);
  if (preferences.masking && figure_->mask)
    overlay.note({"Masking: drag over bands to leave them out, or to bring them back"}, corner, 4);
  if (!is_tracing()) track_.clear();
  if (is_tracing()) draw_track(overlay, where);
  if (preferences.diagnostics) overlay.note(diagnostics(), corner, 4);
  if (shows_overview()) {
    overlay.note({"Overview: the full image is being read"}, {size.width, 0}, 4);
  } else if (partial_ || overdue_) {
    overlay.note({partial_ ? describe_partial(*partial_) : "Catching up..."}, {size.width, 0}, 4);
  }
  if (cursor_) overlay.note(probe_lines_, *cursor_, 14);
}

void FigureWidget::resizeEvent(QResizeEvent* event) {
  SurfaceWidget::resizeEvent(event);
  request_figure();
}

void FigureWidget::showEvent(QShowEvent* event) {
  SurfaceWidget::showEvent(event);
  request_figure();
}

}  // namespace sounder
