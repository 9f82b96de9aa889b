#include "core/state/options/options.h"

namespace sounder {

void declare_options(ViewOptions& options, ProfileState& state) {
  auto& [variable, along, follows] = state;
  options.field("variable", variable, "A variable or an expression", "as in the slice")
      .typed("--var", "V")
      .in_bar();
  options.add("along", &along, "The axis to follow")
      .of(ViewOption::Meaning::axis)
      .typed("--along", "DIM")
      .in_bar("Along");
  options.follows(follows, variable.empty());
}

}  // namespace sounder
