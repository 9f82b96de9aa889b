#pragma once

#include <string>
#include <string_view>

namespace sounder::test {

/// A fresh folder that goes with everything in it when the test ends.
class TempDir {
 public:
  TempDir();
  ~TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;

  const std::string& path() const { return path_; }
  std::string operator/(std::string_view name) const { return path_ + "/" + std::string(name); }

 private:
  std::string path_;
};

void write_file(const std::string& path, std::string_view bytes);
std::string read_file(const std::string& path);

/// A file of the samples that come with the program.
std::string sample_path(std::string_view name);
/// A file of the optional collection of real data (SOUNDER_TEST_DATA), or "" if it is absent.
std::string real_data_path(std::string_view name);

}  // namespace sounder::test
