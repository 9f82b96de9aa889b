#include "views/slice/paint_values.h"

#include <algorithm>

#include "core/compute/arrays/array_field.h"
#include "core/compute/boxes.h"
#include "core/compute/chunk_order.h"
#include "core/compute/lookahead.h"

namespace sounder {
namespace {

using kernel::Pooling;

constexpr Index kMostCopiedCells = Index{1} << 22;

template <class T>
BufferPtr filled(Session& session, Index size, T value) {
  const BufferPtr out =
      session.backend().allocate(sizeof(T) == 4 ? Element::f32 : Element::f64, size);
  run(session,
      kernel::Shift<T>{nullptr, one_line(0), data_of<T>(out), one_line(size), 0, false, value},
      one_line(size));
  return out;
}

/// A block of a plane that is stored line after line: some lines, and the same part of each.
struct LineBlock {
  Range lines;
  Range part;
};

/// A sampling at one size, in the back end's memory.
class PixelTables {
 public:
  PixelTables(Backend& backend, const Sampling& sampling, PixelSize size) : size_(size) {
    cells_.width = size.width;
    cells_.lines_are_rows = std::pair(sampling.rows.stride, sampling.rows.cells) >
                            std::pair(sampling.columns.stride, sampling.columns.cells);
    cells_.line_length =
        static_cast<int>(cells_.lines_are_rows ? sampling.columns.cells : sampling.rows.cells);
    if (sampling.offsets) {
      const std::vector<int> offsets = sampling.offsets();
      tables_ = {backend.upload(Element::word, size.area(), offsets.data())};
      cells_.offsets = data_of<int>(tables_[0]);
      reaches_.resize(cells_.lines_are_rows ? size.height : size.width);
      for (Index n = 0; n < size.area(); ++n) {
        Range& reach = reaches_[cells_.lines_are_rows ? n / size.width : n % size.width];
        if (offsets[n] >= 0) reach = hull(reach, offsets[n] / cells_.line_length);
      }
      return;
    }
    const std::vector<kernel::Span> columns = pixel_spans(sampling.columns, size.width);
    const std::vector<kernel::Span> rows = pixel_spans(sampling.rows, size.height);
    tables_ = {backend.upload(Element::word, 2 * std::ssize(columns), columns.data()),
               backend.upload(Element::word, 2 * std::ssize(rows), rows.data())};
    cells_.columns = data_of<kernel::Span>(tables_[0]);
    cells_.rows = data_of<kernel::Span>(tables_[1]);
    for (const kernel::Span& lines : cells_.lines_are_rows ? rows : columns)
      reaches_.push_back({lines.first, lines.count});
  }

  /// Where `block` lies in `plane`, which holds it.
  LineBlock place_of(const Box& block, const Box& plane) const {
    Box last = block;
    for (Range& range : last) range.begin = range.end() - 1;
    const Index from = offset_of(block, plane);
    const Index to = offset_of(last, plane);
    const Index length = cells_.line_length;
    return {{from / length, to / length - from / length + 1},
            {from % length, to % length - from % length + 1}};
  }

  /// The rows of pixels, or the columns if the plane is stored so, that may show some of `lines`.
  Range pixels_that_show(Range lines) const {
    Range pixels;
    for (Index n = 0; n < std::ssize(reaches_); ++n) {
      const Range& own = reaches_[n];
      if (own.count > 0 && own.begin < lines.end() && lines.begin < own.end())
        pixels = hull(pixels, n);
    }
    return pixels;
  }

  template <class T>
  void add(Session& session, const T* values, LineBlock block, Pooling pooling,
           const Buffer& out) const {
    const auto span = [](Range own) {
      return kernel::Span{static_cast<int>(own.begin), static_cast<int>(own.count)};
    };
    const Range pixels = pixels_that_show(block.lines);
    const Range rows = cells_.lines_are_rows ? pixels : Range{0, size_.height};
    const Range columns = cells_.lines_are_rows ? Range{0, size_.width} : pixels;
    run(session,
        kernel::PoolBlock<T>{cells_, span(columns).first, span(rows).first, values,
                             span(block.lines), span(block.part), pooling, out.data()},
        {rows.count, columns.count, 1});
  }

 private:
  static Range hull(Range range, Index at) {
    if (range.count == 0) return {at, 1};
    const Index begin = std::min(range.begin, at);
    return {begin, std::max(range.end(), at + 1) - begin};
  }

  PixelSize size_;
  std::vector<BufferPtr> tables_;
  kernel::PixelCells cells_{};
  /// For each line of pixels, the plane's lines that it may show.
  std::vector<Range> reaches_;
};

/// Pools one source's cells into pixels, block by block. It uses the same blocks as any other pass
/// over the plane, so the fields are read and cached once.
class BlockPooler {
 public:
  BlockPooler(Session& session, PaintSource source, PixelSize size)
      : session_(session), source_(std::move(source)), pixels_(size.area()) {
    tables_ = session.memo<PixelTables>(
        Digest::of("pixel tables", source_.sampling.key, size.width, size.height),
        source_.sampling.offsets ? pixels_ * sizeof(int) : 24 * (size.width + size.height),
        [&] { return PixelTables(session.backend(), source_.sampling, size); });
    const std::vector<FieldPtr> fields = inputs_of(Request::values(source_.cells, source_.values));
    blocks_ = blocks_in_any_order(session.blocks(), source_.cells, fields);
    std::erase_if(blocks_, [&](const Box& block) {
      return tables_->pixels_that_show(tables_->place_of(block, source_.cells.box).lines).count ==
             0;
    });
    lookahead_.emplace(session.blocks(), fields, source_.cells.grid, blocks_);
    sums_ = source_.pooling == Pooling::presence
                ? filled<float>(session, pixels_, NAN)
                : filled<double>(session, pixels_ * kernel::sums_per_pixel(source_.pooling), 0);
  }

  /// Where the next block starts among the cells; beyond them all at the end.
  Index position() const {
    return has_ended() ? INT64_MAX : offset_of(blocks_[next_], source_.cells.box);
  }
  bool has_ended() const { return next_ == blocks_.size(); }

  /// A glimpse throws Unfinished at a block that hasn't been read.
  Task<bool> add_next_block(bool is_glimpse) {
    if (!is_glimpse) lookahead_->reach(next_);
    const Box block = blocks_[next_++];
    const Grid& grid = source_.cells.grid;
    const FieldPtr field =
        source_.values->kind == Node::Kind::field ? source_.values->field : nullptr;
    if (field && !field->is_computed() && !source_.cells.filter && !is_glimpse) {
      const auto resident = co_await session_.resident(field, footprint(*field, grid, block));
      if (const kernel::Addressing found = resident->address(grid, block); found.dense) {
        add(found.data, field->precision(), block);
        co_await session_.pause();
        co_return true;
      }
    }
    const Request request = Request::values({grid, block, source_.cells.filter}, source_.values);
    const auto pending = is_glimpse ? session_.ask(request) : session_.ask_once(request);
    const Result result = co_await pending;
    if (result.moments.count > 0) add(result.buffer->data(), precision_of(*result.buffer), block);
    co_return true;
  }

  BufferPtr finish() {
    BufferPtr sums = std::exchange(sums_, nullptr);
    if (source_.pooling == Pooling::presence) return sums;
    const BufferPtr means = session_.backend().allocate(Element::f64, pixels_);
    run(session_, kernel::PoolMeans{data_of<double>(sums), source_.pooling, data_of<double>(means)},
        one_line(pixels_));
    return means;
  }

 private:
  void add(const void* values, Precision precision, const Box& block) const {
    with_type(precision, [&]<class T>(T) {
      tables_->add(session_, static_cast<const T*>(values),
                   tables_->place_of(block, source_.cells.box), source_.pooling, *sums_);
    });
  }

  Session& session_;
  PaintSource source_;
  Index pixels_;
  std::shared_ptr<const PixelTables> tables_;
  std::vector<Box> blocks_;
  std::size_t next_ = 0;
  std::optional<Lookahead> lookahead_;
  BufferPtr sums_;
};

/// The cache's entry for a source's pixels, which is empty until a job has pooled all its blocks.
struct PooledPixels {
  mutable BufferPtr pixels;
};

Task<std::vector<BufferPtr>> pooled(Session& session, std::vector<PaintSource> sources,
                                    PixelSize size) {
  const bool is_glimpse = session.seen() < 1;
  std::vector<std::shared_ptr<const PooledPixels>> kept;
  std::map<std::size_t, BlockPooler> pools;
  for (const PaintSource& source : sources) {
    const Digest key = Digest::of("pooled", source.cells.key(), source.values->key, source.pooling,
                                  source.sampling.key, size.width, size.height);
    const std::size_t bytes = size.area() * (source.pooling == Pooling::presence ? 4 : 8);
    kept.push_back(session.memo<PooledPixels>(key, bytes, [] { return PooledPixels(); }));
    if (!kept.back()->pixels) pools.try_emplace(kept.size() - 1, session, source, size);
  }
  // The sources advance together, so that each block is read once even if the plane doesn't fit in
  // memory.
  const auto position = [](const auto& entry) { return entry.second.position(); };
  while (!pools.empty()) {
    BlockPooler& pool = std::ranges::min_element(pools, {}, position)->second;
    if (pool.has_ended()) break;
    try {
      co_await pool.add_next_block(is_glimpse);
    } catch (const Unfinished&) {
      if (!is_glimpse) throw;
      break;
    }
  }
  std::vector<BufferPtr> all;
  for (const auto& own : kept) all.push_back(own->pixels);
  for (auto& [n, pool] : pools) {
    all[n] = pool.finish();
    if (!is_glimpse) kept[n]->pixels = all[n];
  }
  co_return all;
}

}  // namespace

bool is_large_plane(const Cells& plane) { return cell_count(plane.box) > kMostCopiedCells; }

Sampling one_to_one(PixelSize size) {
  return {Layout::filling(size.width, 1, false), Layout::filling(size.height, size.width, false)};
}

const BufferPtr& PaintValues::ready_for(Picture& picture) const {
  sampling.apply(picture);
  return values;
}

Task<std::vector<PaintValues>> compute_paint_values(Session& session,
                                                    std::vector<PaintSource> sources,
                                                    PixelSize size) {
  std::vector<PaintValues> all;
  if (!sources.empty() && is_large_plane(sources[0].cells)) {
    const std::vector<BufferPtr> pixels = co_await pooled(session, sources, size);
    for (const BufferPtr& own : pixels) all.push_back({own, one_to_one(size)});
    co_return all;
  }
  std::vector<Session::Pending> pending;
  pending.reserve(sources.size());
  for (const PaintSource& source : sources)
    pending.push_back(session.ask(Request::values(source.cells, source.values)));
  for (std::size_t n = 0; n < sources.size(); ++n) {
    const Result own = co_await pending[n];
    all.push_back({own.buffer, sources[n].sampling});
  }
  co_return all;
}

}  // namespace sounder
