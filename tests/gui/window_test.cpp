#include "tests/gui/window_test.h"

#include <QLabel>

#include "app/backends.h"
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

void WindowTest::expect_count_everywhere(std::uint64_t expected) {
  EXPECT_EQ(count_in<ScatterState>(), expected);
  EXPECT_EQ(count_in<HistogramState>(), expected);
  EXPECT_EQ(count_in<SliceState>(), expected);
  EXPECT_THAT(ui->find<QLabel>("count").text().toStdString(),
              testing::HasSubstr(": " + format_count(expected) + " of"));
}

bool WindowTest::highlighted(Point at) {
  const QColor seen = Driver::color_at(ui->view<SliceState>(), at);
  const QColor tint = to_color(ui->document().selections.at(0).color);
  // The tint lets about a fifth of the map through.
  return std::max({std::abs(seen.red() - tint.red()), std::abs(seen.green() - tint.green()),
                   std::abs(seen.blue() - tint.blue())}) <= 56;
}

}  // namespace sounder::test
