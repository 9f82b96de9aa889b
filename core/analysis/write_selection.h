#pragma once

// Exports of a selection. Each covers the same cells as the statistics panel, and throws DataError
// or UsageError.

#include "core/analysis/write_field.h"

namespace sounder {

/// The fields that the views show, then the files' other variables, or a cube's bands.
std::vector<std::string> exported_fields(const Document& document);

/// A table with a row for each cell of the active selection in which any of `fields` has a value.
/// Fields on another grid are left out, with a notice. Counts the rows.
Task<Written> write_selected_cells(Session& session, Document document,
                                   std::vector<std::string> fields, std::string path);

/// The variable `mask`: 1 in the active selection, else 0. Counts the ones.
Task<Written> write_mask(Session& session, Document document, std::vector<std::string> fields,
                         std::string path, std::string history);

/// A table with a row for each field in all cells, and in each selection. Counts the rows.
Task<Written> write_statistics(Session& session, Document document, std::vector<std::string> fields,
                               std::string path);

}  // namespace sounder
