#include "core/cpu/change/pair_sweep.h"

#include <algorithm>

namespace sounder::cpu {
namespace {

/// Columns that are tested together for a gain.
constexpr int kChunk = 16;

bool any_gains(const std::uint64_t* above, const std::uint64_t* below) {
  std::uint64_t signs = 0;
  for (int x = 0; x < kChunk; ++x) signs |= above[x] - below[x];
  return signs >> 63 != 0;
}

}  // namespace

PairSweep::PairSweep(const Buffer& values, const change::RegionTile& tile, int left)
    : values_(values),
      tile_(tile),
      origin_(std::max(0, left - tile.test.width + 1)),
      core_{left - origin_, std::min(left + change::kBlockSide, tile.right) - origin_},
      columns_(std::min(core_.end + tile.test.width - 1, tile.columns - origin_)),
      edges_(std::bit_ceil(static_cast<unsigned>(tile.test.height + 1))),
      gaining_(tile.test.height + 1),
      prefix_(columns_ + 1),
      rising_(columns_ + 1),
      falling_(columns_ + 1) {
  for (Edge& own : edges_) {
    for (auto* sums : {&own.gain, &own.before, &own.column}) sums->resize(columns_ + kChunk);
    own.reach.resize(core_.end);
    own.reaches = false;
  }
}

void PairSweep::add_edge(int y) {
  Edge& own = edge(y);
  if (own.reaches) std::fill(own.reach.begin(), own.reach.end(), 0);
  own.reaches = false;
  // The edge above the first row needn't be cleared, since only differences of sums are used.
  if (y == 0) return;
  const Edge& above = edge(y - 1);
  const change::RegionTest test = tile_.test;
  const int span = span_;
  const Index plane = Index{tile_.rows} * tile_.columns;
  Columns gaining{columns_, 0};
  change::with_values(values_, [&](const auto* values) {
    const auto* first = values + frame_ * plane + Index{y - 1} * tile_.columns + origin_;
    const auto* last = first + span * plane;
    change::Sums row{0, 0};
    for (int x = 0, end = columns_; x < end; ++x) {
      const change::Sums cell = test.of_cell(first[x], last[x], span);
      own.column[x] = above.column[x] + cell.gain;
      own.gain[x + 1] = above.gain[x + 1] + (row.gain += cell.gain);
      own.before[x + 1] = above.before[x + 1] + (row.before += cell.before);
      if (static_cast<std::int64_t>(cell.gain) > 0) gaining = {std::min(gaining.begin, x), x + 1};
    }
  });
  own.gaining = gaining;
}

void PairSweep::inherit(Edge& bottom, const Edge& below) const {
  if (!below.reaches) return;
  bottom.reaches = true;
  std::int16_t* own = bottom.reach.data();
  const std::int16_t* taller = below.reach.data();
  for (int x = 0, end = core_.end; x < end; ++x) own[x] = std::max(own[x], taller[x]);
}

void PairSweep::raise(Edge& bottom, const Rectangle& rectangle) {
  std::int16_t* reach = bottom.reach.data();
  const std::int16_t end = rectangle.end;
  if (reach[rectangle.x] >= end) return;
  bottom.reaches = true;
  for (int x = rectangle.x, last = std::min<int>(end, core_.end); x < last; ++x) {
    reach[x] = std::max(reach[x], end);
  }
  frontier_.push_back(rectangle);
}

void PairSweep::search_strip(int y, int height, Columns gaining,
                             std::vector<change::Finding>& found) {
  const Edge& top = edge(y);
  Edge& bottom = edge(y + height);
  const auto chunk_gains = [&](int x) { return any_gains(&top.column[x], &bottom.column[x]); };
  // A qualifying rectangle has a column that gains.
  while (gaining.begin < gaining.end && !chunk_gains(gaining.begin)) gaining.begin += kChunk;
  if (gaining.begin >= gaining.end) return;
  while (gaining.end - kChunk > gaining.begin && !chunk_gains(gaining.end - kChunk)) {
    gaining.end -= kChunk;
  }
  const int width = tile_.test.width;
  const int first = std::max(0, gaining.begin - width + 1);
  const int starts_end = std::min(gaining.end, core_.end);
  const int last = std::min(starts_end - 1 + width, columns_);

  // Running maxima both ways within stretches of `width` bound the prefix sums of any window.
  std::int64_t* prefix = prefix_.data();
  std::int64_t* rising = rising_.data();
  std::int64_t* falling = falling_.data();
  for (int x = first; x <= last; ++x) {
    prefix[x] = static_cast<std::int64_t>(bottom.gain[x] - top.gain[x]);
  }
  for (int begin = first + 1; begin <= last; begin += width) {
    const int end = std::min(begin + width - 1, last);
    std::int64_t up = prefix[begin];
    std::int64_t down = prefix[end];
    for (int k = 0; k <= end - begin; ++k) {
      rising[begin + k] = up = std::max(up, prefix[begin + k]);
      falling[end - k] = down = std::max(down, prefix[end - k]);
    }
  }
  for (int x = first; x < starts_end; ++x) {
    const int inherited = std::max<int>(x, bottom.reach[x]);
    int end = std::min(x + width, last);
    if (inherited >= end || std::max(falling[inherited + 1], rising[end]) <= prefix[x]) continue;
    while (end > inherited && prefix[end] <= prefix[x]) --end;
    if (end == inherited) continue;
    const auto small = [](int value) { return static_cast<std::int16_t>(value); };
    raise(bottom, {small(y), small(height), small(x), small(end)});
    if (y < tile_.top || x < core_.begin) continue;
    found.push_back(
        tile_.finding({frame_, span_, y, height, origin_ + x, end - x},
                      {static_cast<std::uint64_t>(prefix[end] - prefix[x]),
                       change::box_sum(top.before.data(), bottom.before.data(), x, end - x)}));
  }
}

Frontier PairSweep::run(int frame, int span, std::array<std::span<const Rectangle>, 2> outer,
                        std::vector<change::Finding>& found) {
  frame_ = frame;
  span_ = span;
  frontier_.clear();
  int edges = 0;
  for (int y = 0; y < tile_.bottom; ++y) {
    const int tallest = std::min(tile_.test.height, tile_.rows - y);
    while (edges <= y + tallest) add_edge(edges++);
    gaining_[0] = {columns_, 0};
    for (int height = 1; height <= tallest; ++height) {
      const Columns row = edge(y + height).gaining;
      const Columns rest = gaining_[height - 1];
      gaining_[height] = {std::min(rest.begin, row.begin), std::max(rest.end, row.end)};
    }
    // A strip that ends above the core holds none of its boxes.
    for (int height = tallest; height > std::max(0, tile_.top - y); --height) {
      // `bottom` already holds the reach of the strip that started one row higher.
      Edge& bottom = edge(y + height);
      if (height < tallest) inherit(bottom, edge(y + height + 1));
      const auto known = static_cast<Index>(frontier_.size());
      for (std::span<const Rectangle>& rest : outer) {
        for (; !rest.empty() && rest[0].y == y && rest[0].height == height;
             rest = rest.subspan(1)) {
          raise(bottom, rest[0]);
        }
      }
      search_strip(y, height, gaining_[height], found);
      const auto overtaken = [&](const Rectangle& r) {
        return bottom.reach[r.x] > r.end || (r.x > 0 && bottom.reach[r.x - 1] >= r.end);
      };
      frontier_.erase(std::remove_if(frontier_.begin() + known, frontier_.end(), overtaken),
                      frontier_.end());
    }
  }
  return frontier_;
}

}  // namespace sounder::cpu
