#include "tests/gui/window_test.h"

#include <fmt/core.h>

#include <QLabel>

#include "app/backends.h"
#include "app/window/menu_maker.h"
#include "core/base/text.h"

namespace sounder::test {

void WindowTest::SetUp() {
  if (!start_qt()) GTEST_SKIP() << "there is no display; ./dev test provides one";
  qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& message) {
    // Qt's remarks on the machine's desktop are no fault of the program.
    const bool of_desktop = message.contains("XDG_RUNTIME_DIR") || message.contains("locale");
    if (type != QtDebugMsg && type != QtInfoMsg && !of_desktop)
      ADD_FAILURE() << message.toStdString();
  });
  ui = std::make_unique<Driver>(engine_options({}));
}

void WindowTest::TearDown() {
  if (ui) {
    EXPECT_FALSE(ui->window().bench().engine().status().device_failed);
  }
  ui.reset();
  qInstallMessageHandler(nullptr);
}

std::string WindowTest::write_sphere(bool names_its_mesh) const {
  std::string numbers = "0";
  std::string flags = "2";
  for (int cell = 1; cell < 48; ++cell) {
    numbers += fmt::format(",{}", cell);
    flags += cell < 4 ? ",2" : ",1";
  }
  const char* mesh =
      R"(int crs; crs:grid_mapping_name = "healpix"; crs:healpix_order = "ring"; crs:healpix_nside = 2;
      f:grid_mapping = "crs";)";
  write_file(folder / "s.cdl", fmt::format(R"(netcdf s {{
      dimensions: depth = 2; cell = 48;
      variables: float depth(depth); depth:units = "m"; float f(depth, cell); byte qa(cell);
        qa:flag_masks = 1b, 2b; qa:flag_meanings = "clear cloud"; {2}
      data: depth = 5, 15; f = {0},{0}; qa = {1}; }})",
                                           numbers, flags, names_its_mesh ? mesh : ""));
  EXPECT_EQ(std::system(fmt::format("ncgen -o {0}/s.nc {0}/s.cdl", folder.path()).c_str()), 0);
  return folder / "s.nc";
}

void WindowTest::open_plots(const std::string& path) {
  ui->open(path);
  for (const char* line : {"layout(plots)", "show-all"}) do_command(ui->window().bench(), line);
  ui->settle();
}

void WindowTest::expect_count_everywhere(std::uint64_t expected) {
  EXPECT_EQ(count_in<ScatterState>(), expected);
  if (ui->document().first<HistogramState>() != nullptr) {
    EXPECT_EQ(count_in<HistogramState>(), expected);
  }
  EXPECT_EQ(count_in<SliceState>(), expected);
  EXPECT_THAT(ui->find<QLabel>("count").text().toStdString(),
              testing::HasSubstr(": " + format_count(expected) + " of"));
}

bool WindowTest::highlighted(Point at) {
  FigureWidget& slice = ui->view<SliceState>();
  const Figure& figure = *slice.figure();
  const Image& image = figure.rasters.at(0).image;
  const auto& [across, up] = figure.window;
  const auto column = static_cast<Index>((at.x - across.low) / across.span() * image.size.width);
  const auto row = static_cast<Index>((up.high - at.y) / up.span() * image.size.height);
  Rgba painted = 0;
  image.pixels->read({row * image.size.width + column, 1}, &painted);
  const QColor own = to_color(painted);
  const QColor seen = Driver::color_at(slice, at);
  // Cells that aren't selected are dimmed. A line of the graticule may lie over the colour.
  return !figure.tallies.empty() && own.alpha() == 255 &&
         std::max({std::abs(seen.red() - own.red()), std::abs(seen.green() - own.green()),
                   std::abs(seen.blue() - own.blue())}) <= 56;
}

}  // namespace sounder::test
