#pragma once

#include <QWidget>

namespace sounder {

/// The residual against the count of endmembers. A click chooses a count.
class ResidualPlot final : public QWidget {
 public:
  explicit ResidualPlot(std::function<void(int)> choose);

  /// The residuals for 2 endmembers, for 3 and so on. The plot hides if there are none.
  void set_residuals(std::vector<double> residuals);
  void mark(int count);

 private:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  QRectF plot() const;

  std::function<void(int)> choose_;
  std::vector<double> residuals_;
  int marked_ = 0;
};

}  // namespace sounder
