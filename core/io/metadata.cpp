#include "core/io/metadata.h"

namespace sounder::io {

std::vector<std::string_view> words(std::string_view text) {
  std::vector<std::string_view> found;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find_first_of(" ,\t\r\n"));
    if (!word.empty()) found.push_back(word);
    text.remove_prefix(word.empty() ? 1 : word.size());
  }
  return found;
}

std::string list_names(const std::vector<std::string>& names) {
  constexpr std::size_t kMostListed = 24;
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i == kMostListed) return text + " and " + std::to_string(names.size() - i) + " more";
    text += (i == 0 ? "" : i + 1 == names.size() ? " and " : ", ") + names[i];
  }
  return text;
}

}  // namespace sounder::io
