#include "core/io/netcdf/schema.h"

#include <fmt/core.h>
#include <netcdf.h>

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/io/encoding.h"
#include "core/io/netcdf/library.h"
#include "core/io/raw/input_file.h"

namespace sounder::netcdf {
namespace {

using cf::Dimension;
using cf::Numbers;
using cf::Schema;
using cf::Variable;
using io::StoredType;
using Name = std::array<char, NC_MAX_NAME + 1>;

constexpr std::size_t kMostNumbersKept = 256;
constexpr int kDeepestGroup = 64;

class SchemaReader {
 public:
  explicit SchemaReader(const std::string& path) : path_(path) {}

  Schema read(int ncid) {
    add_group(ncid, "", 0);
    std::map<std::string, int> uses;
    for (const Dimension& dimension : schema_.dimensions) ++uses[dimension.name];
    for (Dimension& dimension : schema_.dimensions) {
      if (uses[dimension.name] > 1) dimension.name = dimension.path;
    }
    return std::move(schema_);
  }

 private:
  void check(int status) const { check_netcdf(status, path_, "read its metadata"); }

  /// Calls one of netcdf-c's functions that list numbers: once for the count, once for the list.
  template <class Query>
  std::vector<int> ids(Query query) const {
    int count = 0;
    check(query(&count, nullptr));
    std::vector<int> found(count);
    if (count > 0) check(query(&count, found.data()));
    return found;
  }

  /// None for text and for the types that aren't single numbers. An enumeration is its base type.
  std::optional<StoredType> stored_type(int group, nc_type type) const {
    switch (type) {
      case NC_BYTE: return StoredType::i8;
      case NC_UBYTE: return StoredType::u8;
      case NC_SHORT: return StoredType::i16;
      case NC_USHORT: return StoredType::u16;
      case NC_INT: return StoredType::i32;
      case NC_UINT: return StoredType::u32;
      case NC_INT64: return StoredType::i64;
      case NC_UINT64: return StoredType::u64;
      case NC_FLOAT: return StoredType::f32;
      case NC_DOUBLE: return StoredType::f64;
      case NC_CHAR:
      case NC_STRING: return std::nullopt;
      default: break;
    }
    nc_type base = NC_NAT;
    int family = 0;
    const int status = nc_inq_user_type(group, type, nullptr, nullptr, &base, nullptr, &family);
    return status == NC_NOERR && family == NC_ENUM ? stored_type(group, base) : std::nullopt;
  }

  /// The attribute as text. `numbers` gets its values, if it is numeric.
  std::string read_attribute(int group, int id, const char* name, Numbers& numbers) const {
    nc_type type = NC_NAT;
    std::size_t length = 0;
    check(nc_inq_att(group, id, name, &type, &length));
    if (length == 0) return "";
    std::string text;
    if (type == NC_CHAR) {
      text.resize(length);
      check(nc_get_att_text(group, id, name, text.data()));
    } else if (type == NC_STRING) {
      std::vector<char*> strings(length);
      check(nc_get_att_string(group, id, name, strings.data()));
      for (const char* one : strings)
        text += fmt::format("{}{}", text.empty() ? "" : ", ", one ? one : "");
      nc_free_string(length, strings.data());
    } else if (const std::optional<StoredType> stored = stored_type(group, type)) {
      io::with_stored_type(*stored, [&]<class S>(S) {
        std::vector<S> values(length);
        check(nc_get_att(group, id, name, values.data()));
        for (const S value : values) text += fmt::format("{}{}", text.empty() ? "" : ", ", +value);
        if (length <= kMostNumbersKept) numbers = {*stored, {values.begin(), values.end()}};
      });
    } else {
      text = "(of a user-defined type)";
    }
    return std::string(trim(io::to_utf8(text)));
  }

  void add_attributes(int group, Variable& owner) const {
    int count = 0;
    check(nc_inq_varnatts(group, owner.id, &count));
    for (int i = 0; i < count; ++i) {
      Name name{};
      check(nc_inq_attname(group, owner.id, i, name.data()));
      Numbers numbers;
      owner.attributes.push_back(
          {io::to_utf8(name.data()), read_attribute(group, owner.id, name.data(), numbers)});
      if (!numbers.values.empty()) owner.numbers[name.data()] = std::move(numbers);
    }
  }

  void add_variable(int group, const std::string& prefix, int id) {
    Name name{};
    nc_type type = NC_NAT;
    int rank = 0;
    check(nc_inq_var(group, id, name.data(), &type, &rank, nullptr, nullptr));
    Variable variable{io::to_utf8(prefix + name.data()), "/" + prefix, id};
    std::vector<int> dimensions(rank);
    check(nc_inq_vardimid(group, id, dimensions.data()));
    Index bytes = sizeof(double);
    for (const int dimension : dimensions) {
      variable.dimensions.push_back(add_dimension(group, prefix, dimension));
      const Index size = schema_.dimensions[variable.dimensions.back()].size;
      if (size < 0 || __builtin_mul_overflow(bytes, std::max<Index>(size, 1), &bytes)) {
        io::refuse(path_,
                   fmt::format("the size of {} overflows the limit of 2^63 bytes", variable.name));
      }
    }
    const std::optional<StoredType> stored = stored_type(group, type);
    variable.type = stored.value_or(StoredType::u8);
    variable.kind = stored              ? Variable::Kind::number
                    : type == NC_CHAR   ? Variable::Kind::characters
                    : type == NC_STRING ? Variable::Kind::string
                                        : Variable::Kind::other;
    add_attributes(group, variable);
    schema_.positions[variable.name] = schema_.variables.size();
    schema_.variables.push_back(std::move(variable));
  }

  std::size_t add_dimension(int group, const std::string& prefix, int id) {
    const auto [known, fresh] = dimensions_.emplace(id, schema_.dimensions.size());
    if (fresh) {
      Name name{};
      std::size_t size = 0;
      check(nc_inq_dim(group, id, name.data(), &size));
      const std::vector<int> unlimited =
          ids([&](int* n, int* out) { return nc_inq_unlimdims(group, n, out); });
      schema_.dimensions.push_back({io::to_utf8(name.data()), io::to_utf8(prefix + name.data()),
                                    static_cast<Index>(size),
                                    std::ranges::count(unlimited, id) > 0});
    }
    return known->second;
  }

  /// `prefix` is "" or "group/".
  void add_group(int group, const std::string& prefix, int depth) {
    if (depth > kDeepestGroup) io::refuse(path_, "groups are nested beyond the limit of 64");
    for (const int id : ids([&](int*n, int*out) { return nc_inq_dimids(group, n, out, 0); })) {
      add_dimension(group, prefix, id);
    }
    Variable globals{.id = NC_GLOBAL};
    add_attributes(group, globals);
    for (Attribute& global : globals.attributes) {
      schema_.attributes.push_back({io::to_utf8(prefix) + global.name, std::move(global.value)});
    }
    for (const int id : ids([&](int*n, int*out) { return nc_inq_varids(group, n, out); })) {
      add_variable(group, prefix, id);
    }
    for (const int child : ids([&](int*n, int*out) { return nc_inq_grps(group, n, out); })) {
      Name name{};
      check(nc_inq_grpname(child, name.data()));
      add_group(child, prefix + name.data() + "/", depth + 1);
    }
  }

  const std::string& path_;
  Schema schema_;
  /// Positions in the schema, by netcdf-c's number.
  std::map<int, std::size_t> dimensions_;
};

}  // namespace

Schema read_schema(int ncid, const std::string& path) { return SchemaReader(path).read(ncid); }

}  // namespace sounder::netcdf
