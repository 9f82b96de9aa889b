#pragma once

#include <span>
#include <string_view>

#include "core/io/open.h"

namespace sounder::io {

/// A folder; or a regular file that is not empty, with enough of its start to tell its format.
struct Probe {
  std::string path;
  std::string head;
  bool is_folder = false;
};

/// A file format.
struct Reader {
  /// For people: "NetCDF".
  std::string_view name;
  /// The usual names of its files, separated by spaces: "*.nc *.cdf". File dialogs filter by them,
  /// but formats are recognised by `recognises`.
  std::string_view patterns;
  bool (*recognises)(const Probe&);
  /// Reads one file's metadata and honours `Source::missing_values`. The other corrections, and
  /// the joining of files, are the same for every format and come later. Throws DataError.
  Dataset (*open)(const std::string& path, const Source&);
  /// For a format of several files: all that `open` reads for this one. Throws DataError.
  std::vector<std::string> (*files)(const std::string& path) = nullptr;
  /// In place of `open`, for a format whose files make data sets only together: it is given all the
  /// files of this format that the user has named.
  std::vector<Dataset> (*open_together)(std::span<const std::string> paths,
                                        const Source&) = nullptr;
  /// Whether `recognises` is asked about folders too.
  bool takes_folders = false;
  /// Whether any text may pass for it. Such files in a folder are not taken for its data.
  bool is_plain_text = false;
};

/// Every format, in the order in which they are tried. open.cpp holds the table.
std::span<const Reader> readers();

/// `path`, and the files that are read with it. Only `path` if it can't be opened.
std::vector<std::string> files_read(const std::string& path);

}  // namespace sounder::io
