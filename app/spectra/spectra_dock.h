#pragma once

#include <QBoxLayout>
#include <QDockWidget>
#include <QLabel>

#include "core/spectral/definition.h"
#include "core/spectral/matching.h"
#include "views/widget/controls.h"

class QMenu;
class QTabWidget;

namespace sounder {

class MainWindow;

/// The dock for the analysis of spectra, with the state and the helpers that its pages share.
class SpectraDock final : public QDockWidget {
 public:
  SpectraDock(MainWindow& window, QMenu& menu);

  MainWindow& main_window() const { return window_; }
  Workbench& bench() const { return bench_; }
  const SpectralState& state() const { return spectral_of(bench_.document()); }
  Binding<SpectralState> binding() const;
  /// The index of the endmember that the slider and the table stand on; -1 if there is none.
  int current() const;

  /// Adds an entry to the menu, and returns a button that does the same. Both are enabled only if
  /// there is a cube and `applies` holds. The entry also brings the button into view.
  QWidget* offer(const QString& entry, const QString& caption, const std::function<void()>& act,
                 const std::function<bool()>& applies = {});
  void ask_for_spectra(const QString& title, const std::function<void(std::string)>& chosen);

  /// `done` is called only if the job succeeds, and the same data set is still open.
  template <class T>
  void start(std::function<Task<T>(Session&)> job, std::function<void(T)> done) {
    const auto channel = channels_.emplace(channels_.end(), bench_.engine());
    channel->submit<T>(job, [=, this, data = bench_.document().main_data()](Outcome<T> outcome) {
      channels_.erase(channel);
      if (outcome.error) return report(outcome.error);
      if (data == bench_.document().main_data()) done(std::move(*outcome.value));
    });
  }
  bool busy() const { return !channels_.empty(); }

  /// The matches of the document's endmembers against its library. Null while they are being
  /// ranked, or if that failed; `match_problem` then says why.
  const spectral::Matches* matches() const { return matches_ ? &*matches_ : nullptr; }
  const std::string& match_problem() const { return match_problem_; }
  /// Calls `changed` now, and whenever the document or the matches change.
  void observe(QWidget* part, const std::function<void()>& changed);

 private:
  void reveal(QWidget* part);
  void report(const std::exception_ptr& error);
  void request_matches();

  MainWindow& window_;
  Workbench& bench_;
  QMenu& menu_;
  QTabWidget* pages_;
  std::list<Engine::Channel> channels_;
  Engine::Channel matching_;
  Digest matched_;
  std::optional<spectral::Matches> matches_;
  std::string match_problem_;
  std::vector<std::function<void()>> observers_;
};

/// The dock for the analysis of spectra, hidden until asked for, and its entries in `analysis`.
void add_spectra_dock(MainWindow& window, QMenu& analysis);

// Each in its own file.
QWidget* make_extraction_page(SpectraDock& dock);
QWidget* make_endmember_table(SpectraDock& dock);
QWidget* make_library_page(SpectraDock& dock);
QWidget* make_maps_page(SpectraDock& dock);
QWidget* make_classes_page(SpectraDock& dock);

QLayout* side_by_side(std::initializer_list<QWidget*> parts);

/// Boxes in the units of the cube's wavelengths. A range's ends are shown clamped to the cube's.
QWidget* wavelength_box(SpectraDock& dock, const Binding<double>& binding);
QWidget* wavelength_range(SpectraDock& dock, const Binding<Interval>& binding, const QString& name);

/// The cube's pixels in the active selection.
Task<spectral::Cube> selected_cube(Session& session, Document document);
/// The mean spectrum of those pixels, named after the selection. Throws UsageError without pixels.
Task<spectral::Endmember> selection_mean(Session& session, Document document);

/// `command`, extended to add a spectra view if the document has none.
Command with_spectra_view(Command command);

}  // namespace sounder
