#include "views/figure/heading.h"

#include "core/base/text.h"
#include "views/figure/typesetting.h"

namespace sounder {
namespace {

std::string counted(const Tally& tally) {
  const std::string here = format_count(tally.here.value_or(0)) + " here";
  if (!tally.count) return tally.name + ": " + (tally.here ? here : "on another grid");
  if (tally.is_in_view) return tally.name + ": " + format_count(*tally.count) + " in view";
  return tally.name + ": " + format_count(*tally.count) + (tally.here ? " (" + here + ")" : "");
}

}  // namespace

std::vector<HeadingPart> heading_parts(const Figure& figure, bool counts) {
  std::vector<HeadingPart> parts;
  for (const Tally& tally : figure.tallies)
    parts.insert(parts.begin(), {counts ? counted(tally) : tally.name, tally.color});
  if (counts) parts.insert(parts.begin(), {figure.summary});
  return parts;
}

WrappedHeading::WrappedHeading(const Figure& figure, const FigureSize& size, bool counts) {
  const double width = size.width - figure.margins.left - (figure.color_bar ? 24 : 8);
  title = wrapped_text(figure.title, width, kTitleSize, true);
  double used = INFINITY;
  for (const auto& [text, color] : heading_parts(figure, counts)) {
    const double key = color != 0 ? kTallyKey : 0;
    const std::vector<std::string> lines = wrapped_text(text, width - key, 11);
    for (const std::string& line : lines) {
      const double own = key + estimated_width(line, 11);
      const bool goes_on = &line != &lines.front();
      if (goes_on || used + own > width) {
        rows.emplace_back();
        used = 0;
      }
      rows.back().push_back({line, goes_on ? 0 : color});
      used += own + kTallyGap;
    }
  }
}

double WrappedHeading::extra_height() const {
  return kTitleRow * static_cast<double>(title.size() - 1) +
         kHeadingRow * static_cast<double>(std::max<std::size_t>(rows.size(), 1) - 1);
}

double WrappedHeading::width() const {
  double widest = 0;
  for (const std::string& line : title)
    widest = std::max(widest, estimated_width(line, kTitleSize, true));
  for (const std::vector<HeadingPart>& row : rows) {
    double own = 0;
    for (const auto& [text, color] : row) own += kTallyKey + estimated_width(text, 11) + kTallyGap;
    widest = std::max(widest, own);
  }
  return widest;
}

}  // namespace sounder
