#include "plugins/proj/context.h"

extern "C" [[gnu::visibility("default")]] const sounder::ProjPlugin* sounder_proj_plugin_1() {
  using namespace sounder::proj;
  static constexpr sounder::ProjPlugin kPlugin{make_crs, change_datum, change_unit};
  return &kPlugin;
}
