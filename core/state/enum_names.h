#pragma once

// What the command line and workspaces both call the values of an enumeration, in their order.

#include "core/io/open.h"
#include "core/state/document.h"

namespace sounder {

using Names = std::vector<std::string>;

inline Names names_of(Role) {
  Names names;
  for (int role = 0; role <= static_cast<int>(Role::other); ++role)
    names.emplace_back(role_name(static_cast<Role>(role)));
  return names;
}
inline Names names_of(StatedMesh) { return {"none", "healpix:nested", "healpix:ring"}; }
inline Names names_of(SeawaterKind) {
  Names names;
  for (int kind = 0; kind <= static_cast<int>(SeawaterKind::absolute); ++kind)
    names.emplace_back(kind_name(static_cast<SeawaterKind>(kind)));
  return names;
}

inline Names names_of(Projection) {
  return {"plate-carree", "north-polar", "south-polar",  "equal-area",
          "robinson",     "mollweide",   "orthographic", "lambert"};
}
inline Names names_of(CorrelationState::Method) { return {"pearson", "spearman"}; }
inline Names names_of(CorrelationState::Order) {
  return {"listed", "clustered", "clustered-by-selection"};
}
inline Names names_of(Page::Letters) { return {"bracketed", "lower", "upper", "none"}; }

}  // namespace sounder
