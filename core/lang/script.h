#pragma once

#include "core/data/dataset.h"
#include "core/lang/color.h"

namespace sounder {

/// What a program comes to on a data set. Nothing in it has been computed yet.
struct Script {
  struct Parameter {
    enum class Type { real, whole, truth };

    std::string name;
    Type type = Type::real;
    /// The value that the program gives the parameter, and its current value.
    double initial = 0;
    double value = 0;
    /// A slider's ends; equal if the program gives none.
    double low = 0;
    double high = 0;

    bool operator==(const Parameter&) const = default;
  };

  /// A value, and how the program wrote it.
  struct Quoted {
    std::string text;
    Expr value;
  };

  struct Render {
    enum class Kind { slice, isosurface, volume, scatter };

    Kind kind = Kind::slice;
    /// For a slice or a volume, a stand-in that has the shape; else the block's two arguments.
    std::vector<Quoted> arguments;
    /// None if the block never sets `image`. That of an isosurface is for `on_surface`.
    std::optional<Color> image;
  };

  std::vector<Parameter> parameters;
  std::vector<FieldPtr> fields;
  /// Conditions, by name.
  std::vector<Quoted> selections;
  std::vector<Render> renders;
};

/// Checks a program. `settings` replace the values of the parameters that they name. It reads no
/// data, and takes about a second at most. Throws UsageError: a SourceError if it has a place.
Script check_program(std::string_view source, const Dataset& data,
                     const std::map<std::string, double>& settings = {});

}  // namespace sounder
