#pragma once

// Pixels whose class is known, from the points and polygons of a file.

#include "core/spectral/strips.h"

namespace sounder::spectral {

struct LabelFile {
  std::string path;
  /// The attribute that names each shape's class.
  std::string attribute;
};

struct Training {
  /// The mean of each class, by name.
  std::vector<Endmember> references;
  std::vector<std::string> notices;
};

/// A pixel with two labels counts for neither, and a class needs two pixels. Throws UsageError or
/// DataError.
Task<Training> train_on(Session& session, Cube cube, LabelFile file);

struct Confusion {
  std::vector<std::string> labels;
  /// For each label, its pixels that are unclassified, and then those in each class.
  std::vector<std::vector<Index>> counts;
  Index pixels = 0;
  /// Those whose class has the name of their label.
  Index right = 0;
};

/// Of the labelled pixels that `trained` doesn't label too. `classes` is the field of class_fields.
Task<Confusion> confusion_of(Session& session, Cube cube, FieldPtr classes,
                             std::vector<std::string> names, LabelFile truth,
                             std::optional<LabelFile> trained);

/// As rows of cells, with headings. Classes that no labelled pixel has are left out.
std::vector<std::vector<std::string>> confusion_table(const Confusion& confusion,
                                                      const std::vector<std::string>& names);

}  // namespace sounder::spectral
