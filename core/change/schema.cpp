#include "core/change/settings.h"
#include "core/state/transfer.h"

namespace sounder::workspace {

// Not in an unnamed namespace, where the templates of transfer.h wouldn't find them.

static void transfer(Entry& e, change::Preparation& preparation) {
  auto& [variable, mask, period, summary, first_month, last_month] = preparation;
  keep(e, "variable", variable);
  keep(e, "mask", mask);
  keep(e, "composite", period);
  keep(e, "by", summary);
  keep(e, "first_month", first_month, 1, 12);
  keep(e, "last_month", last_month, 1, 12);
}

static void transfer(Entry& e, change::RegionRule& rule) {
  auto& [direction, rate, height, width] = rule;
  keep(e, "direction", direction);
  keep(e, "rate", rate);
  keep(e, "height", height, 1);
  keep(e, "width", width, 1);
}

static void transfer(Entry& e, change::PathRule& rule) {
  auto& [along, direction, abrupt, in_percent, sameness] = rule;
  keep(e, "along", along);
  keep(e, "direction", direction);
  keep(e, "abrupt", abrupt);
  keep(e, "in_percent", in_percent);
  keep(e, "sameness", sameness);
}

static void transfer(Entry& e, change::Settings& settings) {
  auto& [method, preparation, regions, paths, marks, chosen, test] = settings;
  keep(e, "method", method, Names{"none", "regions", "paths", "trend", "breaks"});
  keep(e, "series", preparation);
  keep(e, "regions", regions);
  keep(e, "paths", paths);
  keep(e, "test", test);
  keep(e, "marks", marks);
  keep(e, "chosen", chosen);
}

void transfer_root(Entry& root, change::Settings& settings) { keep(root, "change", settings); }

}  // namespace sounder::workspace
