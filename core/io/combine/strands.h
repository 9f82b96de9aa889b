#pragma once

#include "core/io/combine/timeline.h"

namespace sounder::io {

/// Files that follow one another in time, as positions among the parts.
using Strand = std::vector<std::size_t>;

/// Sorts the files that hold one variable into runs of a model or bands of a product. A file goes
/// on from another if it adds only new steps, or is a restart that overlaps the other's end. Where
/// several could, the one with the most similar name does. `files` are in order of their starts.
std::vector<Strand> find_strands(const std::vector<Dataset>& parts, const Timeline& timeline,
                                 const Strand& files);

/// The name that sets a strand's variables apart from those of the file at `other`: its one file's,
/// or the words that all its files' paths have and the other lacks.
std::string strand_label(const std::vector<Dataset>& parts, const Strand& strand,
                         const std::string& other);

/// Whether a strand of that label may hold the file at `path`.
bool has_label(const std::string& path, std::string_view label);

}  // namespace sounder::io
