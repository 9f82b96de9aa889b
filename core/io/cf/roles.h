#pragma once

#include "core/data/axis.h"

namespace sounder::cf {

/// A role, and how strong the evidence for it is.
struct RoleGuess {
  enum Evidence : std::uint8_t { none, name, position, units, standard_name, axis };

  Role role = Role::other;
  Evidence evidence = none;
};

/// By the `axis` attribute, then `standard_name`, then units, then the name.
RoleGuess guess_role(std::string_view name, const std::vector<Attribute>& attributes);

/// Whether a variable is a true longitude or latitude, and not one round a rotated pole.
bool is_longitude(std::string_view name, const std::vector<Attribute>& attributes);
bool is_latitude(std::string_view name, const std::vector<Attribute>& attributes);

/// Whether a variable is a grid mapping, whose attributes are all that it holds.
bool is_grid_mapping(const std::vector<Attribute>& attributes);

/// Whether a vertical axis's larger values lie lower. None if nothing tells.
std::optional<bool> points_down(const Axis& axis);

}  // namespace sounder::cf
