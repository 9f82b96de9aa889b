#pragma once

#include "gpu/device_buffer.h"
#include "gpu/scan_kernels.h"

namespace sounder::gpu {

/// Moments in device memory: for each of several totals, one partial for each multiprocessor.
class Partials {
 public:
  Partials(const DevicePtr& device, int totals);

  int length() const { return device_->properties().multiProcessorCount; }
  Moments* of(int total) const { return memory_->as<Moments>() + Index{total} * length(); }
  /// Merges on the device, and fetches just the totals.
  std::vector<Moments> merge() const;

 private:
  DevicePtr device_;
  int totals_;
  std::shared_ptr<DeviceBuffer> memory_;
};

/// Runs a pass as one generated kernel, launched once for each block. `lassos` caches the tables of
/// recent lassos.
std::unique_ptr<Scan> make_scan(const DevicePtr& device, ScanKernels& kernels, Cache& lassos,
                                const Pass& pass);

}  // namespace sounder::gpu
