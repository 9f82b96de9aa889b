#pragma once

#include "core/base/error.h"
#include "core/lang/expr.h"

namespace sounder {

/// The error for work that needs rows and columns, but was given a mesh. It suggests a grid to
/// regrid onto.
class NeedsGrid : public UsageError {
 public:
  /// `text` is the expression of `values`. It reads the mesh, to suit the grid to it.
  NeedsGrid(const Expr& values, const std::string& text);

  /// The text of an expression that regrids `text` onto the suggested grid.
  std::string regridded(const std::string& text) const;

 private:
  NeedsGrid(const std::string& text, std::string grid);

  std::string grid_;
};

}  // namespace sounder
