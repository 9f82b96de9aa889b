#pragma once

#include "core/io/open.h"

namespace sounder::io {

/// A regular file that is not empty, with enough of its start to tell its format.
struct Probe {
  std::string path;
  std::string head;
};

/// A file format. open.cpp holds the table of them.
struct Reader {
  bool (*recognises)(const Probe&);
  /// Reads one file's metadata and honours `Source::missing_values`. The other corrections, and
  /// the joining of files, are the same for every format and come later. Throws DataError.
  Dataset (*open)(const std::string& path, const Source&);
};

}  // namespace sounder::io
