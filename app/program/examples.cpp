#include "app/program/examples.h"

#include "core/base/embedded.h"
#include "core/base/installation.h"

namespace sounder {

const std::vector<EmbeddedFile>& example_files();

std::vector<Example> examples() {
  const std::string folder = sample_folder();
  std::vector<Example> all;
  for (const EmbeddedFile& file : example_files()) {
    const std::string source = file.text;
    const std::size_t close = source.find(")\n");
    const std::size_t open = source.rfind(" (", close);
    all.push_back({source.substr(3, open - 3),
                   folder + "/" + source.substr(open + 2, close - open - 2), source});
  }
  return all;
}

}  // namespace sounder
