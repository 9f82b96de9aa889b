#pragma once

#include "core/compute/session.h"

namespace sounder::spectral {

/// Where arrays with numbers for each pixel are kept.
enum class PixelStorage : std::uint8_t { memory, disk };

/// Zeroed bytes on the host. Those on disk are a mapped scratch file, of which only the pages that
/// were touched since the last `rest` count as the program's memory.
class PixelBytes {
 public:
  /// Throws DataError if the disk is full.
  PixelBytes(std::size_t count, PixelStorage keeping);

  void rest() const;

 protected:
  void* start() const { return start_.get(); }

 private:
  std::shared_ptr<void> start_;
  std::size_t mapped_ = 0;
};

/// Copies share their values.
template <class T>
class PixelArray : public PixelBytes {
 public:
  explicit PixelArray(Index size = 0, PixelStorage keeping = PixelStorage::memory)
      : PixelBytes(size * sizeof(T), keeping), size_(size) {}

  Index size() const { return size_; }
  T* data() const { return static_cast<T*>(start()); }
  T& operator[](Index n) const { return data()[n]; }

 private:
  Index size_;
};

/// Numbers of pixels, in ascending order.
using PixelList = PixelArray<std::int32_t>;

PixelList pixel_list(const std::vector<Index>& pixels);

/// Goes through pixels in parts, which are short enough to keep to the memory and to be cancelled
/// between. `arrays` are those that the work touches.
class PixelWalk {
 public:
  using Work = std::function<void(Range)>;

  template <class... Arrays>
  explicit PixelWalk(Session& session, const Arrays&... arrays)
      : session_(session), arrays_{&arrays...} {}

  void add(const PixelBytes& array) { arrays_.push_back(&array); }

  /// Through the pixels from 0 up to `count`.
  Task<bool> through(Index count, Work work) const;
  /// Through the positions in a list.
  Task<bool> through(const PixelList& list, Work work) const;

 private:
  Session::Pending rest() const;

  Session& session_;
  std::vector<const PixelBytes*> arrays_;
};

}  // namespace sounder::spectral
