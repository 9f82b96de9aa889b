#pragma once

#include "core/io/combine/series_field.h"
#include "core/io/combine/timeline.h"

namespace sounder::io {

/// One file's copy of a field.
struct FieldCopy {
  std::size_t part;
  FieldPtr field;
  bool auxiliary = false;
};

/// Joins the copies of fields along time.
class Joiner {
 public:
  /// Notices go to `whole`.
  Joiner(const std::vector<Dataset>& parts, Dataset& whole) : parts_(parts), whole_(whole) {}

  /// Joins the copies into a field called `name`, in the units of the first copy. Each step comes
  /// from the first copy that has it. Throws DataError if their other axes differ, or their units
  /// can't be converted.
  FieldPtr join(const std::string& name, const std::vector<FieldCopy>& copies,
                const Timeline& timeline);
  /// The variables so far that lack some steps.
  const std::vector<std::string>& gapped() const { return gapped_; }

 private:
  /// How some of the files make up a timeline.
  struct Cover {
    Runs runs;
    bool overlaps = false;
    bool has_gaps = false;
  };

  static Cover cover_of(const Timeline& timeline, const std::vector<std::size_t>& parts);
  /// `copy` in the units of `info`, which stands for the copy of the file at `first_path`.
  FieldPtr converted(const FieldCopy& copy, const FieldInfo& info, const std::string& first_path);

  const std::vector<Dataset>& parts_;
  Dataset& whole_;
  /// By time axis and files.
  std::map<std::pair<std::string, std::vector<std::size_t>>, Cover> covers_;
  std::vector<std::string> gapped_;
};

}  // namespace sounder::io
