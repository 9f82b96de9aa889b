#pragma once

#include <mutex>

#include "core/io/open.h"

namespace sounder::cluster {

class Connection;

/// How a field follows from a data set, so that another process finds it in its own copy.
struct Recipe {
  enum class Kind : std::uint8_t {
    listed,
    coordinate,
    index,
    area,
    volume,
    depth,
    thickness,
    once
  };

  Kind kind = Kind::listed;
  /// The number of a field in the catalogue; or of an axis, for a coordinate or an index.
  std::size_t number = 0;
  /// Dimensions and indices at which it is then pinned, in turn.
  std::vector<std::pair<std::size_t, Index>> pins;
};

/// Where a data set comes from.
struct Origin {
  Source source;
  /// Identifies the data set in messages.
  std::uint64_t handle = 0;
  /// Set if its files lie on a cluster.
  std::shared_ptr<Connection> home;

  static Origin of(Source source, std::shared_ptr<Connection> home = nullptr);
};

/// The fields and axes of a data set, numbered alike in every process that opens it. Any thread.
class Catalogue {
 public:
  /// Registers a catalogue for `data`, and returns a new pointer to the same data set. `holding`
  /// finds the catalogue for as long as that pointer lives.
  static DatasetPtr enter(Origin origin, DatasetPtr data);
  /// The same for a data set that is `original` under other names. Other processes know only the
  /// original, whose fields and axes have the same numbers.
  static DatasetPtr enter_renamed(const Dataset& original, DatasetPtr renamed);
  /// The catalogue that lists `field`, or the field that it is pinned from; or null.
  static std::shared_ptr<const Catalogue> holding(const Field& field);
  static std::shared_ptr<const Catalogue> holding(const Dataset& data);

  Catalogue(Origin origin, DatasetPtr data);

  const Origin& origin() const { return origin_; }
  const DatasetPtr& data() const { return data_; }
  /// Each field comes after the fields of its geometry.
  const std::vector<FieldPtr>& fields() const { return fields_; }
  const std::vector<AxisPtr>& axes() const { return axes_; }
  /// A hash of all the data set's metadata. Never 0.
  std::uint64_t fingerprint() const;

  /// The number of the first field with the same values; or of the first axis with the same name
  /// and size.
  std::optional<std::size_t> number_of(const Field& field) const;
  std::optional<std::size_t> number_of(const Axis& axis) const;
  std::optional<Recipe> recipe_of(const Field& field) const;
  /// Throws DataError.
  FieldPtr follow(const Recipe& recipe) const;

 private:
  FieldPtr derived(Recipe::Kind kind, std::size_t number) const;
  std::optional<Recipe> guess_recipe(const Field& field) const;

  Origin origin_;
  DatasetPtr data_;
  /// The catalogue that this is a renamed copy of, or null.
  std::shared_ptr<const Catalogue> original_;
  std::vector<FieldPtr> fields_;
  std::vector<AxisPtr> axes_;
  std::map<std::uint64_t, std::size_t> numbers_;  // by id
  mutable std::mutex mutex_;                      // guards what follows, and is never held for long
  mutable std::uint64_t fingerprint_ = 0;
  mutable std::map<std::uint64_t, std::optional<Recipe>> recipes_;
  mutable std::map<std::pair<Recipe::Kind, std::size_t>, FieldPtr> derived_;
};

using CataloguePtr = std::shared_ptr<const Catalogue>;

}  // namespace sounder::cluster
