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
  /// What its file doesn't state.
  std::map<std::string, SeawaterKind> kinds;

  Source source() const { return {.paths = {path}, .kinds = kinds}; }
};

/// Those that are installed.
std::vector<SampleFile> samples();

}  // namespace sounder
