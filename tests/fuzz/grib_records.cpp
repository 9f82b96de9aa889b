#include <cstring>

#include "core/io/grib/records.h"
#include "tests/fuzz/fuzz.h"

/// It reads only within the file, and a field's message holds just that field.
void sounder::fuzz::try_input(std::string_view bytes) {
  const auto reading = [](std::string_view file) -> grib::ReadBytes {
    return [file](Range part, unsigned char* out) {
      require(part.begin >= 0 && part.count >= 0 && part.end() <= std::ssize(file));
      if (part.count > 0) std::memcpy(out, file.data() + part.begin, part.count);
    };
  };
  std::vector<grib::Record> records;
  try {
    records = grib::find_records(std::ssize(bytes), reading(bytes));
  } catch (const DataError&) {
    return;
  }
  for (const grib::Record& record : records) {
    const std::vector<unsigned char> own = grib::message_of(record, true, reading(bytes));
    require(grib::message_of(record, false, reading(bytes)).size() <= own.size());
    const std::string_view alone(reinterpret_cast<const char*>(own.data()), own.size());
    require(grib::find_records(std::ssize(alone), reading(alone)).size() == 1);
  }
}
