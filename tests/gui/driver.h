#pragma once

#include <QDeadlineTimer>
#include <QWidget>

#include "app/window/main_window.h"
#include "views/widget/figure_widget.h"

namespace sounder::test {

/// Starts Qt with settings of its own, once. False if there is no display.
bool start_qt();

/// Works the real window as a user does, through the window system's events.
class Driver {
 public:
  explicit Driver(Engine::Options engine);

  MainWindow& window() { return window_; }
  const Document& document() { return window_.bench().document(); }

  /// Handles events until nothing is being opened, computed or painted, or until `deadline`.
  void settle(QDeadlineTimer deadline = QDeadlineTimer::Forever);
  /// Handles events until all views have been computed and presented. Panels may still be behind.
  void await_frame();

  /// Chooses from the menus by the entries' texts, such as {"File", "Open…"}.
  void choose(const QStringList& path);
  /// Types a path into the file dialog that is open, and accepts it.
  void answer_file_dialog(const std::string& path);
  /// Gives up any unsaved work that it is asked about.
  void open(const std::string& path);
  /// What the window is asking, or "".
  QString question();
  void reply(const QString& button);

  /// Throws if there is none.
  template <class Widget>
  Widget& find(const QString& name, QWidget* within = nullptr) {
    for (QObject* child : (within != nullptr ? within : &window_)->findChildren<QObject*>()) {
      auto* found = dynamic_cast<Widget*>(child);
      if (found != nullptr && (name.isNull() || found->objectName() == name)) return *found;
    }
    throw std::logic_error("no widget is named " + name.toStdString());
  }
  /// Of the first view of that kind.
  template <class State>
  ViewPanel& panel() {
    for (const View& view : document().views) {
      if (std::holds_alternative<State>(view.state)) return *window_.views().panel(view.id);
    }
    throw std::logic_error("there is no such view");
  }
  template <class State>
  FigureWidget& view() {
    return *panel<State>().figure_widget();
  }

  void click(QWidget& widget);
  /// Replaces a control's text, and presses Enter.
  void type(QWidget& control, const QString& text);
  void key(const QKeySequence& keys);

  // At the pixel nearest to a point in the view's coordinates.
  void press(FigureWidget& view, Point at, Qt::KeyboardModifiers keys = {},
             Qt::MouseButton button = Qt::LeftButton);
  /// Gives the coordinates of that pixel. Doesn't settle.
  Point move(FigureWidget& view, Point to);
  void release(FigureWidget& view, Point at, Qt::MouseButton button = Qt::LeftButton);
  /// Presses, moves and releases. Gives the coordinates of the pixels that the mouse went through.
  std::vector<Point> drag(FigureWidget& view, const std::vector<Point>& path,
                          Qt::KeyboardModifiers keys = {});
  void wheel(FigureWidget& view, Point at, int notches);

  /// What the view shows at a point of its coordinates.
  static QColor color_at(FigureWidget& view, Point at);

 private:
  QPoint pixel_of(FigureWidget& view, Point at) const;

  MainWindow window_;
};

}  // namespace sounder::test
