#pragma once

#include "core/data/dataset.h"

namespace sounder::io {

/// One meaning of a variable with CF's `flag_meanings`.
struct QualityFlag {
  std::string variable;
  std::string meaning;
  /// The flag is set where the bits of `mask` in a value are those of `bits`.
  std::uint64_t mask;
  std::uint64_t bits;

  /// The name of the field which is 1 where it is set: "QA_PIXEL.cloud".
  std::string name() const { return variable + "." + meaning; }
  /// Whether `word` is the flag's `name()` or its meaning alone, in any letter case.
  bool is_called(std::string_view word) const;
};

std::vector<QualityFlag> quality_flags(const Dataset& dataset);

/// Gives each flag its field, and makes the variables that hold no flags missing where one of
/// `masking` is set. Throws UsageError for a word that names no flag.
void apply_quality_flags(Dataset& dataset, const std::vector<std::string>& masking);

}  // namespace sounder::io
