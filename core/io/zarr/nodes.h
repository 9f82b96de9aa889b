#pragma once

#include <nlohmann/json.hpp>

#include "core/io/zarr/array.h"
#include "core/io/zarr/store.h"

namespace sounder::zarr {

/// A group or an array.
struct Node {
  /// The start of its keys: "" for the top, else its path and a slash.
  std::string prefix;
  Json attributes;
  std::optional<Array> array;
};

/// All that a store holds, each group before its members. Each node's own metadata take precedence,
/// since a consolidated copy goes stale when a store is added to. That copy is used only where they
/// are absent. Throws DataError.
std::vector<Node> read_nodes(const Store& store);

}  // namespace sounder::zarr
