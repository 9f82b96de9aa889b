#pragma once

#include <random>
#include <set>

#include "tests/gui/driver.h"

class QDialog;
class QFileDialog;

namespace sounder::test {

/// Does at random what a user can, except to quit, to ask for help or to start a cluster. Each
/// action gives its name.
class Monkey {
 public:
  struct Files {
    /// Files or folders that open as a data set.
    std::vector<std::string> data;
    /// Polygons whose attribute `name` may be "box".
    std::string shapes;
    /// Spectra.
    std::string library;
    /// The only folder that is written to.
    std::string outputs;
  };

  Monkey(Driver& ui, unsigned seed, Files files);

  QString act();
  /// It mostly waits only briefly, so that the next action meets running jobs.
  void pause();

  /// The named commands that have never worked, the kinds of view and of layer that have never
  /// been shown, and the data that has never been opened.
  const std::set<std::string>& untried() const { return untried_; }

 private:
  unsigned below(std::size_t count) { return random_() % count; }
  template <class Items>
  const auto& any_of(const Items& items) {
    return std::data(items)[below(std::size(items))];
  }
  /// Puts a variable for each $v, an axis for each $a, and so on.
  QString filled(QString text);

  QString answer(QDialog& dialog);
  QString choose_file(QFileDialog& dialog);
  QString open();
  QString menu_command();
  QString named_command();
  QString control(const QWidget& within);
  QString edit_program();
  QString gesture();
  QString close_busy_view();

  Driver& ui_;
  std::mt19937 random_;
  Files files_;
  std::set<std::string> untried_;
};

}  // namespace sounder::test
