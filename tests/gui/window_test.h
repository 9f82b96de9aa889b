#pragma once

#include <gmock/gmock.h>

#include "tests/gui/driver.h"
#include "tests/support/files.h"

namespace sounder::test {

/// A window on the GPU if there is one, else on the CPU. Any warning from Qt or OpenGL fails the
/// test.
class WindowTest : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  /// Opens a file with a map, a scatter plot, a histogram and a profile, on their whole ranges.
  void open_plots(const std::string& path);

  /// Writes the 48 cells of a HEALPix sphere in rings, on two levels, and gives the file's path.
  /// `f` is each cell's number, and the first four, round the north pole, are flagged as cloud.
  std::string write_sphere(bool names_its_mesh) const;

  /// The first selection's count in a view.
  template <class State>
  std::uint64_t count_in() {
    return ui->view<State>().figure()->tallies.at(0).count.value();
  }
  /// Every view that counts whole fields, and the statistics panel, show this count.
  void expect_count_everywhere(std::uint64_t expected);
  /// Whether the slice has a selection, and shows a point in its full colour.
  bool highlighted(Point at);

  const std::string levitus = sample_path("levitus_climatology.cdf");
  TempDir folder;
  std::unique_ptr<Driver> ui;
};

}  // namespace sounder::test
