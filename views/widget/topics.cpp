#include "views/widget/topics.h"

#include <algorithm>

namespace sounder {
namespace {

auto plain_settings(const Document& document) {
  const auto& [inputs, data, cuts, narrowing, views, selections, active, weight, navigation, page,
               definitions, script] = document;
  const auto& [indices, held, cameras, orbits] = navigation;
  return std::tie(inputs, cuts, narrowing, views, active, weight, held, page, definitions);
}

std::uint64_t edition_of(const Document& document) {
  return document.data ? document.data->edition : 0;
}

bool same_but_for_outlines(const Selection& a, const Selection& b) {
  const auto alike = [](const Step& one, const Step& other) {
    return one == other ||
           (std::holds_alternative<Brush>(one.test) && std::holds_alternative<Brush>(other.test));
  };
  return std::tie(a.id, a.name, a.color, a.visible) == std::tie(b.id, b.name, b.color, b.visible) &&
         std::ranges::equal(a.steps, b.steps, alike);
}

}  // namespace

Topics changed_topics(const Document& before, const Document& now) {
  Topics topics;
  topics.setFlag(Topic::settings,
                 plain_settings(before) != plain_settings(now) ||
                     edition_of(before) != edition_of(now) ||
                     !std::ranges::equal(before.selections, now.selections, same_but_for_outlines));
  topics.setFlag(Topic::indices, before.navigation.indices != now.navigation.indices);
  topics.setFlag(Topic::brushes, before.selections != now.selections);
  topics.setFlag(Topic::cameras, before.navigation.cameras != now.navigation.cameras ||
                                     before.navigation.orbits != now.navigation.orbits);
  return topics;
}

}  // namespace sounder
