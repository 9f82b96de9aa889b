#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/open.h"
#include "core/io/write.h"
#include "core/io/writers/csv_text.h"
#include "core/spectral/spectra.h"

namespace sounder::spectral {
namespace {

constexpr Index kMostValues = Index{1} << 26;
/// The USGS marks deleted channels with −1.23e34, which headers seldom declare.
constexpr double kDeleted = -1e30;

void write_table(const std::string& path, const Spectra& spectra, Range bands) {
  const Axis& axis = *spectra.bands;
  const bool placed = has_wavelengths(axis);
  std::string text = "band";
  if (placed)
    text += ',' + csv_text(axis.units.empty() ? "wavelength" : "wavelength_" + axis.units);
  for (const std::string& name : spectra.names) text += ',' + csv_text(name);
  // Without a byte-order mark, Excel takes UTF-8 for the local code page.
  if (std::ranges::any_of(text, [](unsigned char c) { return c > 127; }))
    text.insert(0, "\xef\xbb\xbf");
  for (Index band = bands.begin; band < bands.end(); ++band) {
    text += fmt::format("\n{}", band);
    if (placed) text += fmt::format(",{:.9g}", axis.value(band));
    for (const Spectrum& spectrum : spectra.values)
      text += std::isnan(spectrum[band]) ? "," : fmt::format(",{:.9g}", spectrum[band]);
  }
  write_csv(path, text + '\n');
}

}  // namespace

Spectra read_spectra(const Dataset& data) {
  const std::string& path = data.paths.front();
  const auto found = std::ranges::find_if(data.variables, [](const FieldPtr& field) {
    return field->grid().rank() == 2 && field->grid().axes[1]->role == Role::band;
  });
  if (found == data.variables.end()) {
    throw DataError(path + ": this is no spectral library (.sli) and no table of spectra (.csv)");
  }
  const Grid& grid = (*found)->grid();
  if (cell_count(grid.whole()) > kMostValues)
    throw DataError(path + ": the library exceeds the limit of 2^26 values");
  Spectra spectra{path, grid.axes[1]};
  const Axis& rows = *grid.axes[0];
  for (Index row = 0; row < rows.size; ++row) {
    spectra.names.push_back(rows.labels.empty() ? fmt::format("Spectrum {}", row + 1)
                                                : rows.labels[row]);
    spectra.values.push_back(read_values(**found, {{row, 1}, {0, spectra.bands->size}}));
    std::ranges::replace_if(
        spectra.values.back(), [](double value) { return value < kDeleted; }, NAN);
  }
  return spectra;
}

Spectra read_spectra(const std::string& path) { return read_spectra(*open_dataset({{path}})); }

void check_spectra_path(const std::string& path) {
  if (is_csv_path(path) || to_lower(path).ends_with(".sli")) return;
  throw UsageError(path + ": the name must end in .csv or .sli (ENVI spectral library)");
}

void write_spectra(const std::string& path, const Spectra& spectra, Range bands,
                   const std::string& history) {
  check_spectra_path(path);
  if (is_csv_path(path)) return write_table(path, spectra, bands);
  Axis rows{"spectrum", std::ssize(spectra.names)};
  rows.labels = spectra.names;
  Axis columns = *spectra.bands;
  if (columns.role != Role::band) columns = {"band", columns.size, Role::band};
  Output output;
  output.info = {"spectra", {{std::make_shared<Axis>(rows), std::make_shared<Axis>(columns)}}};
  output.box = {{0, rows.size}, bands};
  output.history = history;
  std::vector<float> values;
  for (const Spectrum& own : spectra.values)
    values.insert(values.end(), own.begin() + bands.begin, own.begin() + bands.end());
  const auto writer = open_writer(path, output);
  writer->write(output.box, values.data());
  writer->finish();
}

}  // namespace sounder::spectral
