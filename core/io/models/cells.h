#pragma once

#include "core/io/cf/names.h"
#include "core/io/fields.h"
#include "core/io/metadata.h"

namespace sounder::models {

/// The cells of one field, while a family describes them. Its methods take and give null for
/// what the files lack, so that a family can try one source after another.
struct Cells {
  const Dataset& dataset;
  const cf::FieldIndex& fields;
  FieldInfo info;
  io::Notices& notices;
  /// 0 or missing on land.
  FieldPtr mask = nullptr;

  /// Whether the field has an axis of one of these names. In all these methods, names are separated
  /// by spaces.
  bool is_on(std::string_view axis_names) const;
  /// The first of these fields that the files have, on its own axes.
  FieldPtr stored(std::string_view names) const;
  /// `other` on this field's axes of the same roles, whatever a grid file calls them. This field
  /// may have only some of its levels.
  FieldPtr fit(FieldPtr other) const;
  /// As `fit`, at the first level or time where this field has none.
  FieldPtr fit_mask(FieldPtr other) const;
  /// The first of these fields that fits. If it has no units, it gets the model's own `units`.
  FieldPtr metric(std::string_view names, std::string_view units = "") const;

  /// A function of fields that fit; see `io::derived`.
  FieldPtr derive(const std::string& name, const std::string& units, std::vector<FieldPtr> inputs,
                  io::Formula formula) const;
  FieldPtr product(const std::string& name, const std::string& units, FieldPtr a, FieldPtr b) const;
  /// 1 in the field's first `levels` levels, and 0 below them. `numbers` has each level's number in
  /// the model, from 0.
  FieldPtr above_floor(const FieldPtr& levels, std::vector<Index> numbers) const;
  /// A mask of the cells' centres at the field's staggered points, which are land if a cell next to
  /// them is. It has as many points as centres.
  FieldPtr staggered_mask(FieldPtr centres) const;
  /// Sets the positions, if both are there.
  void place(FieldPtr longitude, FieldPtr latitude);
};

/// `field` at the index `by` further along its axis of that role, or at the last that there is.
FieldPtr neighbour(const FieldPtr& field, Role role, Index by);

/// The longitude midway between two, the short way round.
double mean_longitude(std::span<const double> two);

}  // namespace sounder::models
