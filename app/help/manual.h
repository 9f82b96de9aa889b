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

/// The folder that holds README.md and docs/: installed, or linked into the build.
QString manual_folder();

/// Opens the single window of the manual at `page`, a file of docs/ that may end in a #heading.
/// Without a page it stays where it was.
void show_manual(QWidget* parent, const QString& page = {});

}  // namespace sounder
