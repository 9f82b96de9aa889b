#pragma once

#include <array>

#include "core/lang/syntax/syntax.h"

namespace sounder::lang {

constexpr auto kTypes = std::to_array<std::pair<std::string_view, Type>>({{"float", Type::real},
                                                                          {"int", Type::whole},
                                                                          {"bool", Type::truth},
                                                                          {"color", Type::color},
                                                                          {"colour", Type::color},
                                                                          {"field", Type::field}});

/// The words that a statement can start with.
inline std::vector<std::string> statement_words() {
  std::vector<std::string> words{"with",   "where", "else",   "if",   "for",  "render",
                                 "volren", "param", "select", "mask", "range"};
  for (const auto& [word, type] : kTypes) words.emplace_back(word);
  return words;
}

/// The other words with a meaning of their own, functions aside.
inline std::vector<std::string> other_words() {
  return {"isosurface", "volume", "scatter", "shapeof", "along", "image",
          "true",       "false",  "null",    "and",     "or",    "not"};
}

}  // namespace sounder::lang
