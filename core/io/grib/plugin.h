#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

// What the program asks of ecCodes. The module in plugins/grib answers. Its functions throw
// DataError with the cause alone, and callers add the file's name.

namespace sounder::grib {

/// One field, by ecCodes's keys. One thread at a time.
class Message {
 public:
  virtual ~Message() = default;
  /// None where the key is absent or missing.
  virtual std::optional<double> number(const char* key) const = 0;
  /// "" where it is absent.
  virtual std::string text(const char* key) const = 0;
  /// A list of up to `most` numbers, such as "pl".
  virtual std::vector<double> numbers(const char* key, std::size_t most) const = 0;
  /// Decodes just as many values as `out` holds, with NaN for missing ones.
  virtual void values(std::span<double> out) = 0;
};

/// Any thread.
class Plugin {
 public:
  /// `bytes` are a message of one field; or, unless `is_whole`, its sections before the values.
  virtual std::unique_ptr<Message> open(std::vector<unsigned char> bytes, bool is_whole) const = 0;
  /// The 2n latitudes of a Gaussian grid, from the north.
  virtual std::vector<double> gaussian_latitudes(long n) const = 0;

 protected:
  ~Plugin() = default;
};

/// The module's one exported function. Its number rises with any change to this header.
constexpr const char* kEntryPoint = "sounder_grib_plugin_1";
using EntryPoint = const Plugin* (*)();

}  // namespace sounder::grib
