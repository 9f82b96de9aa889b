#pragma once

#include <proj.h>

#include <memory>
#include <string>

#include "core/geo/crs.h"

namespace sounder::proj {

struct Destroy {
  void operator()(PJ* object) const { proj_destroy(object); }
  void operator()(PJ_CONTEXT* context) const { proj_context_destroy(context); }
  void operator()(PJ_OBJ_LIST* list) const { proj_list_destroy(list); }
};

/// One thread at a time uses a context and the objects that were made in it.
using Context = std::unique_ptr<PJ_CONTEXT, Destroy>;
using Object = std::unique_ptr<PJ, Destroy>;

/// A context that logs nothing and never uses the network, whatever PROJ's settings say.
Context make_context();

/// The horizontal system that a definition states, or null.
Object parse(PJ_CONTEXT* context, const std::string& definition);
/// `system` without the shift to WGS 84 that it may be bound to.
Object unbound(PJ_CONTEXT* context, const PJ* system);
CrsInfo describe(PJ_CONTEXT* context, const PJ* system);

std::shared_ptr<const Crs> make_crs(const std::string& definition);
/// As `on_datum` and `in_length_unit`.
std::string change_datum(const std::string& definition, const std::string& datum);
std::string change_unit(const std::string& definition, double metres);

}  // namespace sounder::proj
