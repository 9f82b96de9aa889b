#include "core/cluster/order.h"

#include "core/cluster/description.h"
#include "core/compute/boxes.h"

namespace sounder::cluster {
namespace {

struct Describe final : Order {
  explicit Describe(CataloguePtr own) : data(std::move(own)) {}

  Kind kind() const override { return Kind::describe; }
  void put(Packer& /*out*/) const override {}
  Task<std::string> perform(Session& /*session*/) const override {
    co_return description_of(*data);
  }

  CataloguePtr data;
};

/// Values travel as all their first bytes, then all their second: so the signs and exponents lie
/// side by side, and compress.
void transpose(const char* from, std::size_t rows, std::size_t columns, char* to) {
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      to[column * rows + row] = from[row * columns + column];
    }
  }
}

struct Read final : Order {
  Read(std::size_t field, Box cells, CataloguePtr own)
      : number(field), box(std::move(cells)), data(std::move(own)) {}

  Kind kind() const override { return Kind::read; }
  void put(Packer& out) const override { out(number, box); }

  Task<std::string> perform(Session& /*session*/) const override {
    require(number < data->fields().size());
    const Field& field = *data->fields()[number];
    require(lies_in(box, field.grid().whole()) && cell_count(box) <= kMostRead);
    const std::size_t cells = cell_count(box);
    std::vector<double> values(cells);
    field.read(box, values.data());
    std::string reply(cells * size_of(field.precision()), 0);
    transpose(reinterpret_cast<const char*>(values.data()), cells, size_of(field.precision()),
              reply.data());
    co_return reply;
  }

  std::size_t number;
  Box box;
  CataloguePtr data;
};

}  // namespace

OrderPtr describe_order(CataloguePtr data) { return std::make_shared<Describe>(std::move(data)); }

OrderPtr read_order(std::size_t field, Box box, CataloguePtr data) {
  return std::make_shared<Read>(field, std::move(box), std::move(data));
}

void take_values(std::string_view reply, Precision precision, Index cells, void* out) {
  require(reply.size() == cells * size_of(precision));
  transpose(reply.data(), size_of(precision), cells, static_cast<char*>(out));
}

OrderPtr take_order(Unpacker& in, const CataloguePtr& data) {
  switch (in.get<Order::Kind>()) {
    case Order::Kind::describe: return describe_order(data);
    case Order::Kind::reduce: return take_reduction(in, data);
    case Order::Kind::multiply: return take_products(in, data);
    case Order::Kind::search: return take_search(in, data);
    case Order::Kind::read: break;
  }
  const auto field = in.get<std::size_t>();
  return read_order(field, in.get<Box>(), data);
}

}  // namespace sounder::cluster
