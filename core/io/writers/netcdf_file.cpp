#include <hdf5.h>
#include <netcdf.h>

#include <array>
#include <map>
#include <utility>

#include "core/io/encoding.h"
#include "core/io/netcdf/library.h"
#include "core/io/writers/array_file.h"
#include "core/io/writers/deflater.h"
#include "core/io/writers/output_file.h"

namespace sounder::io {
namespace {

static_assert(ArrayFile::kGlobal == NC_GLOBAL);

nc_type library_type(ArrayFile::Type type) {
  constexpr std::array<nc_type, 5> kTypes{NC_FLOAT, NC_DOUBLE, NC_INT, NC_INT64, NC_STRING};
  return kTypes.at(static_cast<std::size_t>(type));
}

/// Each function takes the library's lock.
class NetcdfFile final : public ArrayFile {
 public:
  NetcdfFile(const std::string& path, Index bytes);
  ~NetcdfFile() override;

  int add_dimension(const std::string& name, Index length) override;
  int add_variable(const std::string& name, Type type, const std::vector<int>& dimensions) override;
  void compress(int variable, Type type, const Box& whole) override;
  void set_text(int variable, const std::string& name, std::string_view text) override;
  void set_numbers(int variable, const std::string& name, Type type,
                   std::span<const double> numbers) override;
  void put(int variable, const Box& box, Precision precision, const void* values) override;
  void put(int variable, std::span<const std::string> texts) override;
  void commit() override;

 private:
  struct Compressed {
    Type type;
    Deflater deflater;
  };

  void check(int status) const;
  void put_chunks(int variable, std::span<const Deflater::Chunk> chunks);

  OutputFile file_;
  int id_ = -1;
  std::map<int, Compressed> compressed_;
};

NetcdfFile::NetcdfFile(const std::string& path, Index bytes) : file_(path, companions_of(path)) {
  // HDF5 can't close a file that it failed to flush, so a full disk is best met before it starts.
  file_.require_space(bytes);
  const auto lock = lock_netcdf();
  check(nc_create(file_.location().c_str(), NC_NETCDF4 | NC_CLOBBER, &id_));
}

NetcdfFile::~NetcdfFile() {
  if (id_ < 0) return;
  const auto lock = lock_netcdf();
  nc_close(id_);
}

int NetcdfFile::add_dimension(const std::string& name, Index length) {
  const auto lock = lock_netcdf();
  int dimension = 0;
  check(nc_def_dim(id_, name.c_str(), length, &dimension));
  return dimension;
}

int NetcdfFile::add_variable(const std::string& name, Type type,
                             const std::vector<int>& dimensions) {
  const auto lock = lock_netcdf();
  int variable = 0;
  check(nc_def_var(id_, name.c_str(), library_type(type), static_cast<int>(dimensions.size()),
                   dimensions.data(), &variable));
  // Every cell gets written, so filling them first would only double the work.
  if (type != Type::text) check(nc_def_var_fill(id_, variable, NC_NOFILL, nullptr));
  return variable;
}

void NetcdfFile::compress(int variable, Type type, const Box& whole) {
  if (whole.empty() || cell_count(whole) == 0) return;
  Deflater deflater(whole, type == Type::f32 ? 4 : 8, true,
                    [this, variable](auto chunks) { put_chunks(variable, chunks); });
  const std::vector<std::size_t> lengths(deflater.lengths().begin(), deflater.lengths().end());
  const auto lock = lock_netcdf();
  check(nc_def_var_chunking(id_, variable, NC_CHUNKED, lengths.data()));
  check(nc_def_var_deflate(id_, variable, 1, 1, Deflater::kLevel));
  compressed_.emplace(variable, Compressed{type, std::move(deflater)});
}

/// netcdf-c can't take a chunk that is already deflated. HDF5 can, in the file that the two share.
void NetcdfFile::put_chunks(int variable, std::span<const Deflater::Chunk> chunks) {
  const auto lock = lock_netcdf();
  // The variable exists in HDF5 only once its definition has ended.
  if (const int status = nc_enddef(id_); status != NC_ENOTINDEFINE) check(status);
  std::array<char, NC_MAX_NAME + 1> name{};
  check(nc_inq_varname(id_, variable, name.data()));
  const hid_t file = H5Fopen(file_.location().c_str(), H5F_ACC_RDWR, H5P_DEFAULT);
  const hid_t values = H5Dopen2(file, name.data(), H5P_DEFAULT);
  bool written = true;
  for (const auto& [cells, bytes] : chunks) {
    std::vector<hsize_t> corner;
    for (const Range& range : cells) corner.push_back(range.begin);
    written = written && H5Dwrite_chunk(values, H5P_DEFAULT, 0, corner.data(), bytes.size(),
                                        bytes.data()) >= 0;
  }
  written = H5Dclose(values) >= 0 && written;
  if (H5Fclose(file) < 0 || !written) check(NC_EHDFERR);
}

void NetcdfFile::set_text(int variable, const std::string& name, std::string_view text) {
  if (text.empty()) return;
  const std::string clean = to_utf8(text);
  const auto lock = lock_netcdf();
  check(nc_put_att_text(id_, variable, legal_name(name).c_str(), clean.size(), clean.data()));
}

void NetcdfFile::set_numbers(int variable, const std::string& name, Type type,
                             std::span<const double> numbers) {
  const auto lock = lock_netcdf();
  check(nc_put_att_double(id_, variable, legal_name(name).c_str(), library_type(type),
                          numbers.size(), numbers.data()));
}

void NetcdfFile::put(int variable, const Box& box, Precision precision, const void* values) {
  if (const auto own = compressed_.find(variable); own != compressed_.end()) {
    const Index count = cell_count(box);
    return convert(values, count, precision, own->second.type,
                   [&](const void* typed) { own->second.deflater.add(typed, count); });
  }
  std::vector<std::size_t> start(box.size() + 1, 0);
  std::vector<std::size_t> count(box.size() + 1, 1);
  for (std::size_t d = 0; d < box.size(); ++d) {
    start[d] = box[d].begin;
    count[d] = box[d].count;
  }
  const auto lock = lock_netcdf();
  check(precision == Precision::f32 ? nc_put_vara_float(id_, variable, start.data(), count.data(),
                                                        static_cast<const float*>(values))
                                    : nc_put_vara_double(id_, variable, start.data(), count.data(),
                                                         static_cast<const double*>(values)));
}

void NetcdfFile::put(int variable, std::span<const std::string> texts) {
  std::vector<const char*> pointers;
  for (const std::string& text : texts) pointers.push_back(text.c_str());
  const auto lock = lock_netcdf();
  check(nc_put_var_string(id_, variable, pointers.data()));
}

void NetcdfFile::commit() {
  {
    const auto lock = lock_netcdf();
    check(nc_close(std::exchange(id_, -1)));
  }
  file_.commit();
}

void NetcdfFile::check(int status) const {
  if (status != NC_NOERR) file_.fail(nc_strerror(status));
}

}  // namespace

std::unique_ptr<ArrayFile> netcdf_file(const std::string& path, Index bytes) {
  return std::make_unique<NetcdfFile>(path, bytes);
}

}  // namespace sounder::io
