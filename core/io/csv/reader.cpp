#include "core/io/csv/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/path.h"
#include "core/base/text.h"
#include "core/data/memory_field.h"
#include "core/io/bands.h"
#include "core/io/csv/points.h"
#include "core/io/csv/table.h"
#include "core/io/encoding.h"
#include "core/io/raw/input_file.h"

namespace sounder::csv {
namespace {

constexpr std::size_t kLargestTable = 64'000'000;  // bytes

/// "um" of "wavelength_um", "nm" of "Wavelength (nm)".
std::string_view units_in(std::string_view name) {
  if (io::lower_alnum(name).starts_with("wavenumber")) return "wavenumber";
  const std::size_t end = name.find_first_of(" _([/,.");
  name = end == std::string_view::npos ? "" : name.substr(end);
  name.remove_prefix(std::min(name.size(), name.find_first_not_of(" _([/,.")));
  return name.substr(0, name.find_first_of(")]"));
}

/// A row number, as pandas and R write in a column with no name.
bool counts_rows(const std::vector<double>& column) {
  for (std::size_t i = 0; i < column.size(); ++i) {
    if (column[i] != column[0] + static_cast<double>(i)) return false;
  }
  return column[0] == 0 || column[0] == 1;
}

}  // namespace

bool recognises(const io::Probe& probe) {
  return io::is_one_of(extension_of(probe.path), ".csv .tsv .txt");
}

Dataset open(const std::string& path, const Source& source) {
  const io::InputFile file(path);
  if (file.size() > kLargestTable) {
    io::refuse(path,
               fmt::format("a table of {} exceeds the limit of 64 MB", format_bytes(file.size())));
  }
  const std::string text = io::decode_text(file.head(kLargestTable));
  if (const std::optional<PointTable> points = parse_points(text, path))
    return dataset_of(*points, source);
  Dataset dataset;
  const Table table = parse_table(text, path, dataset.notices);
  Axis bands{"band", static_cast<Index>(table.columns[0].size()), Role::band};
  Axis spectra{"spectrum"};
  std::vector<double> values;
  const auto missing = [](double value) { return std::isnan(value); };
  const bool headed = std::any_of(table.names.begin(), table.names.end(),
                                  [](const std::string& name) { return !name.empty(); });
  for (std::size_t c = 0; c < table.columns.size(); ++c) {
    const std::vector<double>& column = table.columns[c];
    const std::string name = io::lower_alnum(table.names[c]);
    const bool unnamed = table.names[c].empty();
    // Without a header, a first column that rises to far above any reflectance is the wavelength.
    const bool implied = !headed && c == 0 && table.columns.size() > 1 && column.size() > 2 &&
                         column.front() >= 100 && std::is_sorted(column.begin(), column.end());
    if (name.starts_with("wavelength") || name.starts_with("wavenumber") || implied) {
      if (std::any_of(column.begin(), column.end(), missing)) {
        dataset.notices.emplace_back("Some wavelengths are missing, so none is used.");
      } else if (bands.values.empty()) {
        io::set_wavelengths(bands, column, units_in(table.names[c]), dataset.notices);
      }
    } else if (!io::is_one_of(name, "band bands bandnumber bandindex") &&
               !(unnamed && (std::all_of(column.begin(), column.end(), missing) ||
                             (c == 0 && column.size() > 1 && counts_rows(column))))) {
      spectra.labels.push_back(unnamed ? fmt::format("column {}", c + 1) : table.names[c]);
      values.insert(values.end(), column.begin(), column.end());
    }
  }
  if (spectra.labels.empty()) io::refuse(path, "the table has no column of a spectrum");
  if (!headed)
    dataset.notices.emplace_back(
        "The table has no header; its spectra are named by their columns.");
  if (const auto added = source.missing_values.find("data"); added != source.missing_values.end()) {
    for (const double value : added->second) std::ranges::replace(values, value, double{NAN});
  }
  spectra.size = static_cast<Index>(spectra.labels.size());
  dataset.axes = {std::make_shared<const Axis>(std::move(spectra)),
                  std::make_shared<const Axis>(std::move(bands))};
  dataset.variables = {memory_field({"data", {dataset.axes}}, std::move(values))};
  return dataset;
}

}  // namespace sounder::csv
