#pragma once

#include "core/io/write.h"

namespace sounder::test {

using Values = std::vector<double>;

/// A field whose values count its cells in stored order, but for cell 1, which is missing.
FieldPtr counting_field(FieldInfo info, Precision precision = Precision::f32);

/// An output of all of `field`, whose source has its axes.
Output whole_output(const Field& field);

/// Writes the output's box of `field` in blocks of at most `limit` cells. Returns the notices.
std::vector<std::string> write_field(const std::string& path, const Field& field,
                                     const Output& output, Index limit = 7);

DatasetPtr reopen(const std::string& path);
Values all_values(const FieldPtr& field);

}  // namespace sounder::test
