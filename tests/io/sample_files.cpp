#include "tests/io/sample_files.h"

#include <fmt/core.h>

#include <cstdlib>

#include "core/base/error.h"

namespace sounder::test {

testing::Matcher<const std::vector<double>&> are(const std::vector<double>& expected,
                                                 double tolerance) {
  return testing::Pointwise(testing::NanSensitiveDoubleNear(tolerance), expected);
}

testing::Matcher<const std::vector<std::string>&> tells(const std::string& words) {
  return testing::Contains(testing::HasSubstr(words));
}

std::vector<double> values(const FieldPtr& field) {
  if (!field) throw std::runtime_error("the field is absent");
  return read_values(*field, field->grid().whole());
}

std::vector<double> values(const DatasetPtr& dataset, std::string_view name) {
  return values(dataset->find(name));
}

std::string axes_of(const DatasetPtr& dataset, std::string_view name) {
  const FieldPtr field = dataset->find(name);
  if (!field) return "absent";
  std::string text;
  for (const AxisPtr& axis : field->grid().axes) {
    text += fmt::format("{}{}:{}", text.empty() ? "" : " ", axis->name, role_name(axis->role));
  }
  return text;
}

DatasetPtr open(const std::string& path) { return open_all({path}); }

DatasetPtr open_all(const std::vector<std::string>& paths) {
  DatasetPtr dataset = open_dataset({paths});
  // What the rest of the program relies on holds for every data set that any test opens.
  for (const auto* fields : {&dataset->variables, &dataset->auxiliary}) {
    for (const FieldPtr& field : *fields) {
      EXPECT_EQ(dataset->find(field->name()), field);
      for (const AxisPtr& axis : field->grid().axes)
        EXPECT_EQ(dataset->find_axis(axis->name), axis);
      const Geometry& g = field->info().geometry;
      for (const FieldPtr& part : {g.longitude, g.latitude, g.depth, g.area, g.volume}) {
        if (part) {
          EXPECT_THAT(part->grid().axes, testing::IsSubsetOf(field->grid().axes));
        }
      }
    }
  }
  for (const AxisPtr& axis : dataset->axes) {
    const auto size = static_cast<std::size_t>(axis->size);
    EXPECT_TRUE(axis->values.empty() || axis->values.size() == size);
    EXPECT_TRUE(axis->labels.empty() || axis->labels.size() == size);
    EXPECT_TRUE(axis->bounds.empty() || axis->bounds.size() == size + 1);
  }
  return dataset;
}

std::string refusal(const std::vector<std::string>& paths) {
  try {
    open_dataset({paths});
  } catch (const DataError& error) {
    return error.what();
  }
  return "";
}

std::string FileTest::netcdf(const std::string& cdl, const std::string& name,
                             const std::string& kind) const {
  const std::string source = file("source.cdl", "netcdf sample {\n" + cdl + "\n}\n");
  const std::string command =
      fmt::format("'{}' -k {} -o '{}' '{}'", SOUNDER_NCGEN, kind, dir / name, source);
  if (std::system(command.c_str()) != 0) throw std::runtime_error("ncgen failed");
  return dir / name;
}

std::string FileTest::envi(Index bands, Index lines, Index samples, const std::string& data,
                           const std::vector<std::string>& more, const std::string& name) const {
  std::string header =
      fmt::format("ENVI\nsamples = {}\nlines = {}\nbands = {}\n", samples, lines, bands);
  for (const std::string usual :
       {"data type = 1", "interleave = bsq", "byte order = 0", "header offset = 0"}) {
    const auto replaces = [&](const std::string& line) {
      return line.starts_with(usual.substr(0, usual.find('=')));
    };
    if (std::none_of(more.begin(), more.end(), replaces)) header += usual + "\n";
  }
  for (const std::string& line : more) header += line + "\n";
  file(name + ".img", data);
  return file(name + ".hdr", header);
}

std::string FileTest::file(const std::string& name, std::string_view bytes) const {
  write_file(dir / name, bytes);
  return dir / name;
}

}  // namespace sounder::test
