#pragma once

#include "core/analysis/correlation/cross_products.h"

namespace sounder {

/// For the sums of a sample whose variables are stored as `fields`. Its tally gives CrossProducts.
TallyOrder products_order(const Sample& sample, const std::vector<FieldPtr>& fields);

}  // namespace sounder
