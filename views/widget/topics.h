#pragma once

#include <QFlags>

#include "core/state/document.h"

namespace sounder {

/// What an observer can depend on. All but the first change many times a second.
enum class Topic {
  /// The preferences, the history, and all of the document that no other topic has.
  settings = 1,
  /// The sliders and the clicked cell.
  indices = 2,
  /// The outline of a brush while it is dragged. The drag's start and end are settings.
  brushes = 4,
  /// Pan, zoom and orbit.
  cameras = 8,
  /// The cell under the pointer.
  pointer = 16,
  /// A view has a new figure, unless a brush is being dragged.
  figures = 32,
};
using Topics = QFlags<Topic>;
Q_DECLARE_OPERATORS_FOR_FLAGS(Topics)

/// What numbers about the data depend on.
constexpr Topics kNumberTopics = Topic::settings | Topic::indices | Topic::brushes;

/// The topics in which two documents differ.
Topics changed_topics(const Document& before, const Document& now);

}  // namespace sounder
