#pragma once

// What the engine does for the table of results.

#include "app/change/finding_table.h"
#include "core/state/document.h"

namespace sounder {

struct ChangeReport {
  /// Sentences.
  std::vector<std::string> text;
  /// Null for trends and breaks.
  ListingPtr listing;
};

Task<ChangeReport> report_trend(Session& session, Document document);
Task<ChangeReport> report_search(Session& session, Document document, bool distinct, int column,
                                 Qt::SortOrder order);

// The functions below write a file, and return notices for the user.

Task<std::vector<std::string>> write_listing(Session& session, Document document,
                                             ListingPtr listing, std::string path);
/// Runs the search again, since the table holds only a limited number of findings.
Task<std::vector<std::string>> write_all_findings(Session& session, Document document,
                                                  std::string path);
/// The coverage, or the maps of trends or breaks.
Task<std::vector<std::string>> write_change_maps(Session& session, Document document,
                                                 std::string path);

}  // namespace sounder
