#include "core/io/envi/partner.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <tuple>

#include "core/base/error.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/io/encoding.h"
#include "core/io/envi/header.h"
#include "core/io/raw/input_file.h"

namespace sounder::envi {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kUsualExtensions = ".img .dat .raw .bsq .bil .bip .sli .bin .cube .gz";
/// Files that often lie beside an image under its name, and are never its data.
constexpr std::string_view kOtherExtensions =
    ".hdr .sta .enp .ovr .aux .xml .prj .roi .log .txt .csv .tsv .json .png .jpg .jpeg .pdf .svg "
    ".tif .tiff .nc .hdf .h5 .mat .npy .zip .bak .scout .sounder";

/// The files beside `path` whose name, with or without its extension, is `stem` in any case.
std::vector<fs::path> namesakes(const fs::path& path, const std::string& stem) {
  const std::string wanted = to_lower(stem);
  std::vector<fs::path> found;
  std::error_code error;
  for (fs::directory_iterator entry(path.has_parent_path() ? path.parent_path() : ".", error);
       !error && entry != fs::directory_iterator(); entry.increment(error)) {
    const fs::path name = entry->path().filename();
    if (to_lower(name.string()) != wanted && to_lower(name.stem().string()) != wanted) continue;
    std::error_code ignored;
    if (entry->is_regular_file(ignored)) found.push_back(path.parent_path() / name);
  }
  std::sort(found.begin(), found.end());
  return found;
}

bool is_file(const std::string& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool is_tiff_header(const std::string& path) {
  if (!is_file(path)) return false;
  try {
    io::Notices unheeded;
    return is_header(io::InputFile(path).head(4096)) &&
           Header::read(path, unheeded).describes_tiff();
  } catch (const DataError&) {
    return false;
  }
}

}  // namespace

std::string find_header(const std::string& data_path) {
  const fs::path data = data_path;
  std::vector<std::string> stems{data.filename()};
  if (!io::is_one_of(extension_of(data), kOtherExtensions)) stems.push_back(data.stem());
  // Listing a folder is slow where a series has thousands of files, so that comes last.
  for (const std::string& stem : stems) {
    for (const char* extension : {".hdr", ".HDR"}) {
      std::string header = data.parent_path() / (stem + extension);
      if (is_file(header)) return header;
    }
  }
  for (const std::string& stem : stems) {
    for (const fs::path& candidate : namesakes(data, stem)) {
      if (extension_of(candidate) == ".hdr" && candidate != data) return candidate;
    }
  }
  return "";
}

std::string find_tiff_header(const std::string& tiff_path) {
  for (const std::string& stem : {tiff_path, fs::path(tiff_path).replace_extension().string()}) {
    for (const char* extension : {".hdr", ".HDR"}) {
      if (is_tiff_header(stem + extension)) return stem + extension;
    }
  }
  return "";
}

std::string find_tiff(const std::string& header_path) {
  if (!is_tiff_header(header_path)) return "";
  const std::string stem = fs::path(header_path).replace_extension();
  for (const char* extension : {"", ".tif", ".tiff", ".TIF", ".TIFF"}) {
    if (stem + extension != header_path && is_file(stem + extension)) return stem + extension;
  }
  return "";
}

std::string find_data(const std::string& header_path, std::uint64_t size, io::Notices& notices) {
  const fs::path header = header_path;
  const std::string stem = header.stem();
  const auto unfit = [&](const fs::path& path) {
    if (!is_file(path)) return true;
    if (path.filename() == header.filename()) return true;
    if (path.filename() == stem) return false;
    return io::is_one_of(extension_of(path), kOtherExtensions) || is_file(path.string() + ".hdr");
  };
  std::vector<fs::path> candidates{header.parent_path() / stem};
  for (const std::string_view extension : split(kUsualExtensions, ' '))
    candidates.push_back(header.parent_path() / (stem + std::string(extension)));
  if (std::all_of(candidates.begin(), candidates.end(), unfit))
    candidates = namesakes(header, stem);
  std::erase_if(candidates, unfit);
  if (candidates.empty()) {
    io::refuse(header_path, fmt::format("no data file lies beside this ENVI header; looked for "
                                        "\"{}\" with any extension or none",
                                        stem));
  }
  const auto rank = [&](const fs::path& path) {
    std::error_code ignored;
    const bool exact = path.filename() == stem;
    return std::tuple(!exact && path.stem() != stem, fs::file_size(path, ignored) != size, !exact,
                      kUsualExtensions.find(extension_of(path)));
  };
  const fs::path best =
      *std::min_element(candidates.begin(), candidates.end(),
                        [&](const fs::path& a, const fs::path& b) { return rank(a) < rank(b); });
  if (candidates.size() > 1) {
    notices.push_back(fmt::format("Several files could be this header's data; {} is read.",
                                  best.filename().string()));
  }
  return best;
}

}  // namespace sounder::envi
