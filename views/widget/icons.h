#pragma once

#include <QIcon>

namespace sounder {

/// resources/icons/NAME.svg, drawn in the palette's text colour at whatever size is asked for.
QIcon icon(const std::string& name);

/// Users' text for a tooltip, which would otherwise take it for HTML.
inline QString plain_tooltip(const QString& text) {
  return "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

}  // namespace sounder
