#pragma once

#include <functional>
#include <memory>
#include <set>
#include <span>

#include "core/data/types.h"

namespace sounder::io {

/// A new file of arrays with dimensions and attributes. Each function throws DataError.
class ArrayFile {
 public:
  enum class Type : std::uint8_t { f32, f64, i32, i64, text };
  static Type type_of(Precision precision) {
    return precision == Precision::f32 ? Type::f32 : Type::f64;
  }
  /// Stands for the file itself, as the owner of attributes.
  static constexpr int kGlobal = -1;

  ArrayFile() = default;
  virtual ~ArrayFile() = default;
  ArrayFile(const ArrayFile&) = delete;
  ArrayFile& operator=(const ArrayFile&) = delete;

  /// `wanted`, changed as far as needed to be legal, fit for a list of names, and new.
  std::string claim_name(std::string_view wanted);
  virtual int add_dimension(const std::string& name, Index length) = 0;
  virtual int add_variable(const std::string& name, Type type,
                           const std::vector<int>& dimensions) = 0;
  /// Turns on deflation for a new variable of floats, doubles or 64-bit integers. `whole` is the
  /// box of all its cells.
  virtual void compress(int variable, Type type, const Box& whole) = 0;
  /// Does nothing for empty text.
  virtual void set_text(int variable, const std::string& name, std::string_view text) = 0;
  virtual void set_numbers(int variable, const std::string& name, Type type,
                           std::span<const double> numbers) = 0;

  /// A variable's boxes are in the file's indices, and come in stored order. `values` are converted
  /// to its type.
  virtual void put(int variable, const Box& box, Precision precision, const void* values) = 0;
  virtual void put(int variable, std::span<const std::string> texts) = 0;
  virtual void commit() = 0;

 protected:
  static std::string legal_name(std::string_view wanted);
  /// Gives `count` values to `take` as numbers of that type.
  static void convert(const void* values, Index count, Precision precision, Type type,
                      const std::function<void(const void*)>& take);

 private:
  std::set<std::string> names_;
};

/// A NetCDF-4 file of about so many bytes.
std::unique_ptr<ArrayFile> netcdf_file(const std::string& path, Index bytes);
/// A folder in version 2 of Zarr, which every reader knows, with xarray's conventions.
std::unique_ptr<ArrayFile> zarr_folder(const std::string& path, Index bytes);

}  // namespace sounder::io
