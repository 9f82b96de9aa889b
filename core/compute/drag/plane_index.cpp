#include "core/compute/drag/plane_index.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "core/lang/node.h"

namespace sounder {
namespace {

using kernel::U32;

/// A row has this many tiles for each of its bundles, so that the bundles overlap little.
constexpr U32 kTilesInBundle = 4;
constexpr U32 kSamplesInTile = 16;

/// The edges that cut the values of a block into `parts` of about equal counts.
BufferPtr quantile_edges(Backend& backend, const Buffer& values, U32 parts) {
  auto& kernels = backend.kernels<BundleKernels>();
  const auto length = static_cast<U32>(kernels.bundle_length());
  const U32 bundles = parts * kSamplesInTile / length + 1;
  const U32 count = bundles * length;
  std::vector<U32> cells(count);
  std::mt19937 random(1);
  std::ranges::generate(cells, [&] { return random() % values.size(); });
  const BufferPtr sent = backend.upload(Element::word, count, cells.data());
  const BufferPtr taken = backend.allocate(Element::f32, count);
  kernels.gather({nullptr, bundles, data_of<U32>(sent), length},
                 {.data = values.data(), .dense = true}, false, taken->data());
  std::vector<float> sample = taken->to_vector<float>();
  std::erase_if(sample, [](float value) { return !kernel::present(value); });
  std::ranges::sort(sample);
  std::vector<float> edges(parts - 1);
  for (std::size_t e = 0; e < edges.size() && !sample.empty(); ++e)
    edges[e] = sample[(e + 1) * sample.size() / parts];
  return backend.upload(Element::f32, std::ssize(edges), edges.data());
}

}  // namespace

Task<std::shared_ptr<const PlaneIndex>> PlaneIndex::of(Session& session, Cells cells, Expr x,
                                                       Expr y, std::vector<FieldPtr> fields) {
  cells.filter = nullptr;
  const Digest key = Digest::of("plane index", cells.key(), x->key, y->key);
  Cache& cache = session.blocks().cache();
  auto index = std::static_pointer_cast<PlaneIndex>(cache.find(key));
  if (!index) {
    Backend& backend = session.backend();
    index = std::make_shared<PlaneIndex>();
    index->grid_ = cells.grid;
    index->blocks_ = session.blocks().split(cells, fields);
    const Index length = index->length_ = backend.kernels<BundleKernels>().bundle_length();
    std::vector<U32>& firsts = index->firsts_;
    for (const Box& block : index->blocks_)
      firsts.push_back(firsts.back() + (cell_count(block) + length - 1) / length);
    const Index bound_words = Index{firsts.back()} * sizeof(kernel::PlaneBounds) / 4;
    const std::size_t bytes = 4 * (firsts.back() * length + bound_words);
    cache.make_room(bytes);
    index->sent_firsts_ = backend.upload(Element::word, std::ssize(firsts), firsts.data());
    index->numbers_ = backend.allocate(Element::word, firsts.back() * length);
    index->bounds_ = backend.allocate(Element::word, bound_words);
    cache.insert(key, index, bytes);
  }
  while (index->sorted_blocks_ < index->blocks_.size())
    co_await index->sort_next_block(session, x, y);
  co_return index;
}

Task<bool> PlaneIndex::sort_next_block(Session& session, Expr x, Expr y) {
  const Cells block{grid_, blocks_[sorted_blocks_], nullptr};
  // For x, y and the tiles.
  session.blocks().cache().make_room(12 * cell_count(block.box));
  const auto floats = [&](const Expr& value) {
    return session.ask_once(
        Request::values(block, retyped(value, Precision::f32, Node::PrecisionRank::value)));
  };
  const auto pending_x = floats(x);
  const auto pending_y = floats(y);
  const BufferPtr xs = (co_await pending_x).buffer;
  const BufferPtr ys = (co_await pending_y).buffer;

  Backend& backend = session.backend();
  auto& kernels = backend.kernels<BundleKernels>();
  const U32 first = firsts_[sorted_blocks_];
  const auto rows = static_cast<U32>(std::sqrt(firsts_[sorted_blocks_ + 1] - first)) + 1;
  const U32 columns = rows * kTilesInBundle;
  const BufferPtr column_edges = quantile_edges(backend, *xs, columns);
  const BufferPtr row_edges = quantile_edges(backend, *ys, rows);
  const kernel::Tiling tiling{data_of<float>(column_edges), data_of<float>(row_edges), columns,
                              rows};
  const BufferPtr tiles = kernels.find_tiles(tiling, *xs, *ys);
  co_await session.pause();
  U32* numbers = data_of<U32>(numbers_) + first * length_;
  kernels.sort_by_tile(*tiles, tiling.count(), numbers);
  co_await session.pause();
  kernels.find_bounds(numbers, *xs, *ys, data_of<kernel::PlaneBounds>(bounds_) + first);
  ++sorted_blocks_;
  co_return true;
}

kernel::Picks PlaneIndex::picks(const U32* bundles, U32 count) const {
  return {bundles, count, data_of<U32>(numbers_), static_cast<U32>(length_)};
}

kernel::Picks PlaneIndex::picks_of_block(std::size_t block) const {
  return {nullptr, firsts_[block + 1] - firsts_[block],
          data_of<U32>(numbers_) + firsts_[block] * length_, static_cast<U32>(length_)};
}

Task<bool> PlaneIndex::gather(Session& session, FieldPtr field, std::size_t block,
                              kernel::Picks picks, void* out) const {
  const Box part = footprint(*field, grid_, blocks_[block]);
  const std::shared_ptr<const Resident> held = co_await session.resident(field, part);
  session.backend().kernels<BundleKernels>().gather(picks, held->address(grid_, blocks_[block]),
                                                    field->precision() == Precision::f64, out);
  co_return true;
}

BufferPtr PlaneIndex::sides_of(Backend& backend, const Outline& outline) const {
  const std::vector<float> vertices = lasso_vertices<float>(outline.ring);
  kernel::PlaneBounds box;
  for (std::size_t v = 0; v < vertices.size(); v += 2) box.add(vertices[v], vertices[v + 1]);
  // The rounding of a lasso's own test, of the ring's, and of vertices and values to floats comes
  // to less than three quarters of a lasso's allowance.
  const auto margin = [](float low, float high, double slack) {
    return static_cast<float>(slack + kernel::Lasso<float>::rounding(std::max(-low, high)));
  };
  const BufferPtr sent = backend.upload(Element::f32, std::ssize(vertices), vertices.data());
  const kernel::Ring ring{data_of<float>(sent),
                          static_cast<int>(outline.ring.size()),
                          margin(box.left, box.right, outline.slack.x),
                          margin(box.bottom, box.top, outline.slack.y),
                          box,
                          static_cast<float>(outline.west.value_or(NAN))};
  return backend.kernels<BundleKernels>().find_sides(ring, data_of<kernel::PlaneBounds>(bounds_),
                                                     bundle_count());
}

ChangedBundles PlaneIndex::changed(Backend& backend, const BufferPtr& before, kernel::Side initial,
                                   const Buffer& after) const {
  return backend.kernels<BundleKernels>().list_changed(data_of<kernel::Side>(before), initial,
                                                       data_of<kernel::Side>(after), bundle_count(),
                                                       *sent_firsts_);
}

}  // namespace sounder
