#include "tests/fuzz/fuzz.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    sounder::fuzz::try_input({reinterpret_cast<const char*>(data), size});
  } catch (const sounder::DataError& error) {
    sounder::fuzz::require(std::string_view(error.what()).starts_with("input: "));
  }
  return 0;
}
