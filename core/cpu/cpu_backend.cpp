#include "core/cpu/cpu_backend.h"

#include <fmt/core.h>
#include <malloc.h>
#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>
#include <tbb/task_arena.h>
#include <unistd.h>

#include <cstring>

#include "core/cpu/change/cpu_change.h"
#include "core/cpu/cpu_arrays.h"
#include "core/cpu/cpu_bundles.h"
#include "core/cpu/cpu_correlation.h"
#include "core/cpu/cpu_filters.h"
#include "core/cpu/cpu_paint.h"
#include "core/cpu/cpu_scan.h"
#include "core/cpu/cpu_space.h"
#include "core/cpu/cpu_spectral.h"
#include "core/cpu/host_buffer.h"
#include "core/cpu/simd.h"

namespace sounder {
namespace {

using cpu::HostBuffer;

template <class T>
void add_margin(const T* bins, Index columns, Index rows, bool of_columns, T* sums) {
  for (Index row = 0; row < rows; ++row) {
    for (Index column = 0; column < columns; ++column) {
      sums[of_columns ? column : row] += bins[row * columns + column];
    }
  }
}

class CpuBackend final : public Backend {
 public:
  CpuBackend() {
    // A frame of a drag frees some buffers of a few megabytes, which the next needs again. By
    // default they would return to the system, and faulting them in would take a tenth of the
    // frame.
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
    provide(cpu::make_array_kernels());
    provide(cpu::make_bundle_kernels());
    provide(cpu::make_space_kernels());
    provide(cpu::make_change_kernels());
    provide(cpu::make_filter_kernels());
    provide(cpu::make_spectral_kernels());
    provide(cpu::make_correlation_kernels());
    provide(cpu::make_fourier_kernels());
  }

  std::string_view name() const override { return "cpu"; }
  std::string description() const override {
    return fmt::format("CPU, {} threads, {}", tbb::this_task_arena::max_concurrency(),
                       cpu::simd().instruction_set);
  }
  Buffer::Location location() const override { return Buffer::Location::host; }
  std::size_t capacity() const override {
    return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2;
  }
  Index block_cells() const override { return Index{1} << 22; }

  std::shared_ptr<Buffer> allocate(Element element, Index size) override {
    return std::make_shared<HostBuffer>(element, size);
  }

  BufferPtr upload(Element element, Index size, const void* data) override {
    const auto buffer = allocate(element, size);
    if (size > 0) std::memcpy(buffer->data(), data, buffer->bytes());
    return buffer;
  }

  void load(const Field& field, const Box& box, Buffer& buffer, Index offset) override {
    field.read(box, static_cast<char*>(buffer.data()) + offset * size_of(buffer.element()));
  }

  std::unique_ptr<Scan> scan(const Pass& pass) override { return cpu::make_scan(pass); }

  Moments summarize(const Buffer& bins) override {
    const void* data = bins.data();
    return tbb::parallel_deterministic_reduce(
        tbb::blocked_range<Index>(0, bins.size(), 1 << 16), Moments{},
        [&](const auto& range, Moments moments) {
          for (Index i = range.begin(); i < range.end(); ++i) {
            const double value = kernel::element_at(data, bins.element(), i);
            if (kernel::holds(value)) moments.add(value);
          }
          return moments;
        },
        [](Moments a, const Moments& b) {
          a.merge(b);
          return a;
        });
  }

  BufferPtr margin(const Buffer& bins, int columns, bool of_columns) override {
    const Index rows = bins.size() / columns;
    const auto sums = std::make_shared<HostBuffer>(bins.element(), of_columns ? columns : rows);
    const auto add = [&]<class T>(T) {
      add_margin(static_cast<const T*>(bins.data()), columns, rows, of_columns, sums->as<T>());
    };
    bins.element() == Element::count ? add(kernel::U64{}) : add(double{});
    return sums;
  }

  BufferPtr paint(const kernel::Shader& shader, const Buffer* under) override {
    const auto image =
        std::make_shared<HostBuffer>(Element::word, Index{shader.width} * shader.height);
    const auto* beneath =
        under != nullptr ? static_cast<const kernel::Rgba*>(under->data()) : nullptr;
    cpu::paint(shader, beneath, image->as<kernel::Rgba>());
    return image;
  }
};

}  // namespace

std::shared_ptr<Backend> make_cpu_backend() { return std::make_shared<CpuBackend>(); }

}  // namespace sounder
