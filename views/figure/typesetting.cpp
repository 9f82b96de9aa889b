#include "views/figure/typesetting.h"

#include "core/base/text.h"
#include "core/io/unit_symbols.h"

namespace sounder {

std::vector<TextRun> runs_of(std::string_view label) {
  std::vector<TextRun> runs;
  std::size_t done = 0;
  for (std::size_t open = label.find('{', 1); open != std::string_view::npos;
       open = label.find('{', open + 1)) {
    const char sign = label[open - 1];
    const std::size_t close = label.find('}', open);
    if ((sign != '^' && sign != '_') || close == std::string_view::npos) continue;
    if (open - 1 > done) runs.push_back({std::string(label.substr(done, open - 1 - done))});
    runs.push_back({std::string(label.substr(open + 1, close - open - 1)), sign == '^' ? 1 : -1});
    done = close + 1;
    open = close;
  }
  if (done < label.size() || runs.empty()) runs.push_back({std::string(label.substr(done))});
  return runs;
}

std::string with_set_units(const std::string& label) {
  const std::size_t open = label.rfind(" (");
  if (open == std::string::npos || !label.ends_with(')')) return label;
  return label.substr(0, open + 2) +
         typeset_units(label.substr(open + 2, label.size() - open - 3)) + ")";
}

double estimated_width(std::string_view text, double size, bool bold) {
  const auto is_among = [](char c, std::string_view signs) { return signs.find(c) != signs.npos; };
  double ems = 0;
  for (const TextRun& run : runs_of(text)) {
    for (const char c : run.text) {
      const double own = (c & 0xc0) == 0x80           ? 0
                         : is_among(c, " iljI.,:;'|") ? 0.31
                         : is_among(c, "ftr()[]-/")   ? 0.39
                         : is_among(c, "mwMW%<>=+&")  ? 0.9
                         : c >= 'A' && c <= 'Z'       ? 0.69
                                                      : 0.63;
      ems += run.rise == 0 ? own : own * kScriptScale;
    }
  }
  return ems * size * (bold ? 1.12 : 1);
}

std::vector<std::string> wrapped_text(std::string_view text, double width, double size, bool bold) {
  std::vector<std::string> lines{""};
  while (!text.empty()) {
    std::size_t end = text.find(' ', 1);
    // A subscript stays in one piece.
    if (const std::size_t open = text.find('{'); open < end && text.find('}', open) != text.npos)
      end = text.find(' ', text.find('}', open));
    const std::string word(text.substr(0, end));
    text.remove_prefix(word.size());
    if (lines.back().empty() || estimated_width(lines.back() + word, size, bold) <= width) {
      lines.back() += word;
    } else {
      lines.emplace_back(trim(word));
    }
  }
  return lines;
}

}  // namespace sounder
