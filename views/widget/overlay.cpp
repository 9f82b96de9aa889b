#include "views/widget/overlay.h"

#include <fontconfig/fontconfig.h>
#include <imgui.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace sounder {
namespace {

constexpr float kFontSize = 14;

/// The file of the system's sans-serif font, or "" if it isn't one that ImGui reads.
std::string find_font() {
  FcPattern* wanted =
      FcNameParse(reinterpret_cast<const FcChar8*>("sans-serif:fontformat=TrueType"));
  FcConfigSubstitute(nullptr, wanted, FcMatchPattern);
  FcDefaultSubstitute(wanted);
  FcResult result = FcResultNoMatch;
  FcPattern* match = FcFontMatch(nullptr, wanted, &result);
  FcChar8* file = nullptr;
  std::string path;
  if (match != nullptr && FcPatternGetString(match, FC_FILE, 0, &file) == FcResultMatch) {
    path = reinterpret_cast<const char*>(file);
  }
  if (match != nullptr) FcPatternDestroy(match);
  FcPatternDestroy(wanted);
  return path.ends_with(".ttf") ? path : "";
}

}  // namespace

Overlay::Overlay(double ratio) : context_(ImGui::CreateContext()), ratio_(ratio) {
  ImGui::SetCurrentContext(context_);
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  // Latin, Greek, superscripts and the minus sign, which units are written with.
  static constexpr std::array<ImWchar, 9> kGlyphs{0x20,   0x17f,  0x391,  0x3c9, 0x2070,
                                                  0x2089, 0x2212, 0x2212, 0};
  static const std::string font = find_font();
  ImFontConfig config;
  config.SizePixels = std::round(kFontSize * static_cast<float>(ratio));
  config.OversampleH = 1;
  config.PixelSnapH = true;
  if (font.empty()) {
    io.Fonts->AddFontDefault(&config);
  } else {
    io.Fonts->AddFontFromFileTTF(font.c_str(), config.SizePixels, &config, kGlyphs.data());
  }
  ImGui::GetStyle().AntiAliasedLinesUseTex = false;
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Overlay::~Overlay() {
  ImGui::SetCurrentContext(context_);
  ImGui_ImplOpenGL3_Shutdown();
  ImGui::DestroyContext(context_);
}

// ImGui works in pixels here, so that its lettering and feathered edges stay sharp.
void Overlay::begin(const FigureSize& size) {
  ImGui::SetCurrentContext(context_);
  ImGui::GetIO().DisplaySize =
      ImVec2(std::round(size.width * ratio_), std::round(size.height * ratio_));
  ImGui_ImplOpenGL3_NewFrame();
  ImGui::NewFrame();
}

void Overlay::stroke(const Polyline& line, const QColor& color, double width) const {
  const auto pixels = static_cast<float>(width * ratio_);
  // A line thinner than a pixel is drawn fainter instead.
  const ImU32 ink = IM_COL32(color.red(), color.green(), color.blue(),
                             static_cast<int>(color.alpha() * std::min(1.0F, pixels)));
  std::vector<ImVec2> points;
  for (const Point& point : line) points.emplace_back(point.x * ratio_, point.y * ratio_);
  ImDrawList* list = ImGui::GetBackgroundDrawList();
  if (points.size() == 1) list->AddCircleFilled(points[0], 1.5F * pixels, ink);
  // In pieces: ImGui thins a line at a sharp corner, and numbers a call's vertices in 16 bits.
  constexpr std::size_t kLongestPiece = 4096;
  const auto turns_back = [&](std::size_t i) {
    const ImVec2 a = points[i - 1];
    const ImVec2 b = points[i];
    const ImVec2 c = points[i + 1];
    return (b.x - a.x) * (c.x - b.x) + (b.y - a.y) * (c.y - b.y) < 0;
  };
  for (std::size_t first = 0, i = 1; i < points.size(); ++i) {
    if (i + 1 < points.size() && i - first < kLongestPiece && !turns_back(i)) continue;
    list->AddPolyline(&points[first], static_cast<int>(i - first + 1), ink, ImDrawFlags_None,
                      pixels);
    first = i;
  }
}

void Overlay::fill_convex(const Polyline& corners, const QColor& color) const {
  std::vector<ImVec2> points;
  for (const Point& point : corners) points.emplace_back(point.x * ratio_, point.y * ratio_);
  // ImGui feathers the outside only of what runs clockwise.
  const auto [a, b, c] = std::tie(corners.at(0), corners.at(1), corners.at(2));
  if ((b.x - a.x) * (c.y - a.y) < (b.y - a.y) * (c.x - a.x)) std::ranges::reverse(points);
  ImGui::GetBackgroundDrawList()->AddConvexPolyFilled(
      points.data(), static_cast<int>(points.size()),
      IM_COL32(color.red(), color.green(), color.blue(), color.alpha()));
}

void Overlay::note(const std::vector<std::string>& lines, Point anchor, double gap) const {
  if (lines.empty()) return;
  std::string text;
  for (const std::string& line : lines) text += (text.empty() ? "" : "\n") + line;
  const ImVec2 padding(std::round(7 * ratio_), std::round(5 * ratio_));
  const ImVec2 words = ImGui::CalcTextSize(text.c_str());
  const ImVec2 size(words.x + 2 * padding.x, words.y + 2 * padding.y);
  const ImVec2 room = ImGui::GetIO().DisplaySize;
  const auto side = [&](double at, float length, float limit) {
    const double after = (at + gap) * ratio_;
    return static_cast<float>(
        after + length <= limit ? after : std::max(0.0, (at - gap) * ratio_ - length));
  };
  const ImVec2 corner(std::round(side(anchor.x, size.x, room.x)),
                      std::round(side(anchor.y, size.y, room.y)));
  ImDrawList* list = ImGui::GetBackgroundDrawList();
  list->AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, IM_COL32(20, 23, 28, 217),
                      static_cast<float>(4 * ratio_));
  list->AddText({corner.x + padding.x, corner.y + padding.y}, IM_COL32_WHITE, text.c_str());
}

bool Overlay::has_drawing() const { return !ImGui::GetBackgroundDrawList()->VtxBuffer.empty(); }

void Overlay::draw() {
  if (!has_drawing()) return ImGui::EndFrame();
  const float height = ImGui::GetIO().DisplaySize.y;
  for (ImDrawVert& vertex : ImGui::GetBackgroundDrawList()->VtxBuffer)
    vertex.pos.y = height - vertex.pos.y;
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace sounder
