#include <fmt/core.h>

#include <filesystem>

#include "core/base/error.h"
#include "core/base/path.h"
#include "core/io/encoding.h"
#include "core/io/writers/envi_header.h"
#include "core/io/writers/formats.h"
#include "core/io/writers/output_file.h"

namespace sounder::io {
namespace {

namespace fs = std::filesystem;

struct Paths {
  std::string data;
  std::string header;
};

bool is_there(const fs::path& file) {
  std::error_code ignored;
  return fs::exists(file, ignored);
}

/// a.img gets a.hdr, unless that is some other file's header, or readers would prefer a.img.hdr.
Paths choose_paths(const std::string& path) {
  const fs::path stem = fs::path(path).replace_extension();
  if (extension_of(path) != ".hdr") {
    const std::string usual = stem.string() + ".hdr";
    const bool taken = is_there(usual) && !is_there(path);
    return {path, taken || is_there(path + ".hdr") ? path + ".hdr" : usual};
  }
  const bool whole = is_there(stem) || is_one_of(extension_of(stem), ".img .dat .bsq");
  return {whole ? stem.string() : stem.string() + ".img", path};
}

Paths checked_paths(const std::string& path) {
  Paths paths = choose_paths(path);
  if (paths.header == path && is_there(path) && !is_there(paths.data)) {
    throw UsageError(fmt::format("{} is the header of another file than {}; name the data file",
                                 path, paths.data));
  }
  return paths;
}

class EnviWriter final : public Writer {
 public:
  EnviWriter(const Paths& paths, const Output& output, RasterLayout layout, bool library)
      : layout_(std::move(layout)),
        value_size_(stored_size(output)),
        data_(paths.data, companions_of(paths.data)),
        header_(paths.header) {
    header_.append(envi_header_of(layout_, library, notices_));
    data_.require_space(cell_count(output.box) * value_size_);
  }

  void write(const Box& block, const void* values) override {
    const Index width = layout_.columns.range.count;
    layout_.rearrange(block, values, [&](const gdal::Window& window, const void* plane) {
      const auto& [band, rows, columns] = window;
      const Index together = columns.count == width ? rows.count : 1;
      for (Index j = 0; j < rows.count; j += together) {
        const Index row = band.begin * layout_.rows.range.count + rows.begin + j;
        data_.write_at((row * width + columns.begin) * value_size_,
                       static_cast<const char*>(plane) + j * columns.count * value_size_,
                       together * columns.count * value_size_);
      }
    });
  }

  void finish() override { StagedFile::commit_all({&data_.close(), &header_.close()}); }

  std::vector<std::string> notices() const override { return notices_; }

 private:
  RasterLayout layout_;
  Index value_size_;
  OutputFile data_;
  OutputFile header_;
  std::vector<std::string> notices_;
};

}  // namespace

std::vector<std::string> envi_files(const std::string& path) {
  const Paths paths = choose_paths(path);
  std::vector<std::string> files = companions_of(paths.data);
  files.insert(files.end(), {paths.data, paths.header});
  return files;
}

std::unique_ptr<Writer> envi_writer(const std::string& path, const Output& output) {
  // GDAL reads no 64-bit integers in this format.
  Output reals = output;
  reals.counts = false;
  return std::make_unique<EnviWriter>(checked_paths(path), reals, RasterLayout::image(path, reals),
                                      false);
}

std::unique_ptr<Writer> envi_library_writer(const std::string& path, const Output& output) {
  return std::make_unique<EnviWriter>(checked_paths(path), output,
                                      RasterLayout::library(path, output), true);
}

}  // namespace sounder::io
