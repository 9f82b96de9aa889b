#include "core/state/typed_index.h"

#include <gmock/gmock.h>

#include <numeric>

#include "core/base/error.h"

namespace sounder::test {
namespace {

Axis axis_in(std::string units, Role role, std::vector<double> values) {
  return {"own", std::ssize(values), role, "", std::move(units), std::move(values)};
}

/// Noon of each day of 2019 and 2020.
Axis two_years() {
  std::vector<double> days(731);
  std::iota(days.begin(), days.end(), 0.5);
  return axis_in("days since 2019-01-01", Role::time, days);
}

void expect_refusal(const std::string& text, const Axis& axis, const std::string& cause) {
  EXPECT_THAT([&] { typed_index(text, axis); },
              testing::ThrowsMessage<UsageError>(testing::HasSubstr(cause)))
      << text;
}

TEST(TypedIndex, ReadsDatesAsPeopleWriteThem) {
  constexpr Index kMarch = 365 + 31 + 29;
  const Axis days = two_years();
  for (const char* text :
       {"2020-03-15", "15 Mar 2020", "March 15, 2020", "15th march 2020", "20200315", "15.3.2020",
        "3/15/2020", "2020/3/15", "15-Mar-2020", "2020-03-15T13:00:00", " 15 Mar 2020 9:30 "})
    EXPECT_EQ(typed_index(text, days), kMarch + 14) << text;
  for (const char* text : {"2020-03", "Mar 2020", "3/2020"})
    EXPECT_EQ(typed_index(text, days), kMarch) << text;
  EXPECT_EQ(typed_index("2020", days), 365);
  EXPECT_EQ(typed_index("[7]", days), 7);
}

TEST(TypedIndex, NamesWhatIsWrongWithADate) {
  const Axis days = two_years();
  expect_refusal("3/4/2020", days, "may be 3 April or 4 March");
  expect_refusal("15 Mar 20", days, "four digits");
  expect_refusal("March", days, "names no year");
  expect_refusal("29 Feb 2019", days, "has no date");
  expect_refusal("2020-13", days, "no month 13");
  expect_refusal("2020-03-15 25:00", days, "no time of day 25:00");
  expect_refusal("1999", days, "is beyond own");
  expect_refusal("soon", days, "is no date");
  expect_refusal("[731]", days, "indices 0 to 730");
}

TEST(TypedIndex, AClimatologyHasEveryYear) {
  Axis months = axis_in("days since 1900-01-01", Role::time, {});
  for (months.size = 0; months.size < 12; ++months.size)
    months.values.push_back(15 + 30.4 * static_cast<double>(months.size));
  months.attributes.push_back({"climatology", "bounds"});
  for (const char* text : {"Aug", "1987-08", "20 August", "2021-08-03"})
    EXPECT_EQ(typed_index(text, months), 7) << text;
}

TEST(TypedIndex, ConvertsDepthsAndWavelengths) {
  const Axis depths = axis_in("METERS", Role::z, {5, 50, 100, 1000});
  const Axis heights = axis_in("cm", Role::z, {-1e5, -1e4, -5e3, -500});
  for (const char* text : {"100 m", "100m", "0.1 km", "-100 m", "330 ft"}) {
    EXPECT_EQ(typed_index(text, depths), 2) << text;
    EXPECT_EQ(typed_index(text, heights), 1) << text;
  }
  EXPECT_EQ(typed_index("0", depths), 0);
  const Axis bands = axis_in("nm", Role::band, {480, 560, 655, 865, 1610});
  for (const char* text :
       {"865", "865 nm", "0.865 µm", "0.865 μm", "0.865um", "0.87 microns", "b4"})
    EXPECT_EQ(typed_index(text, bands), 3) << text;
  expect_refusal("0.865", bands, "runs from 480 nm to 1610 nm; if it is in other units");
  expect_refusal("100 dbar", depths, "is in METERS, and 'dbar' can't be converted");
  expect_refusal("1,000 m", depths, "decimals or thousands");
  expect_refusal("100 m", axis_in("", Role::z, {-0.9, -0.1}), "has no units");
}

}  // namespace
}  // namespace sounder::test
