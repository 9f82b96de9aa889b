#pragma once

#include "core/state/store.h"

namespace sounder {

/// A definition: an expression that is offered as a variable. While it can't be evaluated, it stays
/// in the document and publishes nothing.
struct Formula {
  static constexpr int kTurn = 0;

  std::string name;
  std::string text;
  /// Empty: those of the expression.
  std::string units;
  /// For axes and colour bars. Empty: the expression.
  std::string long_name;

  std::vector<std::string> uses(const Document& /*document*/) const { return names_in(text); }
  std::vector<std::string> publishes() const { return {name}; }
  void publish(Document& document, Namespace& names) const;
  void carry(const Document& from, Document& to) const;
  bool operator==(const Formula&) const = default;
};

inline std::vector<Formula> formulas_of(const Document& document) {
  return document.definitions.each<Formula>();
}

/// A name that needs no backquotes and that `data` lacks, made of these words.
std::string field_name_from(std::string words, const Dataset& data);

namespace commands {

/// Applying it throws UsageError if a formula can't be evaluated, or its name is taken.
Command add_formulas(std::vector<Formula> formulas);
/// Whatever uses the formula is dropped, as `derive_and_prune` says.
Command remove_formula(std::string name);

}  // namespace commands
}  // namespace sounder
