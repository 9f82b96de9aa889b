#pragma once

#include <array>
#include <optional>

#include "core/compute/request.h"
#include "core/kernel/classifier.h"
#include "core/kernel/constraint.h"

namespace sounder::spectral {

struct MeiSettings {
  static constexpr int kWidestWindow = 31;
  static constexpr int kMostIterations = 1000;

  /// Spectral information divergence in place of the angle.
  bool divergence = false;
  /// Odd.
  int window = 3;
  int iterations = 5;

  bool operator==(const MeiSettings&) const = default;
};

struct ExtractionSettings {
  enum class Method { amee, nfindr, vca };

  Method method = Method::amee;
  /// 0: as many as there are materials.
  int count = 0;
  // For AMEE alone.
  MeiSettings mei;
  bool refine = true;

  bool operator==(const ExtractionSettings&) const = default;
};

using kernel::Classifier;
using kernel::Constraint;
using kernel::kMostEndmembers;

/// Principal components, or the minimum noise fraction.
enum class Transform { pca, mnf };

struct MatchSettings {
  /// Compare the depths of absorptions below the continuum, and not the values.
  bool continuum = false;
  /// In nm, as the spectra have them.
  Interval range{0, INFINITY};
  /// Added to the spectra's wavelengths, to mend their calibration.
  double shift = 0;

  bool operator==(const MatchSettings&) const = default;
};

/// A value for each band of an axis, missing where there is none.
using Spectrum = std::vector<double>;

struct Endmember {
  std::string name;
  Spectrum values;
  kernel::Rgba color = 0;
  /// How many pixels it is the mean of, and the x and y index of the one that is most like it.
  Index pixels = 0;
  std::optional<std::array<Index, 2>> source;
  /// It stays when endmembers are sought anew.
  bool pinned = false;

  /// A missing value equals a missing one.
  bool operator==(const Endmember& other) const;
};

struct Classification {
  Classifier method = Classifier::sam;
  /// What the best score must reach. None: the method's usual one.
  std::optional<double> threshold;
  /// One for each class. Without any, nothing is classified.
  std::vector<Endmember> references;

  std::vector<std::string> names() const;
  bool operator==(const Classification&) const = default;
};

// What the command line and workspaces call them.
inline std::vector<std::string> names_of(ExtractionSettings::Method) {
  return {"amee", "nfindr", "vca"};
}

}  // namespace sounder::spectral

namespace sounder::kernel {
inline std::vector<std::string> names_of(Classifier) { return {"sam", "ace", "mf", "kmeans"}; }
inline std::vector<std::string> names_of(Constraint) { return {"full", "nonneg", "none"}; }
}  // namespace sounder::kernel
