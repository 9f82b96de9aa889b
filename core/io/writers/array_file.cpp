#include "core/io/writers/array_file.h"

#include <cctype>

#include "core/io/encoding.h"

namespace sounder::io {

std::string ArrayFile::legal_name(std::string_view wanted) {
  // NetCDF takes 256 bytes. Room is left for a suffix, and for a character that was cut in two and
  // is then re-encoded.
  std::string name = to_utf8(wanted.substr(0, 85));
  for (char& c : name) {
    if (static_cast<unsigned char>(c) <= ' ' || c == '/' || c == '\x7f') c = '_';
  }
  if (name.empty() || (name[0] != '_' && std::ispunct(static_cast<unsigned char>(name[0])) != 0)) {
    name.insert(0, "_");
  }
  return name;
}

std::string ArrayFile::claim_name(std::string_view wanted) {
  const std::string legal = legal_name(wanted);
  std::string name = legal;
  for (int n = 2; !names_.insert(name).second; ++n) name = legal + "_" + std::to_string(n);
  return name;
}

void ArrayFile::convert(const void* values, Index count, Precision precision, Type type,
                        const std::function<void(const void*)>& take) {
  if (type == type_of(precision)) return take(values);
  with_type(precision, [&]<class T>(T) {
    const T* first = static_cast<const T*>(values);
    const auto take_as = [&]<class S>(S) { take(std::vector<S>(first, first + count).data()); };
    if (type == Type::i64) return take_as(std::int64_t{});
    if (type == Type::i32) return take_as(std::int32_t{});
    type == Type::f32 ? take_as(float{}) : take_as(double{});
  });
}

}  // namespace sounder::io
