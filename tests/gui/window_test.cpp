#include "tests/gui/window_test.h"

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
  ui = std::make_unique<Driver>(engine_options("auto", 0));
}

void WindowTest::TearDown() {
  if (ui) {
    EXPECT_FALSE(ui->window().bench().engine().status().device_failed);
  }
  ui.reset();
  qInstallMessageHandler(nullptr);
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
