#include "views/widget/problem_note.h"

#include <QEvent>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QPointer>
#include <QScreen>

#include "core/base/error.h"
#include "core/lang/lexer.h"

namespace sounder::controls {
namespace {

constexpr const char* kNoteName = "problem note";
constexpr QColor kFaultColor(220, 50, 47);

QColor reddened(const QColor& color) {
  const auto mix = [](int own, int red) { return (4 * own + red) / 5; };
  return {mix(color.red(), kFaultColor.red()), mix(color.green(), kFaultColor.green()),
          mix(color.blue(), kFaultColor.blue())};
}

QLineEdit* line_of(QWidget& box) {
  auto* own = qobject_cast<QLineEdit*>(&box);
  return own != nullptr ? own : box.findChild<QLineEdit*>();
}

/// A window of its own, since a child widget would lie beneath the views' surface.
class ProblemNote final : public QLabel {
 public:
  explicit ProblemNote(QWidget& box) : QLabel(&box, Qt::ToolTip), box_(box) {
    setObjectName(kNoteName);
    setTextFormat(Qt::PlainText);
    setWordWrap(true);
    setMargin(5);
    setFrameShape(QFrame::Box);
    setAttribute(Qt::WA_ShowWithoutActivating);
    box.installEventFilter(this);
    box.window()->installEventFilter(this);
    if (const QLineEdit* line = line_of(box))
      connect(line, &QLineEdit::textEdited, this, [this] { dismiss(); });
    linger_.setSingleShot(true);
    connect(&linger_, &QTimer::timeout, this, [this] { dismiss(); });
  }

  void tell(const std::string& problem) {
    constexpr int kLongest = 400;
    constexpr int kWidest = 420;
    QPalette colors = box_.window()->palette();
    colors.setColor(QPalette::Window, reddened(colors.color(QPalette::Base)));
    setPalette(colors);
    setText(QString::fromStdString(problem).left(kLongest));
    const int wide = std::min(kWidest, fontMetrics().horizontalAdvance(text()) + 20);
    setFixedSize(wide, heightForWidth(wide));
    const QRect screen = box_.screen()->availableGeometry();
    QPoint at = box_.mapToGlobal(QPoint(0, box_.height() + 1));
    at.setX(std::max(screen.left(), std::min(at.x(), screen.right() - width())));
    if (at.y() + height() > screen.bottom()) at.ry() -= height() + box_.height() + 2;
    move(at);
    show();
    mark_faulty(box_, true);
    box_.setAccessibleDescription(text());
    box_.hasFocus() ? linger_.stop() : linger_.start(kLingerMs);
  }

  void dismiss() {
    if (isHidden()) return;
    hide();
    mark_faulty(box_, false);
    box_.setAccessibleDescription({});
  }

 private:
  static constexpr int kLingerMs = 4000;

  bool eventFilter(QObject* watched, QEvent* event) override {
    const QEvent::Type type = event->type();
    if (type == QEvent::Hide || type == QEvent::Move ||
        (type == QEvent::KeyPress && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape))
      dismiss();
    if (type == QEvent::FocusOut && watched == &box_ && !isHidden()) linger_.start(kLingerMs);
    return false;
  }

  void mousePressEvent(QMouseEvent* /*event*/) override { dismiss(); }

  QWidget& box_;
  QTimer linger_;
};

ProblemNote* note_of(const QWidget& box) {
  return static_cast<ProblemNote*>(box.findChild<QLabel*>(kNoteName, Qt::FindDirectChildrenOnly));
}

}  // namespace

bool attempt_at(QWidget& box, Workbench& bench, const std::function<void()>& act) {
  const QPointer<QWidget> alive(&box);
  std::string problem;
  auto usual = std::exchange(bench.report_error, [&](const std::string& text) { problem = text; });
  try {
    act();
  } catch (const SourceError& error) {
    problem = error.cause();
  } catch (const std::exception&) {
    problem = describe(std::current_exception());
  }
  bench.report_error = std::move(usual);
  if (problem.empty()) {
    if (alive) clear_problem(box);
  } else if (alive && box.isVisible()) {
    (note_of(box) != nullptr ? note_of(box) : new ProblemNote(box))->tell(problem);
  } else {
    bench.report_error(problem);
  }
  return problem.empty();
}

void clear_problem(QWidget& box) {
  if (ProblemNote* note = note_of(box)) note->dismiss();
}

void mark_faulty(QWidget& box, bool faulty) {
  if (box.property("faulty").toBool() == faulty) return;
  box.setProperty("faulty", faulty);
  // An empty palette follows the theme again.
  QPalette colors;
  if (faulty)
    colors.setColor(QPalette::Base, reddened(box.window()->palette().color(QPalette::Base)));
  box.setPalette(colors);
}

}  // namespace sounder::controls
