#pragma once

#include <QObject>

#include "app/python/python_link.h"
#include "core/compute/engine.h"

namespace sounder {

class MainWindow;

/// Does in the window what Python asks, one request at a time. A new request replaces one that is
/// under way. The program lasts until Python goes, so a selection can still be fetched after the
/// user has closed the window.
class WindowDriver final : public QObject {
 public:
  WindowDriver(MainWindow& window, const std::string& sockets);
  ~WindowDriver() override;

 private:
  using Json = PythonLink::Json;

  void take(Json request);
  /// Does the next step of the current request, or tries again later while files are being opened.
  void continue_request();
  void add_mask(const std::string& name, const std::string& path);
  void write_selection(const std::string& path, const std::string& like);
  void answer(const std::exception_ptr& error);

  MainWindow& window_;
  std::function<void(const std::string&)> show_error_;
  /// What the window has reported last, which is why it has no data or lacks an input.
  std::string last_error_;
  /// The part of the current request that is still to do; null between requests.
  Json request_;
  std::optional<Engine::Channel> writing_;
  PythonLink link_;
};

}  // namespace sounder
