#include "gpu/kernel_source.h"

#include <fmt/format.h>

#include <algorithm>

namespace sounder::gpu {
namespace {

constexpr std::string_view kFrame = R"(#include "gpu/device/scan.cuh"
using namespace sounder::gpu;
using namespace sounder::kernel;
struct Arguments {{
  Extent extent;
{inputs}{members}}};
extern "C" __global__ void __launch_bounds__(kScanThreads, 1)
scan(const __grid_constant__ Arguments a) {{
  const U32 cells = a.extent.cells;
  const U32 stride = gridDim.x * kScanThreads * kGroup;
  U32 first = (blockIdx.x * kScanThreads + threadIdx.x) * kGroup;
{before}  __syncthreads();
{loop}  __syncthreads();
{after}}}
)";

constexpr std::string_view kPlainLoop = R"(  for (; first < cells; first += stride) {{
{loads}#pragma unroll
    for (int i = 0; i < kGroup; ++i) {{
{steps}      const bool active = first + i < cells && {passes};
{always}      if (active) {{
{when_active}      }}
    }}
{stores}  }}
)";

// A warp takes a branch if any of its threads does, so a filter that keeps a tenth of the cells
// would save nothing. In this loop the cells that may pass queue up, and are read again when there
// are enough for a whole warp.
constexpr std::string_view kPackedLoop = R"(  Queue queue;
  const U32 lead = threadIdx.x % 32 * kGroup;
  for (bool more = first - lead < cells; more;) {{
{loads}#pragma unroll
    for (int i = 0; i < kGroup; ++i) {{
{screening}      queue.offer(first + i < cells && {may_pass}, first + i);
    }}
    first += stride;
    more = first - lead < cells;
    while (queue.length >= (more ? 32 : 1)) {{
      U32 cell = 0;
      if (!queue.take(cell)) continue;
{steps}      if ({passes}) {{
{when_active}      }}
    }}
  }}
)";

class Generator {
 public:
  Generator(const Pass& pass, const std::vector<bool>& dense, bool float_sums)
      : pass_(pass),
        instructions_(pass.program.instructions),
        dense_(dense),
        float_sums_(float_sums) {}

  std::string generate() {
    const int count = static_cast<int>(instructions_.size());
    for (int at = 0; at < count; ++at) declare(at);
    for (std::size_t s = 0; s < pass_.sinks.size(); ++s) sink(s);
    const bool packs = pass_.filter >= 0 && stores_.empty();
    const std::string loop = packs ? packed_loop() : plain_loop();
    return fmt::format(fmt::runtime(kFrame), fmt::arg("inputs", inputs_),
                       fmt::arg("members", members_), fmt::arg("before", before_),
                       fmt::arg("loop", loop), fmt::arg("after", after_));
  }

 private:
  using Kind = Instruction::Kind;

  const char* type(int at) const {
    return pass_.precision(at) == Precision::f32 ? "float" : "double";
  }

  std::string step(int at, const std::string& value) const {
    return fmt::format("      const {} v{} = {};\n", type(at), at, value);
  }

  void declare(int at) {
    const Instruction& own = instructions_[at];
    if (own.kind == Kind::input) inputs_ += fmt::format("  Addressing input{};\n", own.slot);
    if (own.kind == Kind::scalar) members_ += fmt::format("  {} scalar{};\n", type(at), at);
    if (own.kind == Kind::lasso) members_ += fmt::format("  Lasso<{}> lasso{};\n", type(at), at);
    if (own.kind == Kind::lookup) members_ += fmt::format("  Lookup table{};\n", at);
  }

  std::string plain_loop() {
    std::string steps;
    for (int at = 0; at < std::ssize(instructions_); ++at)
      steps += step(at, instructions_[at].kind == Kind::input ? of_group(at) : of_cell(at));
    return fmt::format(
        fmt::runtime(kPlainLoop), fmt::arg("loads", loads_), fmt::arg("steps", steps),
        fmt::arg("passes", pass_.filter < 0 ? "true" : fmt::format("v{} == 1", pass_.filter)),
        fmt::arg("always", always_), fmt::arg("when_active", when_active_),
        fmt::arg("stores", stores_));
  }

  std::string packed_loop() {
    std::string screening;
    // Marks the values that depend on a lasso. They are missing where its bounding box doesn't
    // settle them.
    std::vector<bool> unsure(pass_.filter + 1);
    for (int at = 0; at <= pass_.filter; ++at) {
      const Instruction& own = instructions_[at];
      const bool inherits = std::ranges::any_of(
          own.operands, [&](int operand) { return operand >= 0 && unsure[operand]; });
      unsure[at] = inherits || own.kind == Kind::lasso;
      screening += step(at, screened(at, inherits));
    }
    std::string steps;
    for (int at = 0; at < std::ssize(instructions_); ++at) steps += step(at, of_cell(at));
    const std::string passes = fmt::format("v{} == 1", pass_.filter);
    const bool sure = !unsure.back();
    return fmt::format(fmt::runtime(kPackedLoop), fmt::arg("loads", loads_),
                       fmt::arg("screening", screening), fmt::arg("steps", steps),
                       fmt::arg("may_pass", sure ? passes : fmt::format("v{} != 0", pass_.filter)),
                       fmt::arg("passes", sure ? "true" : passes),
                       fmt::arg("when_active", when_active_));
  }

  /// The logical operations are three-valued, and so carry "not known yet" through as it is.
  std::string screened(int at, bool of_unsure) {
    const Instruction& own = instructions_[at];
    const auto [a, b, c] = own.operands;
    if (own.kind == Kind::input) return of_group(at);
    if (!of_unsure && own.kind == Kind::lasso)
      return fmt::format("screen(a.lasso{}, v{}, v{})", at, a, b);
    const auto is = [&](Op op) { return own.kind == Kind::operation && own.op == op; };
    if (!of_unsure || own.kind == Kind::cast || is(Op::logical_and) || is(Op::logical_or) ||
        is(Op::logical_not))
      return of_cell(at);
    if (is(Op::is_true)) return fmt::format("present(v{0}) ? {1} : v{0}", a, of_cell(at));
    return fmt::format("missing<{}>()", type(at));
  }

  /// An expression for the instruction's value.
  std::string of_cell(int at) const {
    const Instruction& own = instructions_[at];
    const auto [a, b, c] = own.operands;
    switch (own.kind) {
      case Kind::input:
        return fmt::format("load_cell<{}, {}>(a.input{}, cell)", type(at), bool{dense_[own.slot]},
                           own.slot);
      case Kind::scalar: return fmt::format("a.scalar{}", at);
      case Kind::cast: return fmt::format("v{}", a);
      case Kind::lasso: return fmt::format("a.lasso{}.contains(v{}, v{}) ? 1 : 0", at, a, b);
      case Kind::lookup: return fmt::format("a.table{}.at(v{})", at, a);
      default:
        return fmt::format("apply<Op({})>(v{}, v{}, v{})", static_cast<int>(own.op), a, b, c);
    }
  }

  /// An input's value, from a group. The next group is loaded first, to keep the memory busy.
  std::string of_group(int at) {
    const int slot = instructions_[at].slot;
    const auto load = [&](const char* first) {
      return fmt::format("load_group<{}, {}>(a.input{}, {}, cells)", type(at), bool{dense_[slot]},
                         slot, first);
    };
    if (dense_[slot]) {
      before_ += fmt::format("  auto next{} = {};\n", slot, load("first"));
      loads_ += fmt::format("    const auto group{0} = next{0};\n", slot);
      loads_ += fmt::format("    if (first + stride < cells) next{} = {};\n", slot,
                            load("first + stride"));
    } else {
      loads_ += fmt::format("    const auto group{} = {};\n", slot, load("first"));
    }
    return fmt::format("group{}.cell[i]", slot);
  }

  void sink(std::size_t s) {
    const Sink& sink = pass_.sinks[s];
    const bool weighted = sink.weight >= 0;
    const std::string weight = weighted ? fmt::format("v{}", sink.weight) : "1";
    members_ += fmt::format("  SinkArguments sink{};\n", s);
    after_ += fmt::format("  sink{0}.close(a.sink{0});\n", s);
    switch (sink.kind) {
      case Request::Kind::count:
        before_ += fmt::format("  CountSink sink{};\n", s);
        when_active_ += fmt::format("        sink{}.add(true);\n", s);
        break;
      case Request::Kind::moments:
        before_ += float_sums_ && pass_.precision(sink.x) == Precision::f32
                       ? fmt::format("  FloatMomentsSink<{}> sink{};\n", weighted, s)
                       : fmt::format("  MomentsSink<{}, {}> sink{};\n", type(sink.x), weighted, s);
        when_active_ += fmt::format("        sink{}.add(v{}, {});\n", s, sink.x, weight);
        break;
      case Request::Kind::values:
        before_ += fmt::format("  ValuesSink<{}> sink{};\n", type(sink.x), s);
        always_ += fmt::format("      sink{}.add(i, active, v{});\n", s, sink.x);
        stores_ += fmt::format("    sink{0}.store(a.sink{0}, a.extent, first);\n", s);
        break;
      case Request::Kind::bins: {
        before_ += fmt::format("  {1} sink{0};\n  sink{0}.open(a.sink{0});\n", s,
                               weighted ? "WeightsSink" : "CountsSink");
        const std::string column = bin('x', s, sink.x);
        const std::string row = sink.y < 0 ? "0" : bin('y', s, sink.y);
        when_active_ += fmt::format("        sink{0}.add(a.sink{0}, {1}, {2}, a.x{0}.count{3});\n",
                                    s, column, row, weighted ? ", " + weight : "");
      }
    }
  }

  std::string bin(char axis, std::size_t s, int at) {
    members_ += fmt::format("  BinScale<{}> {}{};\n", type(at), axis, s);
    return fmt::format("a.{}{}.index(v{})", axis, s, at);
  }

  const Pass& pass_;
  const std::vector<Instruction>& instructions_;
  const std::vector<bool>& dense_;
  bool float_sums_;
  std::string inputs_, members_, before_, loads_, always_, when_active_, stores_, after_;
};

}  // namespace

std::string kernel_source(const Pass& pass, const std::vector<bool>& dense, bool float_sums) {
  return Generator(pass, dense, float_sums).generate();
}

}  // namespace sounder::gpu
