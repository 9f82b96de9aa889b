#include "core/cpu/sieve.h"

#include <algorithm>

namespace sounder::cpu {

Sieve::Sieve(const Program& program, const FilterBounds& filter_bounds)
    : program_(program),
      bounds_(filter_bounds),
      queues_(program.inputs.size()),
      served_(queues_.size()) {}

void Sieve::add(Machine& machine) {
  const int inputs = static_cast<int>(queues_.size());
  machine.run_to(std::max(bounds_.x, bounds_.y) + 1, false);
  machine.prefetch(0, inputs + 1);
  with_type(program_.instructions[bounds_.x].precision, [&]<class T>(T) {
    simd().of<T>().within(bounds_.across, bounds_.up,
                          static_cast<const T*>(machine.value(bounds_.x)),
                          static_cast<const T*>(machine.value(bounds_.y)), within_.data());
  });
  std::fill(within_.begin() + machine.count(), within_.end(), 0.0F);
  int added = 0;
  for (int slot = 0; slot < inputs; ++slot) {
    machine.prefetch(slot + 1, inputs + 1);
    with_type(program_.inputs[slot]->precision(), [&]<class T>(T) {
      alignas(64) T gathered[kChunk];
      added = simd().of<T>().pack(machine.input(slot, gathered), within_.data(),
                                  reinterpret_cast<T*>(queues_[slot].data()) + waiting_);
    });
  }
  waiting_ += added;
}

void Sieve::serve(Machine& machine) {
  // Take cells from the end of the queue, so that the remaining ones needn't move.
  const int count = std::min(waiting_, kChunk);
  waiting_ -= count;
  for (std::size_t slot = 0; slot < queues_.size(); ++slot) {
    served_[slot] = reinterpret_cast<const char*>(queues_[slot].data()) +
                    waiting_ * size_of(program_.inputs[slot]->precision());
  }
  machine.seek(served_, count);
}

}  // namespace sounder::cpu
