#pragma once

#include "core/data/grid.h"
#include "core/state/definition.h"

/// What a user chooses in looking for change. docs/change.md has the definitions.
namespace sounder::change {

enum class Direction { decrease, increase };

/// How a variable becomes the series that is searched.
struct Preparation {
  enum class Period { none, year, season };
  enum class Summary { mean, maximum };

  std::string variable;
  /// A condition that good cells meet, or empty.
  std::string mask;
  Period period = Period::none;
  Summary summary = Summary::mean;
  /// The part of each year that a yearly composite takes, from 1. It may run over New Year.
  int first_month = 1;
  int last_month = 12;

  bool operator==(const Preparation&) const = default;
};

struct RegionRule {
  Direction direction = Direction::decrease;
  /// The share of its first sum by which a box must change in each frame.
  double rate = 0.1;
  /// The largest box, in cells.
  int height = 20;
  int width = 20;

  bool operator==(const RegionRule&) const = default;
};

struct PathRule {
  /// An axis's name. Empty: time, else the last axis.
  std::string along;
  Direction direction = Direction::increase;
  /// The least abrupt step; or, if `in_percent`, how many of the steps in `direction` are abrupt.
  double abrupt = 2;
  bool in_percent = true;
  double sameness = 0.5;

  bool operator==(const PathRule&) const = default;
};

/// `adjusted` allows for the seasons, and for autocorrelation in the noise.
enum class TrendTest { adjusted, mann_kendall };

/// A definition.
struct Settings {
  static constexpr int kTurn = 3;
  static constexpr bool kEndsWithItsFields = true;
  enum class Method { none, regions, paths, trend, breaks };

  /// The method whose results are shown. The fields of all methods are published once there is a
  /// variable.
  Method method = Method::none;
  Preparation preparation;
  RegionRule regions;
  PathRule paths;
  /// Whether slices draw what was found.
  bool marks = true;
  /// The cells of the result that was chosen, or empty.
  Scope chosen;
  TrendTest test = TrendTest::adjusted;

  std::vector<std::string> uses(const Document& document) const;
  std::vector<std::string> publishes() const;
  /// The fields that the series' axes don't allow are left out.
  void publish(Document& document, Namespace& names) const;
  bool is_lost_in(const Document& /*next*/) const { return method != Method::none; }
  void unpack(const Document& document, std::vector<std::string>& notices);
  void forget_findings() { chosen.clear(); }
  bool operator==(const Settings&) const = default;
};

// What the command line and workspaces call them.
inline std::vector<std::string> names_of(Preparation::Period) { return {"none", "year", "season"}; }
inline std::vector<std::string> names_of(Preparation::Summary) { return {"mean", "max"}; }
inline std::vector<std::string> names_of(TrendTest) { return {"adjusted", "mann-kendall"}; }
inline std::vector<std::string> names_of(Direction) { return {"decrease", "increase"}; }

}  // namespace sounder::change

namespace sounder::workspace {
/// Reads or writes the settings as a member of a workspace.
void transfer_root(Entry& root, change::Settings& settings);
}  // namespace sounder::workspace
