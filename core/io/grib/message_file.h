#pragma once

#include "core/base/error.h"
#include "core/io/grib/plugin.h"
#include "core/io/grib/records.h"
#include "core/io/raw/input_file.h"

namespace sounder::grib {

/// The fields of a GRIB file. Any thread. Throws DataError.
class MessageFile {
 public:
  explicit MessageFile(const std::string& path);

  const std::string& path() const { return file_.path; }
  const std::vector<Record>& records() const { return records_; }
  const Plugin& plugin() const { return plugin_; }
  std::string bytes(Range range) const;

  /// Gives `use` a field's message, and adds the file and the message's number to its errors.
  template <class Use>
  auto with_message(const Record& record, bool is_whole, const Use& use) const {
    std::vector<unsigned char> bytes = read(record, is_whole);
    try {
      return use(*plugin_.open(std::move(bytes), is_whole));
    } catch (const DataError& error) {
      io::refuse(path(), "message " + std::to_string(record.number) + ": " + error.what());
    }
  }

 private:
  std::vector<unsigned char> read(const Record& record, bool is_whole) const;

  io::KnownFile file_;
  const Plugin& plugin_;
  std::vector<Record> records_;
};

}  // namespace sounder::grib
