#pragma once

#include "core/data/field.h"

namespace sounder {

/// Which definition of temperature or salinity a field follows.
enum class SeawaterKind : std::uint8_t { in_situ, potential, conservative, practical, absolute };

constexpr bool is_temperature(SeawaterKind kind) { return kind <= SeawaterKind::conservative; }

/// As `--kind` spells it: "in-situ".
std::string_view kind_name(SeawaterKind kind);
/// CF's name for it, which is how a field states its kind.
std::string_view standard_name_of(SeawaterKind kind);
/// The kind that a field states; none if it is silent, or is something else.
std::optional<SeawaterKind> kind_of(const FieldInfo& info);

}  // namespace sounder
