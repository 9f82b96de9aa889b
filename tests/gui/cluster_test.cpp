#include <QComboBox>
#include <QDialogButtonBox>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTest>

#include <csignal>

#include "core/base/text.h"
#include "core/cluster/connection.h"
#include "core/state/commands.h"
#include "tests/gui/window_test.h"
#include "tests/support/levitus.h"
#include "tests/support/mpirun.h"
#include "tests/support/reference.h"

namespace sounder::test {
namespace {

std::uint64_t count_inside(const std::vector<Point>& polygon) {
  static const std::vector<float> salt = levitus_values("SALT");
  static const std::vector<float> temp = levitus_values("TEMP");
  std::uint64_t count = 0;
  for (std::size_t i = 0; i < salt.size(); ++i) {
    count += reference_inside(polygon, salt[i], temp[i]) ? 1 : 0;
  }
  return count;
}

TEST_F(WindowTest, BrushingWorksOnAClusterAndOutlivesTheConnection) {
  ui->choose({"File", "Open on a Cluster…"});
  const std::string launcher = "echo $$ >'" + folder / "pid" + "'; exec " + launcher_of(2);
  ui->find<QComboBox>("launcher").setCurrentText(QString::fromStdString(launcher));
  ui->find<QPlainTextEdit>("paths").setPlainText(QString::fromStdString(levitus));
  ui->click(*ui->find<QComboBox>("launcher")
                 .window()
                 ->findChild<QDialogButtonBox*>()
                 ->button(QDialogButtonBox::Open));
  ui->settle();

  const auto connection = cluster::connection_of(ui->document().main_data());
  ASSERT_NE(connection, nullptr) << ui->window().messages().text().toStdString();

  FigureWidget& scatter = ui->view<ScatterState>();
  const std::vector<Point> polygon = ui->drag(scatter, {{34.9, 17}, {38.5, 16}, {36.9, 27}});
  ASSERT_GT(count_inside(polygon), 10'000U);
  expect_count_everywhere(count_inside(polygon));
  // Each variable is 5 MB.
  EXPECT_LT(connection->status().bytes_received, 1'500'000U);

  auto& bar = ui->find<QWidget>("cluster bar");
  EXPECT_FALSE(bar.isVisible());
  kill(std::stoi(read_file(folder / "pid")), SIGTERM);
  ASSERT_TRUE(QTest::qWaitFor([&] { return bar.isVisible(); }, 60'000));
  ui->settle();
  const std::vector<Point> later{{33, 1}, {35, 1}, {34.5, 12}};
  const Brush brush{Brush::Shape::lasso, "SALT", "TEMP", later};
  ASSERT_TRUE(ui->window().bench().apply(commands::select({Combine::replace, brush})));
  ui->settle();
  const Document document = ui->document();
  ui->key(QKeySequence::Save);
  ui->answer_file_dialog(folder / "remote.sounder");

  ui->click(*bar.findChild<QPushButton*>());
  ASSERT_TRUE(QTest::qWaitFor([&] { return !bar.isVisible(); }, 60'000));
  ui->settle();
  EXPECT_TRUE(ui->document() == document);
  expect_count_everywhere(count_inside(later));

  ui->open(levitus);
  EXPECT_EQ(connection->status().phase, cluster::Connection::Status::Phase::closed);

  ui->open(folder / "remote.sounder");
  ui->reply("Run");
  EXPECT_EQ(ui->document().inputs.at(0).source.launcher, trim(launcher));
  expect_count_everywhere(count_inside(later));
}

}  // namespace
}  // namespace sounder::test
