#include "core/state/definition.h"

#include <algorithm>

#include "core/lang/lexer.h"

namespace sounder {

Definitions::Definitions(const Definitions& other) {
  for (const auto& own : other.list_) list_.push_back(own->copy());
}

Definitions& Definitions::operator=(Definitions other) noexcept {
  list_.swap(other.list_);
  return *this;
}

std::vector<Definition*> Definitions::all() {
  std::vector<Definition*> found;
  for (const auto& own : list_) {
    if (!own->is_blank()) found.push_back(own.get());
  }
  return found;
}

std::vector<const Definition*> Definitions::all() const {
  const std::vector<Definition*> found = const_cast<Definitions&>(*this).all();
  return {found.begin(), found.end()};
}

void Definitions::remove(const Definition* definition) {
  std::erase_if(list_, [&](const auto& own) { return own.get() == definition; });
}

void Definitions::insert(std::unique_ptr<Definition> definition) {
  const auto later = std::ranges::find_if(
      list_, [&](const auto& own) { return own->turn() > definition->turn(); });
  list_.insert(later, std::move(definition));
}

bool Definitions::operator==(const Definitions& other) const {
  return std::ranges::equal(all(), other.all(),
                            [](const Definition* a, const Definition* b) { return a->equals(*b); });
}

std::vector<std::string> names_in(const std::string& text) {
  std::vector<std::string> names{text};
  try {
    for (const Token& token : tokenize(text)) {
      if (token.is_name()) names.emplace_back(token.text);
    }
  } catch (const UsageError&) {
    return {text};
  }
  return names;
}

}  // namespace sounder
