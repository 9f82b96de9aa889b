#pragma once

#include <QColor>

#include "core/kernel/shade.h"

namespace sounder {

/// The colours of everything in a figure that isn't data.
struct Theme {
  QColor paper;
  /// Behind a plot in which missing cells leave holes.
  QColor ground;
  QColor ink;
  QColor faint_ink;
  QColor coast;
  QColor guide;
  QColor data;
  QColor land;

  static Theme light() {
    return {Qt::white,         {226, 228, 231},    {28, 32, 38},   {98, 106, 117},
            {30, 30, 30, 215}, {90, 96, 106, 110}, {31, 104, 190}, {204, 199, 189}};
  }
  static Theme dark() {
    return {{27, 30, 35},         {52, 56, 63},        {226, 229, 234}, {152, 160, 171},
            {225, 225, 225, 200}, {200, 205, 214, 90}, {104, 174, 255}, {88, 86, 82}};
  }
};

inline QColor to_color(kernel::Rgba c) {
  return {static_cast<int>(c & 255), static_cast<int>(c >> 8 & 255),
          static_cast<int>(c >> 16 & 255), static_cast<int>(c >> 24)};
}

}  // namespace sounder
