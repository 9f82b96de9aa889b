#include "views/figure/typesetting.h"

#include <gmock/gmock.h>

#include "core/io/unit_symbols.h"
#include "core/state/level_text.h"

namespace sounder::test {
namespace {

TEST(Typesetting, SetsUnitsThatItKnowsAndLeavesTheOthers) {
  for (const auto& [given, set] : {std::pair("m s-1", "m s⁻¹"),
                                   {"M/S", "m s⁻¹"},
                                   {"meter second-1", "m s⁻¹"},
                                   {"m/s", "m s⁻¹"},
                                   {"DEG C", "°C"},
                                   {"degrees_Celsius", "°C"},
                                   {"degC", "°C"},
                                   {"kg/m^3", "kg m⁻³"},
                                   {"W m**-2", "W m⁻²"},
                                   {"kg/m2/s", "kg m⁻² s⁻¹"},
                                   {"umol/kg", "µmol kg⁻¹"},
                                   {"1e-3", "10⁻³"},
                                   {"Mm", "Mm"},
                                   {"S m-1", "S m-1"},
                                   {"S/m", "S/m"},
                                   {"days since 2000", "days since 2000"},
                                   {"W/(m2 sr)", "W/(m2 sr)"},
                                   {"M", "M"},
                                   {"S", "S"}})
    EXPECT_EQ(typeset_units(given), set);
  EXPECT_EQ(with_set_units("mean(s) (m2)"), "mean(s) (m²)");
}

TEST(Levels, AreRoundCoverTheRangeAndAreAsTheyWouldBeTyped) {
  using testing::ElementsAre;
  EXPECT_THAT(parse_steps("4").listed, ElementsAre());
  EXPECT_THAT(parse_levels("about 4").covering({-1.9, 17}), ElementsAre(-5, 0, 5, 10, 15, 20));
  EXPECT_THAT(parse_levels("every 0.1").covering({0.1, 0.35}), ElementsAre(0.1, 0.2, 0.3, 0.4));
  EXPECT_THAT(parse_levels("5, -0.3:0.3:0.3").listed, ElementsAre(-0.3, 0, 0.3, 5));
  EXPECT_THAT(parse_levels("4").listed, ElementsAre(4));
}

}  // namespace
}  // namespace sounder::test
