#pragma once

#include "core/data/dataset.h"
#include "core/data/seawater_kind.h"
#include "core/data/units.h"
#include "core/lang/expr.h"

namespace sounder {

/// What a salinity and a temperature are, by the fields that they are made of. Unstated kinds are
/// practical salinity and potential temperature.
class Seawater {
 public:
  /// Throws UsageError if either is something else, or mixes kinds.
  Seawater(const Expr& salinity, const Expr& temperature);

  /// Whether names, units or kinds say that the first is the temperature and the second the
  /// salinity.
  static bool are_swapped(const Expr& salinity, const Expr& temperature);

  SeawaterKind salinity_kind() const { return salinity_kind_; }
  SeawaterKind temperature_kind() const { return temperature_kind_; }
  /// If either kind is one of TEOS-10's. Otherwise density is EOS-80's.
  bool is_teos10() const;

  // T is a double or an Expr.
  /// In g/kg, or on the practical scale.
  template <class T>
  T salinity(const T& stored) const;
  template <class T>
  T celsius(const T& stored) const;

  /// Density less 1000 at the surface, in kg/m³, from the results of `salinity` and `celsius`.
  double surface_sigma(double salinity, double celsius) const;

 private:
  SeawaterKind salinity_kind_;
  SeawaterKind temperature_kind_;
  double salinity_scale_ = 1;
  /// None if the temperature's units aren't known.
  std::optional<Conversion> to_celsius_;
};

/// The factor that converts a salinity to g/kg: 1000 for a mass fraction, else 1.
double salinity_scale(const FieldInfo& info);

// These throw UsageError. `data` may hold the pressure of an in-situ temperature.

/// A parcel of water, described by the properties that stay constant as it rises or sinks.
struct Parcel {
  /// Absolute Salinity and Conservative Temperature for TEOS-10; else practical and potential.
  Expr salinity;
  Expr heat;
  bool is_teos10;

  static Parcel of(const Expr& salinity, const Expr& temperature, const Dataset& data);
  /// Its density less 1000 at a sea pressure in dbar, in kg/m³.
  Expr sigma(const Expr& dbar) const;
};

/// The density less 1000, in kg/m³, that the water would have at a sea pressure in dbar.
Expr potential_density(const Expr& salinity, const Expr& temperature, const Expr& dbar,
                       const Dataset& data);
/// In °C, at the surface.
Expr potential_temperature(const Expr& salinity, const Expr& temperature, const Dataset& data);
/// The temperature in °C that the water would have at a sea pressure in dbar.
Expr temperature_at(const Expr& salinity, const Expr& temperature, const Expr& dbar,
                    const Dataset& data);

}  // namespace sounder
