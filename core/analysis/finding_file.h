#pragma once

#include "core/analysis/line_tracer.h"
#include "core/change/plan.h"
#include "core/io/writers/output_file.h"
#include "core/state/document.h"

namespace sounder {

/// Regions or paths on their way into a CSV or a GeoJSON file, which appears in `finish`.
class FindingFile {
 public:
  /// The format goes by the extension. Throws UsageError or DataError, as all its functions may.
  FindingFile(const std::string& path, const Document& document, const change::Plan& plan);

  void write(std::span<const change::Finding> findings);
  void finish();

 private:
  struct Column {
    enum class Kind { first, last, first_date, last_date, score, change };

    std::string name;
    Kind kind;
    std::size_t dimension = 0;
  };

  static std::vector<Column> columns_of(const change::Space& space);
  void add_value(const Column& column, const change::Finding& finding, const Box& cells);
  std::string geometry_of(const Box& cells) const;

  change::Space space_;
  std::vector<Column> columns_;
  /// Set for GeoJSON.
  std::optional<LineTracer> places_;
  io::OutputFile file_;
  std::string text_;
  bool is_first_ = true;
};

}  // namespace sounder
