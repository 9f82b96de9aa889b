#pragma once

#include "core/state/document.h"

namespace sounder {

/// What a freshly opened data set shows.
Document default_document(Source source, const DatasetPtr& data);

/// The volume-weighted temperature-salinity diagram, or nothing if the data set lacks either.
std::optional<HistogramState> temperature_salinity_diagram(const Dataset& data);

/// Puts each vertical axis that has no current index at its surface, however its levels are stored.
void start_at_surface(Document& document);

}  // namespace sounder
