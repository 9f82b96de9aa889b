#pragma once

#include <QString>

#include <vector>

#include "core/io/open.h"

namespace sounder {

struct SampleFile {
  QString title;
  QString description;
  std::string path;
  /// Its picture's name in the manual.
  QString picture;
  /// The kinds of salinity and temperature, by variable, where the file doesn't state them.
  std::map<std::string, SeawaterKind> kinds;

  Source source() const { return {.paths = {path}, .kinds = kinds}; }
};

/// The sample files that are installed.
std::vector<SampleFile> samples();

}  // namespace sounder
