#include <eccodes.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>

#include "core/base/error.h"
#include "core/io/grib/plugin.h"

namespace sounder::grib {
namespace {

/// ecCodes reads its tables on first use, and only some of its builds guard that. Decoding values
/// needs no tables.
std::mutex tables_mutex;

void check(int status) {
  if (status != CODES_SUCCESS) throw DataError(codes_get_error_message(status));
}

class CodesMessage final : public Message {
 public:
  CodesMessage(std::vector<unsigned char> bytes, bool is_whole) : bytes_(std::move(bytes)) {
    const std::size_t size = bytes_.size();
    // ecCodes's decoders read whole words, and so a little beyond the end.
    bytes_.resize(size + 64);
    const std::scoped_lock lock(tables_mutex);
    handle_.reset(is_whole ? codes_handle_new_from_message(nullptr, bytes_.data(), size)
                           : codes_handle_new_from_partial_message(nullptr, bytes_.data(), size));
    if (!handle_) throw DataError("ecCodes can't make sense of it");
  }

  std::optional<double> number(const char* key) const override {
    const std::scoped_lock lock(tables_mutex);
    double value = 0;
    int status = 0;
    const bool is_known = codes_get_double(handle_.get(), key, &value) == CODES_SUCCESS &&
                          codes_is_missing(handle_.get(), key, &status) == 0 &&
                          value != CODES_MISSING_DOUBLE && std::isfinite(value);
    return is_known ? std::optional(value) : std::nullopt;
  }

  std::string text(const char* key) const override {
    const std::scoped_lock lock(tables_mutex);
    std::array<char, 1024> letters{};
    std::size_t size = letters.size() - 1;
    return codes_get_string(handle_.get(), key, letters.data(), &size) == 0 ? letters.data() : "";
  }

  std::vector<double> numbers(const char* key, std::size_t most) const override {
    const std::scoped_lock lock(tables_mutex);
    std::size_t size = 0;
    check(codes_get_size(handle_.get(), key, &size));
    if (size > most) throw DataError(std::string("its list of ") + key + " is too long");
    std::vector<double> all(size);
    check(codes_get_double_array(handle_.get(), key, all.data(), &size));
    return all;
  }

  void values(std::span<double> out) override {
    constexpr double kMissing = 0x1.23456789p120;
    std::size_t size = 0;
    {
      const std::scoped_lock lock(tables_mutex);
      check(codes_set_double(handle_.get(), "missingValue", kMissing));
      check(codes_get_size(handle_.get(), "values", &size));
    }
    if (size != out.size()) {
      throw DataError("it has " + std::to_string(size) + " values, and its grid has " +
                      std::to_string(out.size()) + " points");
    }
    check(codes_get_double_array(handle_.get(), "values", out.data(), &size));
    std::ranges::replace(out, kMissing, NAN);
  }

 private:
  std::vector<unsigned char> bytes_;
  std::unique_ptr<codes_handle, int (*)(codes_handle*)> handle_{nullptr, codes_handle_delete};
};

class Module final : public Plugin {
 public:
  Module() {
    // By default ecCodes would print its errors, and end the program on a damaged message.
    codes_context_set_logging_proc(codes_context_get_default(),
                                   [](const codes_context*, int, const char*) {});
    codes_set_codes_assertion_failed_proc(
        [](const char*) { throw DataError("ecCodes finds it inconsistent"); });
  }

  std::unique_ptr<Message> open(std::vector<unsigned char> bytes, bool is_whole) const override {
    return std::make_unique<CodesMessage>(std::move(bytes), is_whole);
  }

  std::vector<double> gaussian_latitudes(long n) const override {
    std::vector<double> latitudes(2 * n);
    check(codes_get_gaussian_latitudes(n, latitudes.data()));
    return latitudes;
  }
};

}  // namespace
}  // namespace sounder::grib

extern "C" [[gnu::visibility("default")]] const sounder::grib::Plugin* sounder_grib_plugin_1() {
  static const sounder::grib::Module module;
  return &module;
}
