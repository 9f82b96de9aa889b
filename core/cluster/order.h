#pragma once

#include "core/cluster/expressions.h"
#include "core/compute/session.h"

namespace sounder::cluster {

/// A piece of work for another thread or process. Each kind has a file, which also reads its reply.
class Order {
 public:
  enum class Kind : std::uint8_t { describe, read, reduce, multiply, search };

  virtual ~Order() = default;

  virtual Kind kind() const = 0;
  /// Packs everything but the order's kind. `take_order` unpacks it.
  virtual void put(Packer& out) const = 0;
  /// Does the work, and returns the reply. The order outlives the task.
  virtual Task<std::string> perform(Session& session) const = 0;
};

template <>
inline constexpr std::optional kLast<Order::Kind> = Order::Kind::search;

using OrderPtr = std::shared_ptr<const Order>;

// Each throws DataError.
OrderPtr take_order(Unpacker& in, const CataloguePtr& data);
OrderPtr take_reduction(Unpacker& in, const CataloguePtr& data);
OrderPtr take_products(Unpacker& in, const CataloguePtr& data);
OrderPtr take_search(Unpacker& in, const CataloguePtr& data);

/// Its reply is the `description_of` the data set, which only the receiver need have.
OrderPtr describe_order(CataloguePtr data = nullptr);

/// The most cells that one order reads.
constexpr Index kMostRead = Index{1} << 20;
/// For a box of the field with that number in the catalogue.
OrderPtr read_order(std::size_t field, Box box, CataloguePtr data = nullptr);
/// Writes the values in its reply to `out`.
void take_values(std::string_view reply, Precision precision, Index cells, void* out);

}  // namespace sounder::cluster
