#include "core/analysis/correlation/coefficients.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/compute/array_kernels.h"
#include "core/compute/computed_field.h"

namespace sounder {
namespace {

/// What ranking takes for a cell of a variable: its value, place and rank, and room to sum weights.
constexpr std::size_t kBytesToRank = 24;

/// Variables that are present at the same cells, and so are ranked alike against any other.
using Class = std::vector<int>;

std::vector<Class> classes_of(const CrossProducts& sums, int split, std::size_t largest) {
  std::vector<Class> classes;
  for (int v = 0; v < sums.variables(); ++v) {
    const std::uint64_t count = sums.at(v, v).count;
    const auto own = std::ranges::find_if(classes, [&](const Class& other) {
      const int u = other.front();
      return other.size() < largest && (u < split) == (v < split) && sums.at(u, u).count == count &&
             sums.at(u, v).count == count;
    });
    (own == classes.end() ? classes.emplace_back() : *own).push_back(v);
  }
  return classes;
}

/// A variable's order doesn't depend on the selection, so it is sorted once and not for each frame.
Task<BufferPtr> places_of(Session& session, Expr variable, Cells cells) {
  cells.filter = nullptr;
  const Digest key = Digest::of("places", variable->key, cells.key());
  Cache& cache = session.blocks().cache();
  if (const auto known = cache.find(key)) co_return std::static_pointer_cast<Buffer>(known);
  const BufferPtr values = co_await values_of(session, variable, cells.grid, cells.box);
  const BufferPtr sorted = session.backend().kernels<ArrayKernels>().sort(*values);
  co_await session.pause();
  const BufferPtr places = session.backend().kernels<CorrelationKernels>().places(*values, *sorted);
  cache.insert(key, std::const_pointer_cast<Buffer>(places), places->bytes());
  co_return places;
}

/// The sums of the ranks of variables that are all present wherever the sample's filter holds.
Task<CrossProducts> rank_sums(Session& session, Sample sample) {
  const Index cells = cell_count(sample.cells.box);
  const Result weights = co_await cell_weights(session, sample, sample.cells.box);
  Columns columns{{}, column_of(weights.buffer), sample.weight != nullptr, cells};
  const auto together = static_cast<std::size_t>(2 * session.backend().block_cells() / cells + 2);
  std::vector<BufferPtr> places;
  std::vector<BufferPtr> held;
  for (const Expr& variable : sample.variables) {
    places.push_back(co_await places_of(session, variable, sample.cells));
    if (places.size() < together && &variable != &sample.variables.back()) continue;
    auto& kernels = session.backend().kernels<CorrelationKernels>();
    for (const BufferPtr& ranks : kernels.ranks(std::exchange(places, {}), columns.weights)) {
      held.push_back(ranks);
      columns.variables.push_back(column_of(ranks));
    }
    co_await session.pause();
  }
  CrossProducts sums(static_cast<int>(held.size()));
  co_await add_block(session, columns, sums, std::nullopt);
  co_return sums;
}

/// How many variables of a class can be ranked at a time, beside those of another.
std::size_t largest_class(const Session& session, Index cells) {
  constexpr std::size_t kAlwaysAllowed = 128 << 20;
  const std::size_t bytes = 2 * kBytesToRank * std::max<Index>(cells, 1);
  const std::size_t room = std::max(session.blocks().budget(), kAlwaysAllowed);
  if (cells >= Index{1} << 31) throw UsageError("Spearman's ranks are limited to 2^31 cells");
  if (bytes > room) {
    throw UsageError(fmt::format("Spearman's ranks of {} cells need {}, and the limit is {}",
                                 format_count(cells), format_bytes(bytes), format_bytes(room)));
  }
  return room / bytes;
}

/// The cells of `sample` where two of its variables are present, with no variables yet.
Sample where_both(const Sample& sample, int i, int j) {
  Sample shared{sample.cells, {}, sample.weight};
  for (const int v : {i, j}) {
    const Expr missing = operation(Op::is_missing, {sample.variables[v]});
    shared.cells.filter = both(shared.cells.filter, operation(Op::logical_not, {missing}));
  }
  return shared;
}

}  // namespace

Task<CrossProducts> pearson_sums(Session& session, Sample sample, int split) {
  CrossProducts sums = co_await cross_products(session, sample);
  for (int j = split; j < sums.variables(); ++j) {
    for (int i = 0; i < (split > 0 ? split : j); ++i) {
      if (!sums.at(i, j).is_blurred()) continue;
      // Summed separately, the pair gets origins from the cells that both variables have.
      Sample pair = where_both(sample, i, j);
      pair.variables = {sample.variables[i], sample.variables[j]};
      const CrossProducts own = co_await cross_products(session, pair);
      sums.at(i, j) = own.at(0, 1);
    }
  }
  co_return sums;
}

Task<CrossProducts> spearman_sums(Session& session, Sample sample, int split) {
  const std::size_t largest = largest_class(session, cell_count(sample.cells.box));
  CrossProducts sums = co_await cross_products(session, sample);
  const std::vector<Class> classes = classes_of(sums, split, largest);
  for (std::size_t b = 0; b < classes.size(); ++b) {
    session.report(std::pow(static_cast<double>(b) / static_cast<double>(classes.size()), 2));
    for (std::size_t a = 0; a <= b; ++a) {
      const int u = classes[a].front();
      const int v = classes[b].front();
      if (sums.at(u, v).count < 2 || (split > 0 && (u < split) == (v < split))) continue;
      Class members;
      std::ranges::set_union(classes[a], classes[b], std::back_inserter(members));
      Sample shared = where_both(sample, u, v);
      for (const int member : members) shared.variables.push_back(sample.variables[member]);
      const CrossProducts ranked = co_await rank_sums(session, shared);
      const auto place = [&](int member) {
        return static_cast<int>(std::ranges::lower_bound(members, member) - members.begin());
      };
      for (const int of_a : classes[a]) {
        for (const int of_b : classes[b]) {
          const auto [i, j] = std::minmax(of_a, of_b);
          sums.at(i, j) = ranked.at(place(i), place(j));
        }
      }
    }
  }
  co_return sums;
}

}  // namespace sounder
