#pragma once

// How the types that several kinds of message share are packed.

#include "core/cluster/wire.h"
#include "core/io/open.h"

namespace sounder::cluster {

template <>
inline constexpr std::optional kLast<Role> = Role::other;
template <>
inline constexpr std::optional kLast<SeawaterKind> = SeawaterKind::absolute;
template <>
inline constexpr std::optional kLast<StatedMesh> = StatedMesh::healpix_ring;

/// Leaves out the launcher, which the receiving process doesn't need.
void members(auto& wire, Source& own) {
  wire(own.paths, own.roles, own.missing_values, own.bad_bands, own.kinds, own.mesh,
       own.masking_flags);
  bool turned = own.west.has_value();
  double west = own.west.value_or(0);
  wire(turned, west);
  if (turned && !own.west) own.west = west;
}

}  // namespace sounder::cluster
