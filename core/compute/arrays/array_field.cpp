#include "core/compute/arrays/array_field.h"

#include <algorithm>
#include <cmath>

#include "core/compute/boxes.h"

namespace sounder {
namespace {

/// The cells of `box` on the whole grid, from `part`, which lies on the spans alone.
Task<BufferPtr> padded(Session& session, FieldPtr part, Scope spans, Box box) {
  const Grid& grid = part->grid();
  Box known = box;
  std::vector<Index> offsets(box.size());
  for (std::size_t d = 0; d < box.size(); ++d) {
    const auto span = spans.find(grid.axes[d]->name);
    if (span == spans.end()) continue;
    const auto [origin, length] = span->second;
    const Index first = std::clamp<Index>(box[d].begin - origin, 0, length);
    known[d] = {first, std::clamp<Index>(box[d].end() - origin, first, length) - first};
    offsets[d] = box[d].begin - origin - first;
  }
  BufferPtr values = co_await values_of(session, load(part), grid, known);
  if (!values) values = session.backend().allocate(element_of(part->precision()), 0);
  for (std::size_t d = 0; d < box.size(); ++d) {
    if (known[d].count == box[d].count) continue;
    values = shifted(session, *values, lines_of(known, d), box[d].count, offsets[d], NAN);
    known[d].count = box[d].count;
  }
  co_return values;
}

Task<BufferPtr> with_halo(Session& session, ArrayInfo info, Index reach, std::string round,
                          Computation make, Box box) {
  Box wide = box;
  for (const auto& [axis, span] : info.spans) {
    Range& own = wide[*info.grid.position(axis)];
    own = axis == round ? span : widened(own, reach, span);
  }
  BufferPtr values = co_await make(session, wide);
  for (std::size_t d = 0; d < box.size(); ++d) {
    if (wide[d] == box[d]) continue;
    values = shifted(session, *values, lines_of(wide, d), box[d].count,
                     box[d].begin - wide[d].begin, NAN);
    wide[d] = box[d];
  }
  co_return values;
}

}  // namespace

kernel::Lines lines_of(const Box& box, std::size_t dimension) {
  const auto at = box.begin() + static_cast<Index>(dimension);
  return {cell_count({box.begin(), at}), at->count, cell_count({at + 1, box.end()})};
}

BufferPtr shifted(Session& session, const Buffer& in, const kernel::Lines& from, Index length,
                  Index offset, std::optional<double> edge) {
  const kernel::Lines to = from.of_length(length);
  const auto out = session.backend().allocate(in.element(), to.size());
  with_type(precision_of(in), [&]<class T>(T) {
    const T beyond = kernel::finite_or_missing(static_cast<T>(edge.value_or(0)));
    run(session,
        kernel::Shift<T>{data_of<T>(in), from, data_of<T>(*out), to, offset, !edge, beyond}, to);
  });
  return out;
}

Expr array_field(const ArrayInfo& info, Computation make) {
  Digest key = info.key;
  Grid spanned = info.grid;
  std::set<std::string> whole;
  bool is_part = false;
  for (AxisPtr& axis : spanned.axes) {
    key.add(axis->name);
    const auto span = info.spans.find(axis->name);
    if (span == info.spans.end()) continue;
    whole.insert(axis->name);
    key.add(span->second.begin, span->second.count);
    is_part = is_part || span->second.count < axis->size;
    axis = std::make_shared<Axis>(Axis{axis->name, span->second.count, axis->role});
  }
  const char* name = "a step along an axis";
  const FieldPtr part = computed_field(
      {name, is_part ? spanned : info.grid, info.precision}, key, std::move(whole),
      [make = std::move(make), info](Session& session, Box box) {
        for (const auto& [axis, span] : info.spans)
          box[*info.grid.position(axis)].begin += span.begin;
        return make(session, std::move(box));
      },
      info.divisible);
  if (!is_part) return load(part);
  return load(computed_field({name, info.grid, info.precision}, key.add("padded"), {},
                             [part, spans = info.spans](Session& session, Box box) {
                               return padded(session, part, spans, std::move(box));
                             }));
}

Expr local_array_field(ArrayInfo info, Index reach, std::string round, Computation make) {
  info.divisible = true;
  return array_field(info, [info, reach, round = std::move(round), make = std::move(make)](
                               Session& session, Box box) {
    return with_halo(session, info, reach, round, make, std::move(box));
  });
}

}  // namespace sounder
