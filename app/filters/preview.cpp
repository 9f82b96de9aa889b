#include "app/filters/preview.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

#include "app/filters/recipes.h"
#include "core/state/commands.h"
#include "core/state/formulas.h"
#include "views/draw/draw_figure.h"
#include "views/draw/file_canvas.h"
#include "views/figures.h"

namespace sounder {
namespace {

constexpr int kView = 1;

}  // namespace

FilterPreview::FilterPreview(Workbench& bench)
    : bench_(bench), channel_(bench.engine()), camera_([this] { request(); }) {
  setMinimumSize(560, 240);
  setToolTip("The wheel zooms, a drag pans, and a double-click shows all");
  const Document& document = bench.document();
  for (const View& view : document.views) {
    if (!std::holds_alternative<SliceState>(view.state)) continue;
    const auto camera = document.navigation.cameras.find(view.id);
    if (camera != document.navigation.cameras.end())
      camera_.apply(commands::set_camera(kView, camera->second));
    break;
  }
}

Task<FilterPreview::Drawn> FilterPreview::draw(Session& session, Document document, Subject subject,
                                               FigureSize size, Theme theme) {
  commands::add_formulas(subject.formulas).apply(document);
  Drawn drawn;
  SliceState state = subject.before;
  for (std::size_t side = 0; side < 2; ++side) {
    document.views = {{kView, state}};
    Figure& figure = drawn.figures.at(side) = co_await make_figure(session, document, kView, size);
    figure.summary = figure.title;
    figure.title = side == 0 ? "Before" : "After";
    if (side == 1 && figure.color_bar) {
      // A map of classes has a legend in place of a bar.
      const std::optional<ColorBar>& before = drawn.figures[0].color_bar;
      figure.color_bar->label = subject.same_scale && before ? before->label : "";
    }
    drawn.pictures.at(side) = draw_picture(figure, document, kView, size, theme);
    state = showing(state, subject.formulas);
    state.scale.range = ColorScale::Range::shown;
    state.scale.logarithmic = state.scale.logarithmic && subject.same_scale;
    if (subject.same_scale && figure.color_bar && !state.equalized) {
      state.scale.range = ColorScale::Range::typed;
      state.scale.typed = figure.color_bar->range;
    }
  }
  co_return drawn;
}

void FilterPreview::present(Subject subject) {
  subject_ = std::move(subject);
  request();
}

void FilterPreview::show_message(const std::string& text) {
  subject_.reset();
  message_ = text;
  update();
}

void FilterPreview::request() {
  if (!subject_) return;
  Document document = bench_.document();
  document.selections.clear();
  document.navigation.cameras = camera_.document().navigation.cameras;
  channel_.submit<Drawn>(
      [document, subject = *subject_, size = half(), theme = bench_.preferences().theme](
          Session& session) { return draw(session, document, subject, size, theme); },
      [this](Outcome<Drawn> outcome) {
        if (!subject_) return;
        message_ = outcome.error ? describe(outcome.error) : "";
        if (outcome.value) drawn_ = std::move(outcome.value);
        update();
      });
}

FigureSize FilterPreview::half() const {
  return {std::floor(width() / 2.0), static_cast<double>(height()), devicePixelRatioF()};
}

double FilterPreview::start_of(QPointF position) const {
  return position.x() < half().width ? 0 : half().width;
}

Placement FilterPreview::placement() const {
  return place(drawn_->figures[0], half(), camera_.document(), kView);
}

void FilterPreview::paintEvent(QPaintEvent* /*event*/) {
  const Theme& theme = bench_.preferences().theme;
  QPainter painter(this);
  painter.fillRect(rect(), theme.paper);
  const QRectF side(0, 0, half().width, half().height);
  if (drawn_) painter.drawImage(side, drawn_->pictures[0]);
  painter.translate(side.width(), 0);
  if (after() != nullptr) {
    painter.drawImage(side, drawn_->pictures[1]);
  } else {
    draw_message(painter, half(), theme, message_.empty() ? "Working…" : message_);
  }
}

void FilterPreview::resizeEvent(QResizeEvent* /*event*/) { request(); }

void FilterPreview::wheelEvent(QWheelEvent* event) {
  if (!drawn_ || drag_) return;
  const QPointF at = event->position();
  camera_.apply(zoom(kView, drawn_->figures[0], placement(), {at.x() - start_of(at), at.y()},
                     std::pow(1.25, -event->angleDelta().y() / 120.0)));
}

void FilterPreview::mousePressEvent(QMouseEvent* event) {
  if (!drawn_) return;
  const QPointF at = event->position();
  drag_offset_ = start_of(at);
  drag_.emplace(camera_, kView, std::make_shared<Figure>(drawn_->figures[0]), placement(),
                Point{at.x() - drag_offset_, at.y()}, std::nullopt, Combine::replace);
}

void FilterPreview::mouseMoveEvent(QMouseEvent* event) {
  if (drag_) drag_->drag_to({event->position().x() - drag_offset_, event->position().y()});
}

void FilterPreview::mouseReleaseEvent(QMouseEvent* /*event*/) { drag_.reset(); }

void FilterPreview::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
  camera_.apply(commands::set_camera(kView, std::nullopt));
}

}  // namespace sounder
