#include <fmt/ranges.h>

#include "app/cli/spectral.h"
#include "app/cli/values.h"
#include "core/analysis/class_sizes.h"
#include "core/analysis/write_field.h"
#include "core/base/error.h"
#include "core/io/write.h"
#include "core/spectral/classes.h"
#include "core/spectral/labels.h"
#include "core/spectral/maps.h"

namespace sounder::cli {
namespace {

using namespace spectral;

Classification classification_of(const Arguments& arguments) {
  const bool clusters = arguments.has("--count");
  Classification own{
      parse_enum<Classifier>("--method", arguments.get("--method", clusters ? "kmeans" : "sam"))};
  if (own.method == Classifier::kmeans) {
    arguments.refuse({"--library", "--train"}, "isn't for k-means, which takes --count");
    if (!clusters) throw UsageError("k-means needs --count");
  } else {
    arguments.refuse({"--count"}, "is for --method kmeans");
    if (arguments.has("--library") == arguments.has("--train"))
      throw UsageError("give the classes by one of --library, --train or --count");
  }
  if (arguments.has("--label") != (arguments.has("--train") || arguments.has("--truth")))
    throw UsageError("--label goes with --train and --truth, and names their classes' attribute");
  if (!arguments.has("--library")) arguments.refuse({"--scale"}, "is for --library");
  if (!is_cf_path(arguments.get("--out")))
    arguments.refuse({"--scores"}, "needs --out to be NetCDF, which holds several maps");
  if (arguments.has("--threshold"))
    own.threshold = parse_numbers("--threshold", arguments.get("--threshold"), {1})[0];
  if (is_distance(own.method) && own.threshold < 0.0 && own.threshold)
    throw UsageError("--threshold is an angle or a distance here, so it can't be negative");
  return own;
}

Task<std::vector<Endmember>> references_given(Session& session, const Arguments& arguments,
                                              Cube cube, Classifier method) {
  if (method == Classifier::kmeans) {
    const int count = parse_count("--count", arguments.get("--count"), 2, kMostEndmembers);
    co_return co_await find_clusters(session, cube, count);
  }
  if (arguments.has("--train")) {
    const LabelFile file{arguments.get("--train"), arguments.get("--label")};
    const Training training = co_await train_on(session, cube, file);
    for (const std::string& notice : training.notices) print_notice(notice);
    co_return training.references;
  }
  std::vector<Endmember> references =
      references_from(read_spectra(arguments.get("--library")), cube);
  const double scale = parse_numbers("--scale", arguments.get("--scale", "1"), {1})[0];
  for (Endmember& own : references) {
    for (double& value : own.values) value *= scale;
  }
  if (!is_distance(method) && !arguments.has("--scale"))
    co_await require_same_scale(session, cube, references);
  co_return references;
}

void print_classes(const Call& call, const std::vector<ClassSize>& sizes,
                   const std::optional<Confusion>& confusion,
                   const std::vector<std::string>& names) {
  if (call.wants_json()) {
    Json result{{"classes", Json::array()}, {"unclassified", sizes[0].pixels}};
    for (const ClassSize& own : std::span(sizes).subspan(1)) {
      result["classes"].push_back({{"name", own.name},
                                   {"count", own.pixels},
                                   {"area", own.area ? Json(*own.area) : Json()}});
    }
    if (confusion) {
      result["confusion"] = {{"labels", confusion->labels},
                             {"counts", confusion->counts},
                             {"accuracy", static_cast<double>(confusion->right) /
                                              static_cast<double>(confusion->pixels)}};
    }
    return call.print(result);
  }
  for (std::size_t k = 0; k < sizes.size(); ++k) {
    const auto& [name, pixels, area] = sizes[k];
    if (pixels == 0) continue;
    fmt::print("{:>4} {:>10} pixels {} {}\n", k, pixels,
               area ? fmt::format("{:>10.5g} km² ", *area / 1e6) : "", name);
  }
  if (!confusion) return;
  fmt::print("\n{} of {} labelled pixels are in the class of that name.\n", confusion->right,
             confusion->pixels);
  for (const auto& row : confusion_table(*confusion, names))
    fmt::print("{:>14}\n", fmt::join(row, " "));
}

void run_classify(const Arguments& arguments) {
  SpectralState state{.classes = classification_of(arguments)};
  std::vector<std::string> maps{"class"};
  if (is_cf_path(arguments.get("--out"))) maps.emplace_back("score");
  if (arguments.has("--scores")) maps.emplace_back("scores");
  Call call(arguments);
  std::vector<std::string> names;
  std::vector<ClassSize> sizes;
  std::optional<Confusion> confusion;
  run_on_cube(call, arguments, [&](Session& session, Cube cube) -> Task<bool> {
    state.classes.references =
        co_await references_given(session, arguments, cube, state.classes.method);
    state.classes.references = co_await colored_by_size(session, cube, state.classes);
    names = state.classes.names();
    const Document document = co_await write_maps(session, call.document(), cube, state, maps,
                                                  arguments.get("--out"), arguments.line);
    sizes = co_await class_sizes(session, document, names);
    if (!arguments.has("--truth")) co_return true;
    const LabelFile truth{arguments.get("--truth"), arguments.get("--label")};
    std::optional<LabelFile> trained;
    if (arguments.has("--train")) trained = {arguments.get("--train"), truth.attribute};
    confusion =
        co_await confusion_of(session, cube, document.data->find("class"), names, truth, trained);
    co_return true;
  });
  print_classes(call, sizes, confusion, names);
}

}  // namespace

Subcommand classify_command() {
  return {
      "classify",
      "Put each pixel of a cube in the class that its spectrum is most like",
      {{"--out", "C.nc|C.img|C.tif", "Gets class, and in NetCDF its score", Option::Use::required},
       {"--method", "sam|ace|mf|kmeans", "The spectral angle by default"},
       {"--library", "L.sli|L.csv", "The classes' spectra, such as a table of endmembers"},
       {"--train", "VECTORS", "Take them from the pixels under these points and polygons"},
       {"--count", "N", "Find this many by k-means"},
       {"--truth", "VECTORS", "Give the confusion matrix for these labels"},
       {"--label", "FIELD", "The attribute that names the classes of --train and --truth"},
       {"--threshold", "T",
        "The largest angle in radians (0.75), or the least score for ace (0.25) and mf (0.5)"},
       {"--scale", "F", "Multiply the library's spectra by this"},
       {"--scores", "", "Write the score for each class too"},
       cube_option()},
      run_classify};
}

}  // namespace sounder::cli
