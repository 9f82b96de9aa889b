#pragma once

#include "core/base/error.h"
#include "core/lang/expr.h"

namespace sounder {

/// Work that needs rows and columns was asked of a mesh. It offers a grid.
class NeedsGrid : public UsageError {
 public:
  /// `text` is the expression of `values`. It reads the mesh, to suit the grid to it.
  NeedsGrid(const Expr& values, const std::string& text);

  /// Any expression, on that grid.
  std::string regridded(const std::string& text) const;

 private:
  NeedsGrid(const std::string& text, std::string grid);

  std::string grid_;
};

}  // namespace sounder
