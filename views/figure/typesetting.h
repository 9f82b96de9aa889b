#pragma once

#include <string>
#include <vector>

namespace sounder {

/// A stretch of a label. `rise` is 1 for what was written ^{so}, -1 for _{so}, and else 0.
struct TextRun {
  std::string text;
  int rise = 0;
};

constexpr double kScriptScale = 0.72;

std::vector<TextRun> runs_of(std::string_view label);

/// The label, with the units in its last brackets typeset by `typeset_units`.
std::string with_set_units(const std::string& label);

/// About how wide a line is in the usual font, which is wider than most.
double estimated_width(std::string_view text, double size, bool bold = false);
/// The text, broken at spaces into lines whose estimated width is at most `width`.
std::vector<std::string> wrapped_text(std::string_view text, double width, double size,
                                      bool bold = false);

}  // namespace sounder
