#include "core/workspace/migration.h"

#include <nlohmann/json.hpp>

namespace sounder::workspace {

void migrate_from_version_1(Entry::Json& json) {
  const Entry::Json::json_pointer missing("/source/missing_values");
  if (json.contains(missing) && json[missing].is_object()) {
    for (Entry::Json& value : json[missing]) value = Entry::Json::array({value});
  }
}

}  // namespace sounder::workspace
