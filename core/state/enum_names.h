#pragma once

// What the command line and workspaces both call the values of an enumeration, in their order.

#include "core/state/document.h"

namespace sounder {

using Names = std::vector<std::string>;

inline Names names_of(Role) {
  Names names;
  for (int role = 0; role <= static_cast<int>(Role::other); ++role)
    names.emplace_back(role_name(static_cast<Role>(role)));
  return names;
}
inline Names names_of(SeawaterKind) {
  Names names;
  for (int kind = 0; kind <= static_cast<int>(SeawaterKind::absolute); ++kind)
    names.emplace_back(kind_name(static_cast<SeawaterKind>(kind)));
  return names;
}

inline Names names_of(Projection) {
  return {"plate-carree", "north-polar", "south-polar", "equal-area"};
}
inline Names names_of(SliceState::Plane) { return {"xy", "xz", "yz"}; }
inline Names names_of(SliceState::Map) {
  return {"auto", "grid", "plate-carree", "north-polar", "south-polar", "equal-area"};
}
inline Names names_of(VolumeState::Selections) { return {"lit", "alone", "ignored"}; }
inline Names names_of(SpectraState::Scaling) { return {"values", "mean", "continuum"}; }
inline Names names_of(CorrelationState::Method) { return {"pearson", "spearman"}; }
inline Names names_of(CorrelationState::Order) {
  return {"listed", "clustered", "clustered-by-selection"};
}
inline Names names_of(Page::Letters) { return {"bracketed", "lower", "upper", "none"}; }
inline Names names_of(spectral::ExtractionSettings::Method) { return {"amee", "nfindr", "vca"}; }
inline Names names_of(spectral::Constraint) { return {"full", "nonneg", "none"}; }
inline Names names_of(change::Preparation::Period) { return {"none", "year", "season"}; }
inline Names names_of(change::Preparation::Summary) { return {"mean", "max"}; }
inline Names names_of(change::Direction) { return {"decrease", "increase"}; }

}  // namespace sounder
