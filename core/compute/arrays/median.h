#pragma once

#include "core/compute/session.h"

namespace sounder {

/// The exact weighted median of the values in a request for moments. If the lower values hold
/// exactly half of the weight, it lies midway to the next value. It takes a few passes and stores
/// no cells. `all` is the request's result. In quantile.cpp.
Task<double> median_of(Session& session, Request request, Moments all);

}  // namespace sounder
