#pragma once

#include "core/io/combine/timeline.h"

namespace sounder::io {

/// A strand is a sequence of files that follow one another in time, such as one run of a model. It
/// lists their positions among the parts.
using Strand = std::vector<std::size_t>;

/// Sorts the files that hold one variable into runs of a model or bands of a product. A file
/// continues a strand if it adds only new steps, or is a restart that overlaps the strand's end. If
/// several files could, the one with the most similar name does. `files` are in order of their
/// starts.
std::vector<Strand> find_strands(const std::vector<Dataset>& parts, const Timeline& timeline,
                                 const Strand& files);

/// The name that sets a strand's variables apart from those of the file at `other`: the file's name
/// if the strand has one file, else the words that all its paths have and `other` lacks.
std::string strand_label(const std::vector<Dataset>& parts, const Strand& strand,
                         const std::string& other);

/// Whether a strand of that label may hold the file at `path`.
bool has_label(const std::string& path, std::string_view label);

}  // namespace sounder::io
