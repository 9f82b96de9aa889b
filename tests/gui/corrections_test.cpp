#include <QComboBox>
#include <QLineEdit>

#include "tests/gui/window_test.h"

namespace sounder::test {
namespace {

using Corrections = WindowTest;

TEST_F(Corrections, AKindAndSeveralMissingValuesAreAssignedAndShownAgain) {
  ui->open(levitus);
  ui->choose({"File", "Information and Corrections…"});
  ui->find<QComboBox>("kind TEMP").setCurrentText("conservative temperature");
  ui->type(ui->find<QLineEdit>("missing SALT"), "35; 34.5");
  EXPECT_EQ(kind_of(ui->document().data->find("TEMP")->info()), SeawaterKind::conservative);
  ui->type(ui->find<QLineEdit>("expression"), "SALT == 35 || SALT == 34.5");
  EXPECT_EQ(count_in<SliceState>(), 0U);

  ui->choose({"File", "Information and Corrections…"});
  EXPECT_EQ(ui->find<QLineEdit>("missing SALT").text(), "35; 34.5");
  EXPECT_EQ(ui->find<QComboBox>("kind TEMP").currentText(), "conservative temperature");
  ui->find<QComboBox>("kind TEMP").setCurrentIndex(0);
  ui->type(ui->find<QLineEdit>("missing SALT"), "35");
  EXPECT_EQ(kind_of(ui->document().data->find("TEMP")->info()), std::nullopt);
}

}  // namespace
}  // namespace sounder::test
