#include "views/plate/print.h"

#include <fmt/core.h>

#include <QBuffer>
#include <QFontInfo>
#include <QImageWriter>
#include <QPageSize>
#include <QPdfWriter>
#include <QSvgGenerator>

#include <cmath>
#include <filesystem>

#include "core/analysis/write_field.h"
#include "core/base/error.h"
#include "core/base/path.h"
#include "core/base/staged_file.h"
#include "core/base/text.h"
#include "core/io/encoding.h"
#include "core/io/writers/csv_text.h"
#include "views/draw/draw_figure.h"
#include "views/draw/draw_scales.h"
#include "views/draw/file_canvas.h"
#include "views/draw/lettering.h"

namespace sounder {
namespace {

/// The installed family that comes nearest to the page's.
QString family_of(const Page& page) {
  return QFontInfo(QFont(QString::fromStdString(page.font.empty() ? kUsualFont : page.font)))
      .family();
}

/// `scale` is the device's pixels for each point.
void draw(const Plate& plate, const PrintOptions& printing, QPaintDevice& device, double scale) {
  const Theme theme = Theme::light();
  FileCanvas canvas(device, scale, printing.surface);
  QPainter& painter = canvas.painter();
  // The desktop's font settings are overridden, so that every machine gives the same picture.
  QFont font(family_of(plate.page));
  font.setHintingPreference(QFont::PreferNoHinting);
  font.setStyleStrategy(QFont::NoSubpixelAntialias);
  painter.setFont(font);
  if (!plate.page.clear)
    painter.fillRect(QRectF(0, 0, plate.size.width, plate.size.height), theme.paper);
  for (const Plate::Panel& panel : plate.panels) {
    painter.save();
    painter.translate(panel.origin.x, panel.origin.y);
    draw_figure(canvas, panel.figure, panel.placement, panel.size, theme, plate.selections,
                {.paper = false, .counts = plate.page.counts});
    painter.restore();
  }
  if (plate.bar) draw_scales(painter, plate.bar->figure, plate.bar->placement, plate.size, theme);
  if (plate.page.title.empty()) return;
  set_font(painter, 15, true);
  draw_label(painter, {4, 4, plate.size.width - 8, Plate::kTitleHeight - 4}, Qt::AlignHCenter,
             plate.page.title, theme.ink);
}

QSizeF millimetres_of(const Plate& plate) {
  return QSizeF(plate.size.width, plate.size.height) * plate.size.ratio / plate.page.dpi *
         kMmPerInch;
}

void write_svg(const Plate& plate, const PrintOptions& printing, QIODevice& out) {
  const PixelSize pixels = pixels_of(plate.size);
  QSvgGenerator svg;
  svg.setOutputDevice(&out);
  svg.setTitle("Figure");
  svg.setDescription("Drawn by Sounder");
  // Qt wants whole numbers, so millimetres go as hundredths.
  svg.setSize(printing.svg_in_pixels ? QSize(pixels.width, pixels.height)
                                     : (100 * millimetres_of(plate)).toSize());
  svg.setResolution(printing.svg_in_pixels ? 96 : 2540);
  svg.setViewBox(QRectF(0, 0, plate.size.width, plate.size.height));
  draw(plate, printing, svg, 1);
}

void write_pdf(const Plate& plate, const PrintOptions& printing, QIODevice& out) {
  constexpr int kResolution = 96;
  QPdfWriter pdf(&out);
  pdf.setCreator("Sounder");
  pdf.setTitle(printable(plate.page.title));
  pdf.setResolution(kResolution);
  pdf.setPageSize(
      QPageSize(millimetres_of(plate), QPageSize::Millimeter, "", QPageSize::ExactMatch));
  pdf.setPageMargins({});
  draw(plate, printing, pdf, plate.size.ratio * kResolution / plate.page.dpi);
}

void write_raster(const Plate& plate, const PrintOptions& printing, QIODevice& out,
                  const std::string& name) {
  const bool tiff = extension_of(name) != ".png";
  QImageWriter writer(&out, tiff ? "tiff" : "png");
  if (!writer.canWrite()) {
    throw DataError(
        name + ": TIFF needs Qt's plug-in for it, which Debian has in qt6-image-formats-plugins");
  }
  constexpr int kLzw = 1;
  if (tiff) writer.setCompression(kLzw);
  if (!writer.write(draw_plate(plate, printing)))
    throw DataError(
        fmt::format("{}: can't be written: {}", name, writer.errorString().toStdString()));
}

}  // namespace

void check_figure_path(const std::string& path) {
  if (path.find('.') == std::string::npos ||
      !io::is_one_of(extension_of(path), ".png .tif .tiff .svg .pdf"))
    throw UsageError(path + ": a figure's name must end in .png, .svg or .pdf, or in .tif");
}

QImage draw_plate(const Plate& plate, const PrintOptions& printing) {
  QImage image = blank_image(pixels_of(plate.size), QImage::Format_ARGB32_Premultiplied);
  image.fill(plate.page.clear ? Qt::transparent : Qt::white);
  draw(plate, printing, image, plate.size.ratio);
  const auto dots_per_metre = static_cast<int>(std::lround(1000 * plate.page.dpi / kMmPerInch));
  image.setDotsPerMeterX(dots_per_metre);
  image.setDotsPerMeterY(dots_per_metre);
  image.convertTo(plate.page.clear ? QImage::Format_ARGB32 : QImage::Format_RGB32);
  return image;
}

std::string print_plate(const Plate& plate, const PrintOptions& printing, const std::string& name) {
  // The file is built in memory, since Qt's writers don't all notice a full disk.
  QBuffer bytes;
  bytes.open(QIODevice::ReadWrite);
  const std::string format = extension_of(name);
  if (format == ".svg") {
    write_svg(plate, printing, bytes);
    return restore_svg_text(bytes.data()).toStdString();
  }
  if (format == ".pdf") {
    write_pdf(plate, printing, bytes);
  } else {
    write_raster(plate, printing, bytes, name);
  }
  return bytes.data().toStdString();
}

Task<std::vector<std::string>> export_page(Session& session, Document document, std::string path,
                                           PrintOptions printing) {
  if (!is_csv_path(path)) check_figure_path(path);
  check_not_input(path, document);
  const Plate plate = co_await make_plate(session, document);
  if (!is_csv_path(path)) {
    replace_file(path, print_plate(plate, printing, path));
  } else if (plate.panels.size() > 1) {
    throw UsageError(path + ": a table holds the numbers of one view; choose it with --panels");
  } else if (const auto& csv = plate.panels.front().figure.csv) {
    write_csv(path, csv());
  } else {
    throw UsageError(
        path + ": this view has no table of numbers; eval and select write the values of cells");
  }
  std::vector<std::string> notices = remarks_on(plate);
  if (const std::string notice = font_notice(plate.page); !notice.empty())
    notices.push_back(notice);
  co_return notices;
}

std::string font_notice(const Page& page) {
  const std::string family = family_of(page).toStdString();
  if (page.font.empty() || to_lower(family) == to_lower(page.font)) return "";
  return fmt::format("the font {} isn't installed, so {} stands in for it", page.font, family);
}

}  // namespace sounder
