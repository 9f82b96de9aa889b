#include "core/io/grib/message_file.h"

#include "core/base/plugin.h"

namespace sounder::grib {
namespace {

const Plugin& require_plugin(const std::string& path) {
  static const LoadedPlugin module = load_plugin("libsounder_grib.so", kEntryPoint);
  if (module.entry == nullptr) io::refuse(path, "GRIB needs its plug-in, but " + module.problem);
  return *reinterpret_cast<EntryPoint>(module.entry)();
}

ReadBytes reader_of(const io::InputFile& file) {
  return [&file](Range bytes, unsigned char* out) { file.read(bytes.begin, out, bytes.count); };
}

}  // namespace

MessageFile::MessageFile(const std::string& path)
    : file_(io::InputFile(path).known()), plugin_(require_plugin(path)) {
  const io::InputFile file(file_);
  try {
    records_ = find_records(static_cast<Index>(file.size()), reader_of(file));
  } catch (const DataError& error) {
    io::refuse(path, error.what());
  }
}

std::string MessageFile::bytes(Range range) const {
  std::string all(range.count, '\0');
  io::InputFile(file_).read(range.begin, all.data(), all.size());
  return all;
}

std::vector<unsigned char> MessageFile::read(const Record& record, bool is_whole) const {
  return message_of(record, is_whole, reader_of(io::InputFile(file_)));
}

}  // namespace sounder::grib
