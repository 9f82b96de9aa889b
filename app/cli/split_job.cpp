#include "app/cli/split_job.h"

#include <fmt/core.h>

#include <charconv>
#include <filesystem>

#include "core/base/text.h"
#include "core/change/definition.h"

namespace sounder::cli {
namespace {

/// Escapes bytes beyond ASCII as %XX, since a path may hold any bytes, but JSON, Hadoop and Spark
/// take only UTF-8.
Json escaped(const std::vector<std::string>& texts) {
  Json all = Json::array();
  for (const std::string& text : texts) {
    std::string own;
    for (const unsigned char c : text)
      own +=
          c >= 0x7f || c == '%' ? fmt::format("%{:02X}", c) : std::string(1, static_cast<char>(c));
    all.push_back(own);
  }
  return all;
}

std::vector<std::string> unescaped(const Json& json) {
  auto texts = json.get<std::vector<std::string>>();
  for (std::string& text : texts) {
    for (std::size_t at = 0; (at = text.find('%', at)) < text.size() && at + 2 < text.size();
         ++at) {
      unsigned char byte = 0;
      std::from_chars(&text[at + 1], &text[at + 3], byte, 16);
      text.replace(at, 3, 1, static_cast<char>(byte));
    }
  }
  return texts;
}

}  // namespace

change::Settings SplitJob::settings() const {
  return method == "paths" ? paths_settings(arguments) : regions_settings(arguments);
}

Arguments SplitJob::with(const Arguments& own) const {
  Arguments both = arguments;
  both.options.insert(own.options.begin(), own.options.end());
  return both;
}

Task<change::Plan> SplitJob::plan(Session& session, const Document& document, Box cells) const {
  const change::Series series = change::series_of(document);
  const std::vector<std::uint64_t> now = sizes_of(arguments.files);
  if (now != sizes || series.cells().box != space) {
    const std::size_t file = (std::ranges::mismatch(now, sizes).in1 - now.begin()) % now.size();
    throw DataError(arguments.files[file] + ": the data has changed since it was split");
  }
  const change::Share share{std::move(cells), step};
  const Scope everywhere;
  Task<change::Plan> planning =
      method == "paths"
          ? make_plan(session, series, change::settings_of(document).paths, everywhere, share)
          : make_plan(session, series, change::settings_of(document).regions, share);
  co_return co_await planning;
}

Json SplitJob::to_json() const {
  Json options = Json::object();
  for (const auto& [name, values] : arguments.options) options[name] = escaped(values);
  return {{"sounder", SOUNDER_VERSION},
          {"method", method},
          {"files", escaped(arguments.files)},
          {"options", options},
          {"sizes", sizes},
          {"space", cli::to_json(space)},
          {"step", fmt::format("{}", step)},  // JSON has no NaN
          {"notices", escaped(notices)},
          {"tasks", tasks}};
}

SplitJob SplitJob::from_json(const Json& json) {
  if (const std::string version = json.at("sounder"); version != SOUNDER_VERSION) {
    throw DataError(
        fmt::format("the job was split by Sounder {}, and this is {}", version, SOUNDER_VERSION));
  }
  SplitJob job{json.at("method"),
               {unescaped(json.at("files"))},
               json.at("sizes").get<std::vector<std::uint64_t>>(),
               box_from_json(json.at("space")),
               parse_number(json.at("step").get<std::string>()).value_or(NAN),
               unescaped(json.at("notices")),
               json.at("tasks").get<Index>()};
  for (const auto& option : json.at("options").items())
    job.arguments.options[option.key()] = unescaped(option.value());
  return job;
}

std::vector<std::uint64_t> sizes_of(const std::vector<std::string>& paths) {
  std::vector<std::uint64_t> sizes(paths.size());
  std::ranges::transform(paths, sizes.begin(), [](const std::string& path) {
    std::error_code absent;
    const std::uint64_t size = std::filesystem::file_size(path, absent);
    return absent ? 0 : size;
  });
  return sizes;
}

Json to_json(const Box& box) {
  Json ranges = Json::array();
  for (const Range& range : box) ranges.push_back({range.begin, range.end() - 1});
  return ranges;
}

Box box_from_json(const Json& json) {
  Box box;
  box.reserve(json.size());
  for (const Json& range : json) {
    const auto first = range.at(0).get<Index>();
    box.push_back({first, range.at(1).get<Index>() - first + 1});
  }
  return box;
}

void read_json(const std::string& text, const std::function<void(const Json&)>& read) {
  try {
    read(Json::parse(text));
  } catch (const Json::exception& error) {
    throw DataError(fmt::format("standard input: a line can't be understood: {}", error.what()));
  }
}

}  // namespace sounder::cli
