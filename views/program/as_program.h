#pragma once

#include "views/figure/figure.h"

namespace sounder {

/// Whether `as_program` has a program for a view.
bool has_program(const ViewState& state);
/// A program that draws what the view does. `shown` is the view's figure, or null. Throws
/// UsageError.
std::string as_program(const Document& document, const ViewState& state, const Figure* shown);

}  // namespace sounder
