#include <fmt/core.h>

#include "app/cli/spectral.h"
#include "app/cli/values.h"
#include "core/base/error.h"
#include "core/spectral/matching.h"

namespace sounder::cli {
namespace {

using namespace spectral;

/// The spectra that --at keeps, with missing values in the bands that it leaves out.
Spectra kept_spectra(const Document& document) {
  if (!document.narrowing.empty())
    throw UsageError("--where and --lasso have no meaning for match");
  Spectra spectra = read_spectra(*document.data);
  for (const auto& [axis, range] : document.cuts) {
    const auto keep = [kept = range](auto& list) {
      list = {list.begin() + kept.begin, list.begin() + kept.end()};
    };
    if (axis != spectra.bands->name) {
      keep(spectra.names);
      keep(spectra.values);
      continue;
    }
    for (Spectrum& own : spectra.values) {
      std::fill(own.begin(), own.begin() + range.begin, NAN);
      std::fill(own.begin() + range.end(), own.end(), NAN);
    }
  }
  return spectra;
}

void run_match(const Arguments& arguments) {
  const std::size_t top = parse_count("--top", arguments.get("--top", "5"), 1, 1'000'000);
  MatchSettings settings{arguments.has("--continuum")};
  if (arguments.has("--range"))
    settings.range = parse_wavelengths("--range", arguments.get("--range"));
  settings.shift = parse_numbers("--shift", arguments.get("--shift", "0"), {1})[0];
  Call call(arguments);
  const Spectra spectra = kept_spectra(call.document());
  const auto library = std::make_shared<const Spectra>(read_spectra(arguments.get("--library")));
  Matches matches;
  call.run([&](Session& session) -> Task<bool> {
    matches = co_await match_spectra(session, spectra, library, settings);
    co_return true;
  });
  if (matches.better_shift) {
    print_notice(
        fmt::format("The wavelengths may be off: absorptions line up better with the library's "
                    "with --shift {:g}.",
                    *matches.better_shift));
  }
  Json list = Json::array();
  for (std::size_t s = 0; s < spectra.names.size(); ++s) {
    std::vector<Match>& ranking = matches.rankings[s];
    ranking.resize(std::min(top, ranking.size()));
    if (ranking.empty())
      print_notice(fmt::format("'{}' has no shape to compare.", spectra.names[s]));
    else if (!matches.fits(s))
      print_notice(fmt::format("No spectrum of the library fits '{}' well.", spectra.names[s]));
    list.push_back(
        {{"name", spectra.names[s]}, {"fits", matches.fits(s)}, {"matches", Json::array()}});
    if (!call.wants_json()) fmt::print("{}\n", spectra.names[s]);
    for (const Match& match : ranking) {
      const std::string& name = library->names[match.entry];
      list.back()["matches"].push_back(
          {{"name", name}, {"angle", match.angle}, {"bands", match.bands}});
      if (!call.wants_json()) fmt::print("  {:.4f} rad  {}\n", match.angle, name);
    }
  }
  if (!call.wants_json()) return;
  call.print({{"spectra", list},
              {"better_shift", matches.better_shift ? Json(*matches.better_shift) : Json()}});
}

}  // namespace

Subcommand match_command() {
  return {"match",
          "Rank a library's names for each spectrum of a table or a library",
          {{"--library", "L.sli|L.csv", "It is resampled to the spectra's bands",
            Option::Use::required},
           {"--top", "N", "How many names for each; 5 by default"},
           {"--range", "LO,HI", "Compare just these wavelengths, in nm"},
           {"--continuum", "", "Compare depths below the continuum, and not the values"},
           {"--shift", "NM", "Add this to the spectra's wavelengths"}},
          run_match};
}

}  // namespace sounder::cli
