#include <gmock/gmock.h>

#include "core/io/time/time_axis.h"

namespace sounder {
namespace {

std::string label(double value, std::string_view units, std::string_view calendar = "") {
  const std::optional<TimeUnits> parsed = parse_time_units(units, parse_calendar(calendar).value());
  return parsed ? format_instants({parsed->instant(value).value()}, parsed->calendar)[0]
                : "unknown";
}

TEST(Time, EachCalendarHasItsOwnFebruary) {
  EXPECT_EQ(label(1, "days since 1900-02-28", "standard"), "1900-03-01");
  EXPECT_EQ(label(1, "days since 1900-02-28", "julian"), "1900-02-29");
  EXPECT_EQ(label(1, "days since 2000-02-28", "noleap"), "2000-03-01");
  EXPECT_EQ(label(1, "days since 2001-02-28", "all_leap"), "2001-02-29");
  EXPECT_EQ(label(2, "days since 2001-02-28", "360_day"), "2001-02-30");
  EXPECT_EQ(label(1, "days since 1500-02-28", "gregorian"), "1500-02-29");
  EXPECT_EQ(label(1, "days since 1500-02-28", "proleptic_gregorian"), "1500-03-01");
}

TEST(Time, TheStandardCalendarSkipsTenDaysIn1582) {
  EXPECT_EQ(label(1, "days since 1582-10-04"), "1582-10-15");
  EXPECT_EQ(label(17'067'072, "hours since 1-1-1 00:00:0.0"), "1948-01-01");  // NCEP reanalysis
  EXPECT_EQ(label(2'451'545, "days since -4712-01-01 12:00"), "2000-01-01T12:00:00");  // Julian day
}

TEST(Time, YearZeroExists) {
  EXPECT_EQ(label(366, "hour since 0000-01-01 00:00:00"), "0000-01-16T06:00:00");
  EXPECT_EQ(label(-1, "days since 0000-01-01", "noleap"), "-0001-12-31");
}

TEST(Time, MonthsAndYearsAreThoseOfTheCalendar) {
  EXPECT_EQ(label(721, "months since 1960-01-01"), "2020-02-01");
  EXPECT_EQ(label(0.5, "months since 1960-01-01", "360"), "1960-01-16");
  EXPECT_EQ(label(1, "month since 2001-01-31"), "2001-02-28");
  EXPECT_EQ(label(-30, "years since 2000-07-01"), "1970-07-01");
}

TEST(Time, ReadsOriginsAsTheyAreWritten) {
  for (const char* units : {"s since 1990-1-2 3:4:5", "Seconds Since 1990-01-02T03:04:05Z",
                            "sec since 1990/01/02 03:04:05.0 UTC", "s since 19900102T030405",
                            "s since 1990-01-01 21:04:05 -6:00", "s since 1990-01-02T08:34:05+0530",
                            "s since 2-JAN-1990 03:04:05", "s since 1990-01-02 03:04:05 0:00"}) {
    EXPECT_EQ(label(0, units), "1990-01-02T03:04:05") << units;
  }
  for (const char* units : {"days", "days since", "days since 2001-02-29", "days since 01-02-2001",
                            "fortnights since 2000-1-1", "days since 2000-1-1 25:00",
                            "days since 2000-1-1 00:00 EST"}) {
    EXPECT_EQ(label(0, units), "unknown") << units;
  }
}

TEST(Time, LabelsAreRoundedButStayDistinct) {
  EXPECT_EQ(label(0.99999999, "days since 2000-01-01"), "2000-01-02");
  EXPECT_THAT(format_instants({0, 0.25}, Calendar::standard),
              testing::ElementsAre("1970-01-01T00:00:00.000", "1970-01-01T00:00:00.250"));
}

TEST(Time, FindsDatesInNames) {
  for (const char* name : {"1970-02-01", "x_1970_02_01_b", "19700201",
                           "MOD13Q1.A1970032.h12v10.061.2020049", "sst 1970-02"}) {
    EXPECT_EQ(find_date(name), 31 * kSecondsPerDay) << name;
  }
  for (const char* name : {"Band 1970", "1970.02", "1970-02-30", "119700201", "A1970366"}) {
    EXPECT_EQ(find_date(name), std::nullopt) << name;
  }
}

}  // namespace
}  // namespace sounder
