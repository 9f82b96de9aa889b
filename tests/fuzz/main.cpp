#include "core/base/embedded.h"
#include "tests/fuzz/fuzz.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    sounder::fuzz::try_input({reinterpret_cast<const char*>(data), size});
  } catch (const sounder::DataError& error) {
    sounder::fuzz::require(std::string_view(error.what()).starts_with("input: "));
  }
  return 0;
}

namespace sounder {

/// The build embeds these, and no parser needs them.
const std::vector<EmbeddedFile>& color_tables() {
  static const std::vector<EmbeddedFile> none;
  return none;
}

}  // namespace sounder
