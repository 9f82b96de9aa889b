#pragma once

#include "core/data/geometry.h"
#include "core/data/grid.h"

namespace sounder {

struct FieldInfo {
  std::string name;
  Grid grid;
  Precision precision = Precision::f32;
  std::string long_name;
  std::string units;
  std::vector<Attribute> attributes;
  Geometry geometry;
  /// Stored as integers, with no scale or offset.
  bool whole = false;
};

/// One index of a field's axis number `dimension`.
struct Pin {
  FieldPtr parent;
  std::size_t dimension;
  Index index;

  /// The parent's cells that `box`, which lacks that axis, stands for.
  Box in_parent(Box box) const {
    box.insert(box.begin() + static_cast<Index>(dimension), {index, 1});
    return box;
  }
};

/// Immutable physical values on a grid, read only when asked for.
class Field {
 public:
  explicit Field(FieldInfo info);
  virtual ~Field() = default;
  Field(const Field&) = delete;
  Field& operator=(const Field&) = delete;

  const FieldInfo& info() const { return info_; }
  const std::string& name() const { return info_.name; }
  const Grid& grid() const { return info_.grid; }
  Precision precision() const { return info_.precision; }
  /// Equal only for fields with the same values on the same grid. Caches use it as a key.
  std::uint64_t id() const { return id_; }

  /// Writes the cells of `box` to `out` in stored order, as floats or doubles by `precision()`.
  /// Missing cells, and those that aren't finite, are NaN. Any thread. Throws DataError.
  virtual void read(const Box& box, void* out) const = 0;
  /// Whether its values are computed by a job. They are then available through requests only, and
  /// not through `read`.
  virtual bool is_computed() const { return false; }
  /// Not null if this field is another field at one index of an axis.
  virtual const Pin* pin() const { return nullptr; }

 protected:
  /// For a field that is derived from others, and takes its identity from theirs.
  Field(FieldInfo info, std::uint64_t id);

 private:
  FieldInfo info_;
  std::uint64_t id_;
};

/// The cells of a small box, as doubles.
std::vector<double> read_values(const Field& field, const Box& box);

/// The coordinate of an axis, as a field along it.
FieldPtr coordinate_field(const AxisPtr& axis);
/// The stored index along an axis, as a field.
FieldPtr index_field(const AxisPtr& axis);
/// `field` at one index of its axis number `dimension`, without that axis.
FieldPtr pinned_field(const FieldPtr& field, std::size_t dimension, Index index);

/// `geometry` at one index of the axis of that name.
Geometry pinned_geometry(Geometry geometry, std::string_view axis, Index index);
/// A field's geometry, without the parts that vary along an x, y or z that its grid has lost, as
/// the result of a reduction has.
Geometry geometry_on(const FieldInfo& info);

}  // namespace sounder
