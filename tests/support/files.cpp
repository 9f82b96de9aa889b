#include "tests/support/files.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "core/base/installation.h"

namespace sounder::test {

TempDir::TempDir() : path_(std::filesystem::temp_directory_path() / "sounder-test-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("can't create " + path_);
}

TempDir::~TempDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void write_file(const std::string& path, std::string_view bytes) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << bytes << std::flush)) throw std::runtime_error("can't write " + path);
}

std::string read_file(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

std::string sample_path(std::string_view name) {
  return std::filesystem::path(sample_folder()) / name;
}

std::string real_data_path(std::string_view name) {
  const char* chosen = std::getenv("SOUNDER_TEST_DATA");
  const std::string path =
      std::filesystem::path(chosen != nullptr ? chosen : SOUNDER_SOURCE_DIR "/../shared/data") /
      name;
  return std::filesystem::exists(path) ? path : "";
}

}  // namespace sounder::test
