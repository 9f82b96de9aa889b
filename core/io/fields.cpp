#include "core/io/fields.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/base/digest.h"
#include "core/data/chunking.h"
#include "core/data/overview.h"
#include "core/data/repeated.h"

namespace sounder::io {
namespace {

/// Bounds the memory that a read needs beside its output.
constexpr Index kPieceCells = 1 << 18;
/// A mask is applied on all cores, which need larger pieces.
constexpr Index kMaskCells = 1 << 21;

template <class T>
T finite_or_missing(double value) {
  const T narrow = static_cast<T>(value);
  return std::abs(narrow) <= std::numeric_limits<T>::max() ? narrow
                                                           : std::numeric_limits<T>::quiet_NaN();
}

class Redescribed final : public Field, public Chunked, public HasOverview {
 public:
  Redescribed(FieldInfo info, FieldPtr source)
      : Field(info, identify(info.grid, *source)), source_(std::move(source)) {}

  void read(const Box& box, void* out) const override {
    if (cell_count(box) == 0) return;
    Box inner = source_->grid().whole();
    std::size_t d = 0;
    for (Range& range : inner) {
      if (range.count == 1) continue;
      while (grid().axes[d]->size == 1) ++d;
      range = box[d++];
    }
    source_->read(inner, out);
  }

  Chunking chunking() const override {
    const Chunking inner = chunking_of(*source_);
    if (inner.lengths.empty() || cell_count(grid().whole()) == 0) return {};
    Chunking own{std::vector<Index>(grid().rank(), 1), inner.readers};
    std::size_t d = 0;
    for (std::size_t s = 0; s < inner.lengths.size(); ++s) {
      if (source_->grid().axes[s]->size == 1) continue;
      while (grid().axes[d]->size == 1) ++d;
      own.lengths[d++] = inner.lengths[s];
    }
    return own;
  }

  FieldPtr overview() const override {
    const FieldPtr small = overview_of(*source_);
    const auto is_same = [&](Index back) {
      return grid().axes.end()[-back]->size == source_->grid().axes.end()[-back]->size;
    };
    if (!small || grid().rank() < 2 || !is_same(1) || !is_same(2)) return nullptr;
    return redescribed(small, overview_info(info(), *small));
  }

  const FieldPtr& source() const { return source_; }

 private:
  static std::uint64_t identify(const Grid& grid, const Field& source) {
    Digest digest = Digest::of("redescribed", source.id());
    for (const AxisPtr& axis : grid.axes) digest.add(axis->name, axis->size, axis->role);
    return digest.word();
  }

  FieldPtr source_;
};

class Calibrated final : public Field, public Chunked, public HasOverview {
 public:
  Calibrated(FieldPtr source, std::size_t dimension, std::vector<double> gains,
             std::vector<double> offsets)
      : Field(source->info(), identify(*source, dimension, gains, offsets)),
        source_(std::move(source)),
        dimension_(dimension),
        gains_(std::move(gains)),
        offsets_(std::move(offsets)) {}

  void read(const Box& box, void* out) const override {
    source_->read(box, out);
    const Index run = cell_count(Box(box.begin() + static_cast<Index>(dimension_) + 1, box.end()));
    with_type(precision(), [&]<class T>(T) {
      T* cells = static_cast<T*>(out);
      for (const T* end = cells + cell_count(box); cells != end;) {
        for (Index k = box[dimension_].begin; k < box[dimension_].end(); ++k, cells += run) {
          const double gain = gains_[k];
          const double offset = offsets_[k];
          if (gain == 1 && offset == 0) continue;
          for (Index i = 0; i < run; ++i) cells[i] = finite_or_missing<T>(cells[i] * gain + offset);
        }
      }
    });
  }

  Chunking chunking() const override { return chunking_of(*source_); }

  FieldPtr overview() const override {
    const FieldPtr small = dimension_ + 2 < grid().rank() ? overview_of(*source_) : nullptr;
    return small ? calibrated(small, dimension_, gains_, offsets_) : nullptr;
  }

 private:
  /// The id is made from the inputs, so that masking the same bands again finds the cached values.
  static std::uint64_t identify(const Field& source, std::size_t dimension,
                                const std::vector<double>& gains,
                                const std::vector<double>& offsets) {
    Digest digest = Digest::of("calibrated", source.id(), dimension);
    for (std::size_t k = 0; k < gains.size(); ++k) digest.add(gains[k], offsets[k]);
    return digest.word();
  }

  FieldPtr source_;
  std::size_t dimension_;
  std::vector<double> gains_;
  std::vector<double> offsets_;
};

/// For a mask whose axes are the last ones of the field.
class Masked final : public Field, public Chunked {
 public:
  Masked(FieldPtr source, FieldPtr mask)
      : Field(source->info()), source_(std::move(source)), mask_(std::move(mask)) {}

  void read(const Box& box, void* out) const override {
    source_->read(box, out);
    const Box plane(box.end() - static_cast<Index>(mask_->grid().rank()), box.end());
    const Index total = cell_count(box);
    Index first = 0;
    for (const Box& piece : split_box(plane, kMaskCells)) {
      const BroadcastValues mask(*mask_, mask_->grid(), piece);
      in_parallel(cell_count(piece), [&](Range part) {
        std::vector<double> kept(part.count);
        mask.copy(part, kept.data());
        with_type(precision(), [&]<class T>(T) {
          for (Index at = first + part.begin; at < total; at += cell_count(plane)) {
            T* cells = static_cast<T*>(out) + at;
            for (std::size_t i = 0; i < kept.size(); ++i) {
              const T value = cells[i];
              cells[i] = std::abs(kept[i]) > 0 ? value : std::numeric_limits<T>::quiet_NaN();
            }
          }
        });
      });
      first += cell_count(piece);
    }
  }

  Chunking chunking() const override { return chunking_of(*source_); }

 private:
  FieldPtr source_;
  FieldPtr mask_;
};

class Computed final : public Field {
 public:
  Computed(FieldInfo info, std::vector<FieldPtr> inputs, Formula formula)
      : Field(std::move(info)), inputs_(std::move(inputs)), formula_(std::move(formula)) {}
  Computed(FieldInfo info, std::vector<FieldPtr> inputs, Formula formula, std::uint64_t id)
      : Field(std::move(info), id), inputs_(std::move(inputs)), formula_(std::move(formula)) {}

  void read(const Box& box, void* out) const override {
    formula_.write(inputs_, grid(), box, precision(), out);
  }

 private:
  std::vector<FieldPtr> inputs_;
  Formula formula_;
};

class Picked final : public Field {
 public:
  Picked(FieldInfo info, std::uint64_t id, FieldPtr source, std::size_t dimension,
         std::function<Index(Index)> pick)
      : Field(std::move(info), id),
        source_(std::move(source)),
        dimension_(dimension),
        pick_(std::move(pick)) {}

  void read(const Box& box, void* out) const override {
    with_type(precision(), [&]<class T>(T) {
      T* next = static_cast<T*>(out);
      for (const Box& piece : split_box(box, kPieceCells)) {
        read_piece(piece, next);
        next += cell_count(piece);
      }
    });
  }

 private:
  template <class T>
  void read_piece(const Box& box, T* out) const {
    std::fill_n(out, cell_count(box), std::numeric_limits<T>::quiet_NaN());
    const Index size = source_->grid().axes[dimension_]->size;
    std::vector<Index> wanted;
    Index first = size;
    Index last = -1;
    for (Index i = box[dimension_].begin; i < box[dimension_].end(); ++i) {
      const Index old = wanted.emplace_back(pick_(i));
      if (old < 0 || old >= size) continue;
      first = std::min(first, old);
      last = std::max(last, old);
    }
    if (last < first || cell_count(box) == 0) return;
    Box hull = box;
    hull[dimension_] = {first, last - first + 1};
    std::vector<T> values(cell_count(hull));
    source_->read(hull, values.data());
    const Index run = cell_count(Box(box.begin() + static_cast<Index>(dimension_) + 1, box.end()));
    for (Index at = 0; at < std::ssize(values); at += hull[dimension_].count * run) {
      for (const Index old : wanted) {
        if (old >= first && old <= last) std::copy_n(&values[at + (old - first) * run], run, out);
        out += run;
      }
    }
  }

  FieldPtr source_;
  std::size_t dimension_;
  std::function<Index(Index)> pick_;
};

}  // namespace

FieldPtr redescribed(const FieldPtr& field, FieldInfo info) {
  const auto* wrapper = dynamic_cast<const Redescribed*>(field.get());
  info.precision = field->precision();
  return std::make_shared<Redescribed>(std::move(info), wrapper ? wrapper->source() : field);
}

FieldPtr calibrated(const FieldPtr& field, std::size_t dimension, std::vector<double> gains,
                    std::vector<double> offsets) {
  return std::make_shared<Calibrated>(field, dimension, std::move(gains), std::move(offsets));
}

FieldPtr masked(const FieldPtr& field, FieldPtr mask) {
  const std::vector<AxisPtr>& own = mask->grid().axes;
  if (!std::equal(own.rbegin(), own.rend(), field->grid().axes.rbegin())) {
    return computed(field->info(), {field, std::move(mask)}, [](std::span<const double> values) {
      return std::abs(values[1]) > 0 ? values[0] : NAN;
    });
  }
  return std::make_shared<Masked>(field, std::move(mask));
}

FieldPtr computed(FieldInfo info, std::vector<FieldPtr> inputs, Formula formula) {
  return std::make_shared<Computed>(std::move(info), std::move(inputs), std::move(formula));
}

FieldPtr derived(std::string_view recipe, FieldInfo info, std::vector<FieldPtr> inputs,
                 Formula formula) {
  std::erase_if(info.grid.axes, [&](const AxisPtr& axis) {
    return std::ranges::none_of(inputs, [&](const FieldPtr& input) {
      return input->grid().position(axis->name).has_value();
    });
  });
  Digest identity = Digest::of("derived", recipe, info.precision);
  for (const FieldPtr& input : inputs) identity.add(input->id());
  for (const AxisPtr& axis : info.grid.axes) identity.add(axis->name, axis->size, axis->role);
  return std::make_shared<Computed>(std::move(info), std::move(inputs), std::move(formula),
                                    identity.word());
}

FieldPtr picked(const FieldPtr& field, std::size_t dimension, AxisPtr axis, Digest recipe,
                std::function<Index(Index)> source) {
  recipe.add("picked", field->id(), dimension, axis->name, axis->size, axis->role);
  FieldInfo info = field->info();
  info.grid.axes[dimension] = std::move(axis);
  info.geometry = {};
  return std::make_shared<Picked>(std::move(info), recipe.word(), field, dimension,
                                  std::move(source));
}

FieldPtr shifted(const FieldPtr& field, std::size_t dimension, AxisPtr axis, Index by) {
  return picked(field, dimension, std::move(axis), Digest::of("shift", by),
                [by](Index i) { return i + by; });
}

FieldPtr picked(const FieldPtr& field, std::size_t dimension, AxisPtr axis,
                std::vector<Index> indices) {
  Digest recipe;
  for (const Index index : indices) recipe.add(index);
  return picked(field, dimension, std::move(axis), recipe,
                [list = std::move(indices)](Index i) { return list[i]; });
}

bool lies_within(const Grid& part, const Grid& whole) {
  return std::all_of(part.axes.begin(), part.axes.end(),
                     [&](const AxisPtr& axis) { return whole.position(axis->name).has_value(); });
}

}  // namespace sounder::io
