#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/base/error.h"
#include "core/base/path.h"
#include "core/io/write_mesh.h"
#include "core/io/writers/output_file.h"

namespace sounder {
namespace {

constexpr bool kLittle = std::endian::native == std::endian::little;
/// Bytes in one write; a whole number of base64's groups.
constexpr std::size_t kPiece = 3 << 20;

template <class T>
std::string_view bytes_of(const T* items, std::size_t count = 1) {
  return {reinterpret_cast<const char*>(items), count * sizeof(T)};
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
    unsigned group = 0;
    for (std::size_t b = 0; b < count; ++b) {
      group |= static_cast<unsigned char>(bytes[at + b]) << (16 - 8 * b);
    }
    for (std::size_t d = 0; d <= count; ++d)
      text[at / 3 * 4 + d] = kDigits[group >> (18 - 6 * d) & 63];
  }
  return text;
}

std::string xml_attribute(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const bool special = c == '&' || c == '<' || c == '>' || c == '"';
    escaped += special ? fmt::format("&#{};", int{c}) : std::string(1, c >= 0 && c < ' ' ? ' ' : c);
  }
  return escaped;
}

template <class T>
void put_array(io::OutputFile& file, const char* type, std::string_view name, int components,
               const std::vector<T>& items) {
  file.append(
      fmt::format(R"(<DataArray type="{}" Name="{}" NumberOfComponents="{}" format="binary">)",
                  type, xml_attribute(name), components));
  std::string_view bytes = bytes_of(items.data(), items.size());
  const std::uint64_t size = bytes.size();
  std::string piece(bytes_of(&size));
  do {
    const std::size_t taken = std::min(bytes.size(), kPiece - piece.size());
    file.append(base64(piece.append(bytes.substr(0, taken))));
    bytes.remove_prefix(taken);
    piece.clear();
  } while (!bytes.empty());
  file.append("</DataArray>\n");
}

void write_vtp(const MeshFile& mesh, io::OutputFile& file) {
  const std::string scalars =
      mesh.fields.empty() ? ""
                          : fmt::format(R"( Scalars="{}")", xml_attribute(mesh.fields[0].name));
  file.append(fmt::format(
      "<?xml version=\"1.0\"?>\n"
      "<VTKFile type=\"PolyData\" version=\"1.0\" byte_order=\"{}Endian\" header_type=\"UInt64\">\n"
      "<PolyData>\n<Piece NumberOfPoints=\"{}\" NumberOfPolys=\"{}\">\n"
      "<PointData Normals=\"Normals\"{}>\n",
      kLittle ? "Little" : "Big", mesh.positions.size(), mesh.triangles.size(), scalars));
  for (const MeshFile::Values& field : mesh.fields)
    put_array(file, "Float64", field.name, 1, field.values);
  put_array(file, "Float32", "Normals", 3, mesh.normals);
  file.append("</PointData>\n<Points>\n");
  put_array(file, "Float64", "Points", 3, mesh.positions);
  file.append("</Points>\n<Polys>\n");
  put_array(file, "Int32", "connectivity", 1, mesh.triangles);
  std::vector<std::int32_t> ends(mesh.triangles.size());
  std::generate(ends.begin(), ends.end(), [end = 0]() mutable { return end += 3; });
  put_array(file, "Int32", "offsets", 1, ends);
  file.append("</Polys>\n</Piece>\n</PolyData>\n</VTKFile>\n");
}

/// One word, and none that readers take for a position, a normal or an earlier property.
std::string ply_name(std::string name, std::vector<std::string>& taken) {
  std::replace_if(
      name.begin(), name.end(), [](char c) { return c <= ' ' || c > '~'; }, '_');
  while (std::find(taken.begin(), taken.end(), name) != taken.end()) name += '_';
  return taken.emplace_back(std::move(name));
}

void write_ply(const MeshFile& mesh, io::OutputFile& file) {
  std::string piece = fmt::format("ply\nformat binary_{}_endian 1.0\nelement vertex {}\n",
                                  kLittle ? "little" : "big", mesh.positions.size());
  std::vector<std::string> names{"x", "y", "z", "nx", "ny", "nz"};
  for (const std::string& name : names) {
    piece += fmt::format("property {} {}\n", name.size() == 1 ? "double" : "float", name);
  }
  for (const MeshFile::Values& field : mesh.fields) {
    piece += fmt::format("property double {}\n", ply_name(field.name, names));
  }
  piece += fmt::format("element face {}\nproperty list uchar int vertex_indices\nend_header\n",
                       mesh.triangles.size());
  const auto put = [&](const auto& item) {
    if (piece.append(bytes_of(&item)).size() < kPiece) return;
    file.append(piece);
    piece.clear();
  };
  for (std::size_t v = 0; v < mesh.positions.size(); ++v) {
    put(mesh.positions[v]);
    put(mesh.normals[v]);
    for (const MeshFile::Values& field : mesh.fields) put(field.values[v]);
  }
  for (const auto& triangle : mesh.triangles) {
    put(std::uint8_t{3});
    put(triangle);
  }
  file.append(piece);
}

}  // namespace

void check_mesh_path(const std::string& path) {
  if (extension_of(path) != ".vtp" && extension_of(path) != ".ply") {
    throw UsageError(fmt::format("{}: a mesh's name must end in .vtp or .ply", path));
  }
}

void write_mesh(const MeshFile& mesh, const std::string& path) {
  check_mesh_path(path);
  io::OutputFile file(path);
  extension_of(path) == ".vtp" ? write_vtp(mesh, file) : write_ply(mesh, file);
  file.commit();
}

}  // namespace sounder
