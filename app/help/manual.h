#pragma once

#include <QString>

#include <array>

class QWidget;

namespace sounder {

struct Tutorial {
  const char* title;
  const char* page;
};

inline constexpr std::array kTutorials{
    Tutorial{"Water masses in an ocean model", "tutorial-ocean.md"},
    Tutorial{"Minerals in a cube", "tutorial-minerals.md"},
    Tutorial{"Vegetation change", "tutorial-vegetation.md"}};

/// Holds README.md and docs/: installed, or linked into the build.
QString manual_folder();

/// Opens the one reader of the manual, at a file of docs/, perhaps with a #heading, or else where
/// it was.
void show_manual(QWidget* parent, const QString& page = {});

}  // namespace sounder
