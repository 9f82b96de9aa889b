#pragma once

#include <array>

#include "app/cli/call.h"
#include "app/cli/page.h"

namespace sounder::cli {

/// The figure that --out and `figure_flags` ask for. There is one at a time, made on the main
/// thread.
class FigureFile {
 public:
  /// Throws UsageError, which tells of the `other_formats` that the subcommand writes.
  explicit FigureFile(const Arguments& arguments, const std::string& other_formats = "");

  /// Writes that view alone, or for 0 the document's page. Returns the files that it wrote.
  Task<std::vector<std::string>> write(Session& session, Document document, int view) const;

 private:
  const Arguments& arguments_;
  std::shared_ptr<void> fonts_;
};

/// Writes the figure for a subcommand that does nothing else. --out may name a workspace too.
void write_figure(Call& call, int view, const Arguments& arguments);

/// --animate and --fps.
std::vector<Option> animation_flags();

}  // namespace sounder::cli
