#pragma once

#include "core/lang/expr.h"

namespace sounder {

/// Values that go round a compass, so that 350° lies next to 20°.
struct Directions {
  /// In their units: 360 or 2π.
  double turn;

  /// None unless `values` are of a field whose standard name is a direction.
  static std::optional<Directions> of(const Expr& values);

  Expr sine(const Expr& values) const;
  Expr cosine(const Expr& values) const;
  /// The direction of a mean sine and cosine, from 0 up to a turn. Missing where they cancel.
  Expr mean(const Expr& sine, const Expr& cosine) const;
  /// The circular standard deviation, √(−2 ln R), of which R is their length.
  Expr deviation(const Expr& sine, const Expr& cosine) const;
  /// A difference as the shorter way round.
  Expr shortest(const Expr& difference) const;
  /// From 0 up to a turn.
  Expr wrapped(const Expr& values) const;
  /// How many of their units make a radian.
  double per_radian() const;
};

}  // namespace sounder
