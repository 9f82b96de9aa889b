#include "core/geo/crs.h"

#include "core/io/gdal/loader.h"

namespace sounder {

std::shared_ptr<const Crs> find_crs(const std::string& definition) {
  return gdal::require_plugin("a projection").crs(definition);
}

}  // namespace sounder
