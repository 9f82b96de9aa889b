#include "core/spectral/endmembers.h"

#include <fmt/core.h>

#include "app/cli/spectral.h"
#include "app/cli/values.h"
#include "core/analysis/write_field.h"
#include "core/base/error.h"
#include "core/change/definition.h"
#include "core/spectral/editing.h"
#include "core/spectral/spectra.h"

namespace sounder::cli {
namespace {

using namespace spectral;

ExtractionSettings settings_of(const Arguments& arguments) {
  ExtractionSettings settings;
  const std::string method = arguments.get("--method", "amee");
  settings.method = parse_enum<ExtractionSettings::Method>("--method", method);
  if (method != "amee") {
    arguments.refuse({"--no-refine"}, "is for --method amee");
    if (!arguments.has("--mei"))
      arguments.refuse({"--distance", "--window", "--iterations"},
                       "is for --method amee, or --mei");
  }
  settings.mei.divergence =
      parse_choice("--distance", arguments.get("--distance", "sam"), {"sam", "sid"}) == 1;
  // Only loose limits apply here. The real ones are checked with the data, for better messages.
  for (const auto& [option, value] : {std::pair("--count", &settings.count),
                                      {"--window", &settings.mei.window},
                                      {"--iterations", &settings.mei.iterations}}) {
    if (arguments.has(option)) *value = parse_count(option, arguments.get(option), 1, 1'000'000);
  }
  settings.refine = !arguments.has("--no-refine");
  return settings;
}

void print(const Call& call, const Extraction& found) {
  Json list = Json::array();
  for (const Endmember& own : found.endmembers) {
    const Json x = own.source ? Json(own.source->at(0)) : Json();
    const Json y = own.source ? Json(own.source->at(1)) : Json();
    list.push_back({{"name", own.name}, {"x", x}, {"y", y}, {"pixels", own.pixels}});
    if (call.wants_json()) continue;
    fmt::print("{:<13} {}\n", own.name,
               own.pinned
                   ? "pinned"
                   : fmt::format("x {:<6} y {:<6} pixels {}", x.dump(), y.dump(), own.pixels));
  }
  if (!call.wants_json()) return;
  call.print({{"count", list.size()},
              {"hysime", found.estimate ? Json(*found.estimate) : Json()},
              {"pixels", found.usable_pixels},
              {"residuals", found.residuals},
              {"endmembers", list}});
}

void run_endmembers(const Arguments& arguments) {
  const SpectralState state{.extraction = settings_of(arguments), .has_mei = true};
  const std::string path = arguments.get("--out");
  check_spectra_path(path);
  if (arguments.get("--mei") == path) throw UsageError("--mei and --out name the same file");
  Call call(arguments);
  check_not_input(arguments.get("--mei"), call.document());
  call.expect(effort::endmembers);
  Extraction found;
  run_on_cube(call, arguments, [&](Session& session, Cube cube) -> Task<bool> {
    found = co_await extract_endmembers(session, cube, state.extraction);
    std::vector<Endmember>& all = found.endmembers;
    for (std::size_t k = 0; k < all.size(); ++k) all[k].name = fmt::format("Endmember {}", k + 1);
    if (arguments.has("--pin")) {
      std::vector<Endmember> pinned =
          endmembers_from(read_spectra(arguments.get("--pin")), cube.band_axis(), cube.bands());
      for (Endmember& own : pinned) own.pinned = true;
      all = with_pinned(all, pinned, arguments.has("--count"));
    }
    if (arguments.has("--library")) {
      const auto library =
          std::make_shared<const Spectra>(read_spectra(arguments.get("--library")));
      const Naming naming = co_await naming_for(session, table_of(all, cube.band_axis()), library);
      name_by_matches(all, naming.matches, *library);
      found.notices.push_back(describe(naming));
    }
    if (arguments.has("--mei")) {
      const std::vector<std::string> names{"mei"};
      co_await write_maps(session, call.document(), cube, state, names, arguments.get("--mei"),
                          arguments.line);
    }
    write_spectra(path, table_of(found.endmembers, cube.band_axis()), cube.bands(), arguments.line);
    co_return true;
  });
  for (const std::string& notice : found.notices) print_notice(notice);
  print(call, found);
}

}  // namespace

Subcommand endmembers_command() {
  return {"endmembers",
          "Find the spectra of a cube's pure materials",
          {{"--out", "E.csv|E.sli", "A table or an ENVI library", Option::Use::required},
           {"--count", "N", "How many, up to 32; by default as many as there are materials"},
           {"--library", "L.sli|L.csv", "Name them by their best matches in this"},
           {"--pin", "E.csv|E.sli", "Keep these, in place of those that are most like them"},
           {"--method", "amee|nfindr|vca", "AMEE by default"},
           {"--distance", "sam|sid", "AMEE: spectral angle (default) or information divergence"},
           {"--window", "T", "AMEE: the window's side, odd; 3 by default"},
           {"--iterations", "I", "AMEE: how many dilations; 5 by default"},
           {"--no-refine", "", "AMEE: keep the extreme spectra, not the means of pure pixels"},
           {"--mei", "M.nc", "Write the eccentricity map too"},
           cube_option()},
          run_endmembers};
}

}  // namespace sounder::cli
