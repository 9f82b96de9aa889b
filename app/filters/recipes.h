#pragma once

#include <string>
#include <vector>

#include "core/state/document.h"
#include "core/state/formulas.h"

namespace sounder {

/// A filter as the menu offers it.
struct Recipe {
  struct Setting {
    const char* label;
    const char* unit;
    double initial;
    double least;
    double most;
    double step;
    /// The value is a multiple of the field's standard deviation, so one default suits all fields.
    bool relative = false;
  };

  const char* title;
  const char* function;
  const char* summary;
  std::vector<Setting> settings;
  /// There is a form for volumes, whose name ends in 3.
  bool has_volume_form = false;
  /// Its result has the field's units and about its range.
  bool keeps_scale = true;
  /// It takes a colour whole, rather than channel by channel.
  bool takes_colors = false;

  bool takes_kernel() const { return std::string_view(function) == "convolve"; }
};

const std::vector<Recipe>& recipes();

/// Titles and texts of some kernels to start from.
std::vector<std::pair<const char*, const char*>> usual_kernels();

/// What the user has chosen.
struct FilterChoice {
  const Recipe* recipe = nullptr;
  /// One field, or the three of a composite.
  std::vector<std::string> fields;
  std::vector<double> numbers;
  std::string kernel;
  bool on_volume = false;
  std::string name;

  /// One for each field. Throws UsageError.
  std::vector<Formula> formulas(const Dataset& data) const;
  /// A name that is free, and tells the field and the filter.
  std::string suggested_name(const Dataset& data) const;
};

/// `slice`, showing those formulas in place of its own fields.
SliceState showing(SliceState slice, const std::vector<Formula>& formulas);

}  // namespace sounder
