#pragma once

#include "core/compute/session.h"

namespace sounder {

/// The value that half of the weight lies below, exactly, of the cells and values of a request for
/// moments; midway between two values where half lies up to the one. It takes a few passes and no
/// memory. `all` is the request's result. In quantile.cpp.
Task<double> median_of(Session& session, Request request, Moments all);

}  // namespace sounder
