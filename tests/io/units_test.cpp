#include "core/data/units.h"

#include <gtest/gtest.h>

#include "core/io/encoding.h"

namespace sounder::test {
namespace {

TEST(UnitSpellings, ConvertsThoseOfOceanAndAirFiles) {
  struct Row {
    const char* from;
    const char* to;
    Conversion right;
  };
  for (const Row& row : std::vector<Row>{{"degrees_K", "DEG C", {1, -273.15}},
                                         {"degree Celsius", "K", {1, 273.15}},
                                         {"°C", "degF", {1.8, 32}},
                                         {"DEG C/DAY", "K hour-1", {1.0 / 24}},
                                         {"M/S", "cm s-1", {100}},
                                         {"meter second-1", "m/s", {}},
                                         {"MB", "Pa", {100}},
                                         {"mb", "decibars", {0.01}},
                                         {"G/KG", "kg kg-1", {1e-3}},
                                         {"W/M2", "W m**-2", {}},
                                         {"Sv", "m3/s", {1e6}},
                                         {"PPT", "psu", {}},
                                         {"1e-3", "PSU", {}},
                                         {"psu", "1", {}},
                                         {"%", "1", {0.01}},
                                         {"cubits of rain", "cubits of rain", {}}}) {
    const std::optional<Conversion> found = conversion(row.from, row.to);
    ASSERT_TRUE(found) << row.from;
    EXPECT_NEAR(found->scale, row.right.scale, 1e-13 * row.right.scale) << row.from;
    EXPECT_NEAR(found->offset, row.right.offset, 1e-10) << row.from;
  }
}

TEST(UnitSpellings, RefusesOtherKindsAndWhatIsNotAStraightLine) {
  for (const auto& [from, to] : std::vector<std::pair<std::string, std::string>>{
           {"m", "s"},
           {"degC", "m"},
           {"m/s", "s/m"},
           {"dBZ", "mm6 m-3"},
           {"ppt", "ppb"},
           {"", "m"},
           {"m\n(", "m"},
           {std::string(5000, '('), "m"},
           {"days since 2000-01-01", "days since 2001-01-01"}}) {
    EXPECT_EQ(conversion(from, to), std::nullopt) << from;
  }
}

TEST(UnitSpellings, GivesLengthsAreasAndVolumesInMetres) {
  EXPECT_EQ(in_metres("METERS"), 1);
  EXPECT_EQ(in_metres("Km"), 1000);
  EXPECT_EQ(in_metres("feet"), 0.3048);
  EXPECT_NEAR(in_metres("US survey foot").value_or(0), 1200.0 / 3937, 1e-7);
  for (const char* area :
       {"cm^2", "CM2", "cm²", "centimeter**2", "square centimetres", "cm squared"})
    EXPECT_EQ(in_metres(area, 2), 1e-4) << area;
  EXPECT_EQ(in_metres("cubic km", 3), 1e9);
  for (const char* other : {"ms", "m2", "mb", "degrees_east", "level", ""})
    EXPECT_EQ(in_metres(other), std::nullopt) << other;
}

TEST(TextDecoding, KeepsUtf8AndTakesOtherBytesForLatin1) {
  using namespace std::string_literals;
  EXPECT_EQ(io::to_utf8("θ \xb0"
                        "C \xe9\0x \xed\xa0\x80 \xe2\x82"s),
            "θ °C éx í\u00a0\u0080 â\u0082");
  EXPECT_EQ(io::to_utf8(""), "");
  EXPECT_EQ(io::decode_text("\xef\xbb\xbf"
                            "a\r\nb\rc"),
            "a\nb\nc");
  EXPECT_EQ(io::decode_text("\xfe\xff\0a\xd8\x3c\xdf\x0a"s), "a\U0001F30A");
  EXPECT_EQ(io::decode_text("\xff\xfe\0\0\xb5\0\0\0"s), "µ");
}

}  // namespace
}  // namespace sounder::test
