#include "core/data/memory_field.h"

#include <algorithm>
#include <utility>

namespace sounder {
namespace {

template <class T>
class MemoryField final : public Field {
 public:
  MemoryField(FieldInfo info, std::vector<T> values)
      : Field(std::move(info)), values_(std::move(values)) {}

  void read(const Box& box, void* out) const override {
    T* next = static_cast<T*>(out);
    if (box.empty()) {
      *next = values_[0];
    } else {
      copy(box, 0, 0, next);
    }
  }

 private:
  void copy(const Box& box, std::size_t d, Index outer, T*& next) const {
    const Index first = outer * grid().axes[d]->size + box[d].begin;
    if (d + 1 == box.size()) {
      next = std::copy_n(values_.begin() + first, box[d].count, next);
      return;
    }
    for (Index i = 0; i < box[d].count; ++i) copy(box, d + 1, first + i, next);
  }

  std::vector<T> values_;
};

}  // namespace

FieldPtr memory_field(FieldInfo info, std::vector<float> values) {
  info.precision = Precision::f32;
  return std::make_shared<MemoryField<float>>(std::move(info), std::move(values));
}

FieldPtr memory_field(FieldInfo info, std::vector<double> values) {
  info.precision = Precision::f64;
  return std::make_shared<MemoryField<double>>(std::move(info), std::move(values));
}

}  // namespace sounder
