#include <fmt/chrono.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <ctime>
#include <filesystem>
#include <set>

#include "core/base/error.h"
#include "core/base/path.h"
#include "core/io/encoding.h"
#include "core/io/metadata.h"
#include "core/io/reader.h"
#include "core/io/writers/compression.h"
#include "core/io/writers/formats.h"
#include "core/io/writers/output_file.h"
#include "core/io/writers/replaces.h"
#include "core/io/writers/stacked_writer.h"

namespace sounder {
namespace {

std::atomic<bool> compression{false};

struct Format {
  std::string_view extensions;
  std::unique_ptr<Writer> (*open)(const std::string&, const Output&);
  /// What it replaces or removes beside the file that is named.
  std::vector<std::string> (*others)(const std::string&) = nullptr;
};

/// The formats that hold one variable.
constexpr std::array<Format, 4> kFormats{{
    {".img .dat .bsq .hdr", io::envi_writer, io::envi_files},
    {".sli", io::envi_library_writer, io::envi_files},
    {".tif .tiff", io::geotiff_writer, io::geotiff_companions},
    {".csv", io::csv_writer},
}};

/// Keeps a file with unwritten cells, which would read as zeros, from ever taking its name.
class CountingWriter final : public Writer {
 public:
  CountingWriter(std::unique_ptr<Writer> format, Index cells)
      : format_(std::move(format)), left_(cells) {}

  void write(const Box& block, const void* values) override {
    if (cell_count(block) > 0) format_->write(block, values);
    left_ -= cell_count(block);
  }

  void finish() override {
    if (left_ != 0) throw std::logic_error("an output's blocks don't add up to its box");
    format_->finish();
  }

  std::vector<std::string> notices() const override { return format_->notices(); }

 private:
  std::unique_ptr<Writer> format_;
  Index left_;
};

}  // namespace

void io::set_compression(bool on) { compression = on; }

bool io::compresses() { return compression; }

std::string io::history_of(const Output& output) {
  const std::string_view before =
      output.source ? attribute(output.source->attributes, "history") : "";
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}: {}{}{}", fmt::gmtime(std::time(nullptr)),
                     output.history.empty() ? "sounder" : output.history,
                     before.empty() ? "" : "\n", before);
}

bool io::would_replace(const std::string& path, const std::vector<std::string>& inputs) {
  std::vector<std::string> targets;
  for (const Format& format : kFormats) {
    if (format.others != nullptr && is_one_of(extension_of(path), format.extensions))
      targets = format.others(path);
  }
  targets.push_back(path);
  std::error_code absent;
  std::erase_if(targets,
                [&](const std::string& file) { return !std::filesystem::exists(file, absent); });
  return !targets.empty() && std::ranges::any_of(targets, input_test(inputs));
}

std::function<bool(const std::string&)> io::input_test(std::vector<std::string> inputs) {
  using Identities = std::set<std::pair<dev_t, ino_t>>;
  return [inputs = std::move(inputs),
          known = std::make_shared<std::optional<Identities>>()](const std::string& path) {
    struct stat file {};
    if (!*known) {
      known->emplace();
      for (const std::string& input : inputs) {
        for (const std::string& read : files_read(input)) {
          // A store that is replaced takes with it whatever lies in it.
          std::error_code absent;
          for (auto own = std::filesystem::canonical(read, absent); own.has_relative_path();
               own = own.parent_path()) {
            if (stat(own.c_str(), &file) == 0) (*known)->emplace(file.st_dev, file.st_ino);
          }
        }
      }
    }
    return stat(path.c_str(), &file) == 0 && (*known)->contains({file.st_dev, file.st_ino});
  };
}

bool is_cf_path(const std::string& path) {
  const std::string extension = extension_of(path);
  return !extension.empty() && io::is_one_of(extension, ".nc .nc4 .cdf .zarr");
}

std::unique_ptr<Writer> open_writer(const std::string& path, const Output& output) {
  return open_joint_writer(path, {output});
}

std::unique_ptr<Writer> open_joint_writer(const std::string& path,
                                          const std::vector<Output>& outputs) {
  const std::string extension = extension_of(path);
  const auto is = [&](std::string_view extensions) {
    return !extension.empty() && io::is_one_of(extension, extensions);
  };
  Index cells = 0;
  for (const Output& output : outputs) cells += cell_count(output.box);
  if (is_cf_path(path)) {
    return std::make_unique<CountingWriter>(
        io::cf_writer(path, outputs, is(".zarr") ? io::zarr_folder : io::netcdf_file), cells);
  }
  for (const Format& format : kFormats) {
    if (!is(format.extensions)) continue;
    if (outputs.size() > 1 && (format.open == io::geotiff_writer || format.open == io::envi_writer))
      return std::make_unique<CountingWriter>(io::stacked_writer(path, outputs, format.open),
                                              cells);
    if (outputs.size() > 1) {
      throw UsageError(
          fmt::format("{}: there are {} variables, and this format holds one; write NetCDF (.nc), "
                      "or GeoTIFF (.tif) for maps",
                      path, outputs.size()));
    }
    return std::make_unique<CountingWriter>(format.open(path, outputs.at(0)), cells);
  }
  throw UsageError(
      fmt::format("{}: the name must end in .nc (NetCDF), .zarr, .img (ENVI), .sli (ENVI "
                  "spectral library), .tif (GeoTIFF) or .csv",
                  path));
}

}  // namespace sounder
