#include "core/cpu/machine.h"

#include <algorithm>

#include "core/compute/cache.h"
#include "core/kernel/lookup.h"

namespace sounder::cpu {

using Kind = Instruction::Kind;

template <class T>
Plan::LassoTables<T>::LassoTables(const std::vector<Point>& polygon)
    : vertices(lasso_vertices<T>(polygon)),
      tiles(kernel::kLassoTiles * kernel::kLassoTiles),
      lasso(kernel::outline_lasso(vertices.data(), static_cast<int>(polygon.size()))) {
  edges.resize(kernel::kLassoTiles * lasso.words);
  lasso.vertices = vertices.data();
  lasso.tiles = tiles.data();
  lasso.edges = edges.data();
  for (int row = 0; row < kernel::kLassoTiles; ++row) lasso.classify_row(row);
}

template <class T>
auto Plan::LassoTables<T>::of(const std::vector<Point>& polygon)
    -> std::shared_ptr<const LassoTables> {
  thread_local Cache recent(256 << 10);
  Digest key;
  for (const Point& vertex : polygon) key.add(vertex.x, vertex.y);
  auto tables = std::static_pointer_cast<LassoTables>(recent.find(key));
  if (!tables) {
    tables = std::make_shared<LassoTables>(polygon);
    recent.insert(key, tables, tables->tiles.size() + sizeof(kernel::U32) * tables->edges.size());
  }
  return tables;
}

Plan::Plan(const Pass& pass) : program_(pass.program) {
  const auto& instructions = program_.instructions;
  const int end = static_cast<int>(instructions.size());
  std::vector<int> last_use(end, end);
  for (int at = 0; at < end; ++at) {
    for (const int operand : instructions[at].operands) {
      if (operand >= 0 && instructions[operand].kind != Kind::scalar) last_use[operand] = at;
    }
  }
  for (const Sink& sink : pass.sinks) {
    for (const int output : {pass.filter, sink.x, sink.y, sink.weight}) {
      if (output >= 0) last_use[output] = end;
    }
  }

  std::vector<int> spare;
  for (int at = 0; at < end; ++at) {
    const Instruction& instruction = instructions[at];
    // Scalars are filled in once, so their registers are never shared.
    if (spare.empty() || instruction.kind == Kind::scalar) spare.push_back(register_count_++);
    registers_.push_back(spare.back());
    spare.pop_back();
    for (const int operand : instruction.operands) {
      if (operand < 0 || last_use[operand] != at) continue;
      spare.push_back(registers_[operand]);
      last_use[operand] = -1;
    }
    if (instruction.kind != Kind::lasso) continue;
    with_type(instruction.precision, [&]<class T>(T) {
      lassos_.emplace_back(LassoTables<T>::of(program_.polygons[instruction.slot]));
    });
  }
  for (const Instruction& instruction : instructions)
    filter_bounds_.push_back(find_filter_bounds(instruction));
}

std::optional<FilterBounds> Plan::find_filter_bounds(const Instruction& own) const {
  const int a = own.operands[0];
  const int b = own.operands[1];
  if (own.kind == Kind::lasso) {
    const auto bounds = [&](const auto& tables) {
      const auto& lasso = tables->lasso;
      return FilterBounds{
          a, b, {lasso.columns.low, lasso.columns.high}, {lasso.rows.low, lasso.rows.high}};
    };
    return std::visit(bounds, lassos_[own.slot]);
  }
  const auto is = [&](Op op) { return own.kind == Kind::operation && own.op == op; };
  if (own.kind == Kind::cast || is(Op::is_true)) return filter_bounds_[a];
  if (is(Op::logical_and)) return filter_bounds_[a] ? filter_bounds_[a] : filter_bounds_[b];
  if (!is(Op::logical_or) || !filter_bounds_[a] || !filter_bounds_[b]) return std::nullopt;
  const FilterBounds& first = *filter_bounds_[a];
  const FilterBounds& second = *filter_bounds_[b];
  if (first.x != second.x || first.y != second.y) return std::nullopt;
  const auto hull = [](Interval p, Interval q) {
    return Interval{std::min(p.low, q.low), std::max(p.high, q.high)};
  };
  return FilterBounds{first.x, first.y, hull(first.across, second.across),
                      hull(first.up, second.up)};
}

Machine::Machine(const Plan& plan) : plan_(plan), registers_(plan.register_count_) {
  const Program& program = plan.program_;
  for (const Instruction& instruction : program.instructions) {
    void* own = &registers_[plan.registers_[values_.size()]];
    values_.push_back(own);
    if (instruction.kind != Kind::scalar) continue;
    with_type(instruction.precision, [&]<class T>(T) {
      std::fill_n(static_cast<T*>(own), kChunk, static_cast<T>(program.scalars[instruction.slot]));
    });
  }
  for (const FieldPtr& field : program.inputs) input_sizes_.push_back(size_of(field->precision()));
}

void Machine::seek(const Block& block, Index first, int count) {
  block_ = &block;
  first_ = first;
  count_ = count;
  next_ = 0;
}

void Machine::seek(std::span<const void* const> inputs, int count) {
  block_ = nullptr;
  packed_ = inputs;
  count_ = count;
  next_ = 0;
}

void Machine::run_to(int end, bool prefetching) {
  const auto& instructions = plan_.program_.instructions;
  for (; next_ < end; ++next_) {
    if (prefetching) prefetch(next_, static_cast<int>(instructions.size()));
    with_type(instructions[next_].precision, [&]<class T>(T) { execute<T>(next_); });
  }
}

void Machine::prefetch(int part, int parts) const {
  constexpr int kLine = 64;
  const Index ahead = first_ + Index{2} * kChunk;
  if (block_ == nullptr || ahead + kChunk > block_->cells) return;
  for (std::size_t i = 0; i < input_sizes_.size(); ++i) {
    if (!block_->inputs[i].dense) continue;
    const char* chunk = static_cast<const char*>(block_->inputs[i].data) + ahead * input_sizes_[i];
    const int lines = kChunk * input_sizes_[i] / kLine;
    for (int line = part; line < lines; line += parts)
      __builtin_prefetch(chunk + line * kLine, 0, 2);
  }
}

template <class T>
void Machine::execute(int at) {
  const Instruction& instruction = plan_.program_.instructions[at];
  T* out = reinterpret_cast<T*>(&registers_[plan_.registers_[at]]);
  const auto operand = [&](int n) {
    return static_cast<const T*>(values_[instruction.operands[n]]);
  };
  switch (instruction.kind) {
    case Kind::scalar: break;
    case Kind::input: values_[at] = input(instruction.slot, out); break;
    case Kind::cast: {
      using From = std::conditional_t<sizeof(T) == 4, double, float>;
      simd().of<From>().cast(static_cast<const From*>(values_[instruction.operands[0]]), out);
      break;
    }
    case Kind::operation:
      simd().of<T>().operations[static_cast<int>(instruction.op)](operand(0), operand(1),
                                                                  operand(2), out);
      break;
    case Kind::lasso:
      simd().of<T>().inside(
          std::get<std::shared_ptr<const Plan::LassoTables<T>>>(plan_.lassos_[instruction.slot])
              ->lasso,
          operand(0), operand(1), out);
      break;
    case Kind::lookup: {
      const std::vector<float>& entries = plan_.program_.tables[instruction.slot];
      const kernel::Lookup table{entries.data(), static_cast<int>(entries.size())};
      std::transform(operand(0), operand(0) + count_, out,
                     [&](T share) { return table.at(share); });
      break;
    }
  }
}

template <class T>
const T* Machine::input(int slot, T* room) const {
  if (block_ == nullptr) return static_cast<const T*>(packed_[slot]);
  const kernel::Addressing& input = block_->inputs[slot];
  const T* data = static_cast<const T*>(input.data);
  if (input.dense && count_ == kChunk) return data + first_;
  if (input.term_count == 0) {
    std::fill_n(room, count_, *data);
    return room;
  }
  // The fastest term gives runs that repeat one element, or that advance evenly.
  const kernel::Addressing::Term& term = input.terms[0];
  const bool repeats = term.period.value > 1;
  const kernel::U32 length = repeats ? term.period.value : term.steps.value;
  for (int done = 0; done < count_;) {
    const auto cell = static_cast<kernel::U32>(first_ + done);
    const int run = static_cast<int>(std::min<Index>(count_ - done, length - cell % length));
    const T* from = data + input.offset(cell);
    if (repeats) {
      std::fill_n(room + done, run, *from);
    } else if (term.stride == 1) {
      std::copy_n(from, run, room + done);
    } else {
      for (int i = 0; i < run; ++i) room[done + i] = from[Index{i} * term.stride];
    }
    done += run;
  }
  return room;
}

template const float* Machine::input(int, float*) const;
template const double* Machine::input(int, double*) const;

}  // namespace sounder::cpu
