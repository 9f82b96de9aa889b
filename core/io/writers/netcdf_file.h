#pragma once

#include <map>
#include <set>
#include <span>

#include "core/data/types.h"
#include "core/io/writers/deflater.h"
#include "core/io/writers/output_file.h"

namespace sounder::io {

/// A new NetCDF-4 file. Each function takes the library's lock, and throws DataError.
class NetcdfFile {
 public:
  enum class Type : std::uint8_t { f32, f64, i32, i64, text };
  static Type type_of(Precision precision) {
    return precision == Precision::f32 ? Type::f32 : Type::f64;
  }
  /// Stands for the file itself, as the owner of attributes.
  static constexpr int kGlobal = -1;

  /// `bytes` is about how large it will be.
  NetcdfFile(const std::string& path, Index bytes);
  ~NetcdfFile();
  NetcdfFile(const NetcdfFile&) = delete;
  NetcdfFile& operator=(const NetcdfFile&) = delete;

  /// `wanted`, changed as far as needed to be legal, fit for a list of names, and new.
  std::string claim_name(std::string_view wanted);
  int add_dimension(const std::string& name, Index length);
  int add_variable(const std::string& name, Type type, const std::vector<int>& dimensions);
  /// Has a new variable of floats, doubles or 64-bit integers deflated, which must then be put in
  /// stored order. `whole` is all of it.
  void compress(int variable, Type type, const Box& whole);
  /// Does nothing for empty text.
  void set_text(int variable, const std::string& name, std::string_view text);
  void set_numbers(int variable, const std::string& name, Type type,
                   std::span<const double> numbers);

  /// `box` is in the file's indices, and `values` are converted to the variable's type.
  void put(int variable, const Box& box, Precision precision, const void* values);
  void put(int variable, std::span<const std::string> texts);
  void commit();

 private:
  struct Compressed {
    Type type;
    Deflater deflater;
  };

  void check(int status) const;
  void put_chunks(int variable, std::span<const Deflater::Chunk> chunks);

  OutputFile file_;
  int id_ = -1;
  std::set<std::string> names_;
  std::map<int, Compressed> compressed_;
};

}  // namespace sounder::io
