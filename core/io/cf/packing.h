#pragma once

#include "core/io/cf/container.h"

namespace sounder::cf {

/// How a numeric variable's stored values become physical ones, by its `_Unsigned`, `_FillValue`,
/// `missing_value`, `valid_range`, `valid_min`, `valid_max`, `scale_factor` and `add_offset`.
io::Decoder decoder_of(const Schema& schema, const Variable& variable, io::Notices& notices);

}  // namespace sounder::cf
