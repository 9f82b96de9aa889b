#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <utility>

#include "core/base/error.h"
#include "core/workspace/migration.h"
#include "core/workspace/schema.h"

namespace sounder {
namespace {

using workspace::Entry;
using Json = Entry::Json;

constexpr const char* kFormat = "sounder workspace";

/// A line for each member, but one for a whole list of plain values, such as a spectrum.
void print(const Json& json, const std::string& indent, std::string& text) {
  const auto plain = [](const Json& own) {
    return own.dump(-1, ' ', false, Json::error_handler_t::replace);
  };
  const bool flat = std::none_of(json.begin(), json.end(), std::mem_fn(&Json::is_structured));
  if (!json.is_structured() || json.empty() || (json.is_array() && flat)) {
    text += plain(json);
    return;
  }
  const std::string inner = indent + "  ";
  const char* before = json.is_array() ? "[\n" : "{\n";
  for (const auto& entry : json.items()) {
    text.append(std::exchange(before, ",\n")).append(inner);
    if (json.is_object()) text.append(plain(entry.key())).append(": ");
    print(entry.value(), inner, text);
  }
  text.append("\n").append(indent).append(json.is_array() ? "]" : "}");
}

Json parse_json(std::string_view text) {
  // Far deeper than the format goes, and shallow enough for the stack when a tree is copied.
  constexpr int kDeepest = 32;
  try {
    return Json::parse(text, [](int depth, Json::parse_event_t, const Json&) {
      if (depth > kDeepest) throw DataError("it is no Sounder workspace: it is nested too deeply");
      return true;
    });
  } catch (const Json::exception& error) {
    // The library's text starts with its own name for the error, in brackets.
    const std::string_view cause = error.what();
    throw DataError(fmt::format("it is damaged, or no Sounder workspace: {:.200}",
                                cause.substr(cause.find(' ') + 1)));
  }
}

}  // namespace

std::string format_workspace(Workspace workspace) {
  Json json{{"format", kFormat}, {"version", kWorkspaceVersion}};
  Entry root(json, Entry::Way::write);
  transfer(root, workspace);
  std::string text;
  print(json, "", text);
  return text + '\n';
}

Workspace parse_workspace(std::string_view text) {
  Json json = parse_json(text);
  if (!json.is_object()) throw DataError("it is no Sounder workspace");
  Entry root(json, Entry::Way::read);
  Index version = 0;
  root.member("version", [&](Entry& own) { own.whole(version, 1, INT64_MAX); });
  // Check the version first, since a later format may change everything else.
  if (version > kWorkspaceVersion) {
    throw DataError(
        fmt::format("it was saved by a newer Sounder, in format version {}; this one reads up to "
                    "version {}. The file is left as it is.",
                    version, kWorkspaceVersion));
  }
  std::string format;
  root.member("format", [&](Entry& own) { own.text(format); });
  if (version == 0 || format != kFormat) throw DataError("it is no Sounder workspace");
  if (version == 1) workspace::migrate_from_version_1(json);
  Workspace workspace{.is_of_version_1 = version == 1};
  transfer(root, workspace);
  root.finish();
  if (workspace.document.main_paths().empty()) throw DataError("it names no data file");
  return workspace;
}

}  // namespace sounder
