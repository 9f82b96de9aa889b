#pragma once

#include <stdexcept>
#include <typeindex>

#include "core/compute/pass.h"

namespace sounder {

class Crew;

/// A device failed, or ran out of memory. The work can be done again on the CPU.
class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// This machine has no GPU that could be used, as opposed to one that failed.
class NoDevice : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

/// Bytes that have crossed between host and device.
struct Traffic {
  std::uint64_t to_device = 0;
  std::uint64_t to_host = 0;
};

/// A pass under way: partial results that take in one block after another.
class Scan {
 public:
  virtual ~Scan() = default;
  virtual void feed(const Block& block) = 0;
  /// A copy of what one sink holds so far. Values beyond the last block that was fed are missing.
  virtual Result peek(std::size_t sink) = 0;
  /// One result for each sink.
  virtual std::vector<Result> finish() = 0;
};

/// Coarse operations on one kind of processor, called from one thread. Each is short, so that
/// the scheduler can stop or switch between them. They throw DeviceError or std::bad_alloc.
class Backend {
 public:
  virtual ~Backend() = default;

  /// "cpu" or "cuda", as on the command line.
  virtual std::string_view name() const = 0;
  /// The hardware, for people.
  virtual std::string description() const = 0;
  virtual Buffer::Location location() const = 0;
  /// Bytes of fields that it is reasonable to keep in its memory.
  virtual std::size_t capacity() const = 0;
  /// The number of cells in a block that this back end works best on.
  virtual Index block_cells() const = 0;
  /// Any thread.
  virtual Traffic traffic() const { return {}; }

  virtual std::shared_ptr<Buffer> allocate(Element element, Index size) = 0;
  virtual BufferPtr upload(Element element, Index size, const void* data) = 0;
  /// Reads a box of a field into `buffer`, from element `offset` on. Any thread, and several at
  /// once; but each buffer is filled from its start. Throws DataError too.
  virtual void load(const Field& field, const Box& box, Buffer& buffer, Index offset) = 0;

  /// `pass` outlives the scan.
  virtual std::unique_ptr<Scan> scan(const Pass& pass) = 0;

  /// The moments of the bins that aren't zero.
  virtual Moments summarize(const Buffer& bins) = 0;
  /// The sum of each column, or else of each row, of bins that are `columns` wide.
  virtual BufferPtr margin(const Buffer& bins, int columns, bool of_columns) = 0;
  /// A new image: `under`, or transparency if that is null, with one more layer of paint on top.
  virtual BufferPtr paint(const kernel::Shader& shader, const Buffer* under) = 0;
  /// Waits until all buffers hold their results.
  virtual void synchronize() {}

  /// The other devices or ranks that passes are offered to first; or null.
  Crew* crew() const { return crew_.get(); }
  void set_crew(std::shared_ptr<Crew> crew) { crew_ = std::move(crew); }

  /// This back end's implementation of a family of operations, such as ArrayKernels. Each family's
  /// interface is declared beside the code that uses it.
  template <class Kernels>
  Kernels& kernels() const {
    return *static_cast<Kernels*>(kernels_.at(typeid(Kernels)).get());
  }

 protected:
  /// Registers an implementation for `kernels`. Call it from the constructor. The object must be
  /// cheap to construct, since that happens at every start of the program.
  template <class Kernels>
  void provide(std::unique_ptr<Kernels> own) {
    kernels_[typeid(Kernels)] = std::move(own);
  }

 private:
  std::map<std::type_index, std::shared_ptr<void>> kernels_;
  std::shared_ptr<Crew> crew_;
};

}  // namespace sounder
