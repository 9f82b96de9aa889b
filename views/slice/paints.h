#pragma once

#include "views/slice/plane.h"

namespace sounder {

// Of a composite of hue, saturation and value: the hue of the least value in degrees, and the least
// saturation and value.
constexpr double kBlueHue = 240;
constexpr double kLeastShade = 0.4;

/// What a slice shows, from its state or from a program.
struct Subject {
  /// Resolved. The first gives the plane. One without a name holds a program's packed colours; it
  /// is followed by the one field that they depend on, if there is one.
  std::vector<Expr> fields;
  std::vector<std::string> names;
  std::string title;
  /// For a section along a track: the first field on its own cells.
  Expr whole;

  bool is_programmed() const { return names[0].empty(); }
};

Task<Subject> subject_of(const Scene& scene, SliceState state);

/// How it is painted.
struct Paints {
  struct Paint {
    Expr values;
    kernel::Look look;
  };

  std::vector<Paint> all;
  std::optional<ColorBar> bar;

  const ColorMap* ramp_for(const Paint& paint) const {
    return bar && paint.look.style == kernel::Style::ramp ? bar->map : nullptr;
  }
};

Task<Paints> paints_of(const Scene& scene, Subject subject, Cells cells, SliceState state);

}  // namespace sounder
