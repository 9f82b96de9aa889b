#pragma once

#include <list>

#include "views/widget/workbench.h"

class QOffscreenSurface;

namespace sounder {

class MainWindow;
struct Animation;
struct PrintOptions;

/// Asks where to write pictures and data, and writes them in the background.
class Exporter final : public QObject {
 public:
  explicit Exporter(MainWindow& window) : window_(window) {}

  /// Exports a view as it is on screen, at three times the resolution.
  void export_picture(int view);
  void copy_picture(int view);
  /// Exports the document's page.
  void export_figure();
  void copy_figure();
  void export_animation(const Animation& animation);

  enum class Part { cells, mask, statistics, outline };
  void export_selection(Part part);
  /// The first slice's variable: whole, or just the plane that it shows.
  void export_data(bool whole);
  /// The maps of these fields at the sliders, in one file.
  void export_maps(const std::vector<std::string>& fields);
  /// Exports the mesh of the current view, or else of the first isosurface view.
  void export_mesh();

  using Notices = std::vector<std::string>;
  using Write = std::function<Task<Notices>(Session&, const std::string& path)>;

  /// Each filter ends in its pattern, as "PNG (*.png)" does.
  void ask(const QString& title, const QString& stem, const QStringList& filters,
           const Write& write);

  PrintOptions printing();

 private:
  void start(const QString& file, const Write& write);
  /// The document, with that view alone on a page like its place on screen.
  Document as_on_screen(int view) const;
  void export_page(const QString& title, const QString& stem, const Document& document,
                   bool has_table);
  void copy_page(const Document& document);

  MainWindow& window_;
  /// The surface that the engine's thread draws on. The application owns it, so it outlives every
  /// job.
  QOffscreenSurface* surface_ = nullptr;
  /// One for each export under way.
  std::list<Engine::Channel> channels_;
};

}  // namespace sounder
