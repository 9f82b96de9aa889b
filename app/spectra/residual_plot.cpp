#include "app/spectra/residual_plot.h"

#include <QMouseEvent>
#include <QPainter>

namespace sounder {

ResidualPlot::ResidualPlot(std::function<void(int)> choose) : choose_(std::move(choose)) {
  setObjectName("residuals");
  setToolTip("What that many endmembers leave unexplained. Click a bar to find that many.");
  setFixedHeight(6 * fontMetrics().height());
  hide();
}

void ResidualPlot::set_residuals(std::vector<double> residuals) {
  constexpr std::size_t kMostBars = 19;
  residuals_ = std::move(residuals);
  residuals_.resize(std::min(residuals_.size(), kMostBars));
  setVisible(!residuals_.empty());
  update();
}

void ResidualPlot::mark(int count) {
  marked_ = count;
  update();
}

QRectF ResidualPlot::plot() const {
  return QRectF(rect()).adjusted(0, fontMetrics().height() + 2, 0, -fontMetrics().height());
}

void ResidualPlot::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const QRectF box = plot();
  const auto bars = static_cast<int>(residuals_.size());
  const double pitch = box.width() / bars;
  const double highest = std::max(std::ranges::max(residuals_), 1e-9);
  QString heading = "Residual by count";
  for (int bar = 0; bar < bars; ++bar) {
    const int count = bar + 2;
    const double height = std::max(1.0, box.height() * residuals_[bar] / highest);
    painter.fillRect(QRectF(bar * pitch + 1, box.bottom() - height, pitch - 2, height),
                     count == marked_ ? palette().highlight() : palette().mid());
    if (count == marked_)
      heading += QString(": %1% with %2").arg(100 * residuals_[bar], 0, 'g', 2).arg(count);
    if (count < 10 || count % 2 == 0 || pitch > 20) {
      painter.drawText(QRectF((bar - 0.5) * pitch, box.bottom(), 2 * pitch, fontMetrics().height()),
                       Qt::AlignCenter, QString::number(count));
    }
  }
  painter.drawText(rect(), Qt::AlignTop | Qt::AlignLeft, heading);
}

void ResidualPlot::mousePressEvent(QMouseEvent* event) {
  choose_(2 + static_cast<int>(event->position().x() / width() *
                               static_cast<double>(residuals_.size())));
}

}  // namespace sounder
