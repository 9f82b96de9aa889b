#pragma once

#include <array>
#include <concepts>
#include <functional>
#include <span>

#include "core/data/field.h"

namespace sounder {

/// A function of one value of each of some fields. It is compiled into a loop over a run of cells,
/// so that a cell costs no call.
class CellFormula {
 public:
  static constexpr int kRunCells = 256;
  /// Up to this many values of a cell stay in registers.
  static constexpr std::size_t kFewInputs = 8;
  using Run = std::array<double, kRunCells>;

  /// `function` is called from any thread.
  template <std::invocable<std::span<const double>> Function>
  CellFormula(Function function)  // NOLINT(google-explicit-constructor)
      : apply_([function](const Run* in, std::size_t inputs, Run& out) {
          loop(function, in, inputs, out.data());
        }) {}

  /// Writes the formula's values at the cells of `box` on `grid`, as `Field::read` does. Each input
  /// is repeated along the axes that it lacks. It works on all cores.
  void write(const std::vector<FieldPtr>& inputs, const Grid& grid, const Box& box,
             Precision precision, void* out) const;

 private:
  /// `in` has at least `kFewInputs` runs.
  template <class Function>
  static void loop(const Function& function, const Run* in, std::size_t inputs,
                   double* __restrict out) {
    if (inputs <= kFewInputs) {
      for (int i = 0; i < kRunCells; ++i) {
        const std::array<double, kFewInputs> at{in[0][i], in[1][i], in[2][i], in[3][i],
                                                in[4][i], in[5][i], in[6][i], in[7][i]};
        out[i] = function(std::span(at.data(), inputs));
      }
      return;
    }
    std::vector<double> at(inputs);
    for (int i = 0; i < kRunCells; ++i) {
      for (std::size_t k = 0; k < inputs; ++k) at[k] = in[k][i];
      out[i] = function(at);
    }
  }

  std::function<void(const Run*, std::size_t, Run&)> apply_;
};

}  // namespace sounder
