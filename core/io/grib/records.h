#pragma once

#include <functional>

#include "core/data/types.h"

namespace sounder::grib {

/// Where one field lies in a file. A message of edition 2 may hold several, which share sections.
struct Record {
  /// The number of the field's message in the file, from 1.
  Index number = 0;
  int edition = 0;
  /// The bytes that make a message of this field alone, but for its end. The first `headers` of
  /// them come before its values.
  std::vector<Range> sections;
  std::size_t headers = 0;
  /// The section that defines its grid; empty if it has none.
  Range grid;
  /// How many bits each value is packed in.
  int bits = 0;
};

/// Reads bytes that lie within the file.
using ReadBytes = std::function<void(Range bytes, unsigned char* out)>;

/// Whether a message starts within these bytes. Bulletins have a heading before each.
bool starts_message(std::string_view head);

/// It reads only the starts of the sections. Throws DataError with the cause alone.
std::vector<Record> find_records(Index file_size, const ReadBytes& read);

/// A message of that field alone; or, unless `is_whole`, its sections before the values.
std::vector<unsigned char> message_of(const Record& record, bool is_whole, const ReadBytes& read);

}  // namespace sounder::grib
