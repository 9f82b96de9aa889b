#pragma once

// What the variables of a data set are taken to be.

#include <functional>

#include "core/data/dataset.h"

namespace sounder {

bool has_plane(const Grid& grid);
bool same_axes(const Grid& a, const Grid& b);

/// Of the variables that are `wanted`, the largest map, else the largest; or null.
FieldPtr best_variable(const Dataset& data, const std::function<bool(const Field&)>& wanted);
/// By its standard name, or else by a name that models and observers use for it.
bool is_sea_salinity(const Field& field);
bool is_sea_temperature(const Field& field);
/// Salinity and temperature on one grid.
std::optional<std::pair<FieldPtr, FieldPtr>> hydrography(const Dataset& data);
/// The cube, else the temperature, else the best; or null.
FieldPtr main_variable(const Dataset& data);

/// What `text` is most likely compared with: the same quantity in another data set, else that data
/// set's main variable, else another variable of the same data set; or "".
std::string partner_of(const std::string& text, const Dataset& data);

/// The text of a view's field, as it stands within an expression: a name in backquotes if need be.
std::string as_expression(const std::string& text, const Dataset& data);
/// An expression, in brackets unless it is a name or a call.
std::string as_operand(const std::string& expression);

/// The axis that an image cube is stacked along, or null for other fields.
AxisPtr stack_axis(const Dataset& data, const FieldPtr& field);
/// One band of a cube in the field language.
std::string band_text(const Dataset& data, const FieldPtr& cube, Index band);
/// The bands of an image cube that `cuts` keep; or else all variables but single values. As text.
std::vector<std::string> comparable_fields(const Dataset& data, const Scope& cuts);

}  // namespace sounder
