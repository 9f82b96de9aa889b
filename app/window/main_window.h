#pragma once

#include <QMainWindow>

#include "app/window/exporter.h"
#include "app/window/message_bar.h"
#include "app/window/opener.h"
#include "app/window/view_area.h"

namespace sounder {

/// Puts the parts together. They talk to one another only through the workbench.
class MainWindow final : public QMainWindow {
 public:
  explicit MainWindow(Engine::Options engine);
  ~MainWindow() override;

  Workbench& bench() { return bench_; }
  Opener& opener() { return opener_; }
  ViewArea& views() { return *views_; }
  Exporter& exporter() { return exporter_; }
  MessageBar& messages() { return *messages_; }

 protected:
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  QWidget* make_middle();
  void add_panels();
  void announce_data();

  Workbench bench_;
  Opener opener_;
  Exporter exporter_{*this};
  MessageBar* messages_;
  ViewArea* views_;
};

/// In menus.cpp.
void add_menus(MainWindow& window);

}  // namespace sounder
