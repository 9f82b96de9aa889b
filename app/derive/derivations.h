#pragma once

#include "core/state/document.h"

namespace sounder {

/// An everyday reduction, as a few choices from which an expression is written.
struct Derivation {
  struct Choice {
    enum class Kind {
      field,
      /// A second field, which starts as one of another data set.
      other_field,
      salinity,
      temperature,
      eastward,
      northward,
      /// Some of the first field's axes, as ", along: a, along: b".
      axes,
      /// All cells, or a selection that masks the first field. It has no placeholder in the
      /// pattern.
      within,
      selection,
      /// One of the words of `start`.
      word,
      text,
    };

    const char* label;
    Kind kind;
    /// The first text; or the words to choose from, between spaces.
    const char* start = "";
  };

  /// In the menu.
  const char* entry;
  const char* help;
  /// The field's name, and its expression. {0}, {1}… stand for the choices.
  const char* name;
  const char* pattern;
  std::vector<Choice> choices;
};

/// In the order of the menu, with a separator between the groups.
const std::vector<std::vector<Derivation>>& derivations();

/// A choice's initial value; for a word or a selection, all the values that it offers.
std::vector<std::string> offered(const Derivation::Choice& choice, const Document& document);

/// The expression for the values of its choices.
std::string expression_of(const Derivation& derivation, std::vector<std::string> values,
                          const Dataset& data);
/// A name for the derived field that the data set doesn't have yet.
std::string name_of(const Derivation& derivation, std::vector<std::string> values,
                    const Dataset& data);

}  // namespace sounder
