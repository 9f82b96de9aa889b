#include "core/cluster/share_order.h"

#include <algorithm>

#include "core/change/path_math.h"
#include "core/change/paths.h"
#include "core/compute/boxes.h"
#include "core/state/derive.h"
#include "core/state/program.h"

namespace sounder::cluster {

using change::Preparation;

template <>
constexpr std::optional kLast<Combine> = Combine::intersect;
template <>
constexpr std::optional kLast<Brush::Shape> = Brush::Shape::lasso;
template <>
constexpr std::optional kLast<change::Direction> = change::Direction::increase;
template <>
constexpr std::optional kLast<change::Settings::Method> = change::Settings::Method::paths;
template <>
constexpr std::optional kLast<Preparation::Period> = Preparation::Period::season;
template <>
constexpr std::optional kLast<Preparation::Summary> = Preparation::Summary::maximum;

void members(auto& wire, Brush& own) { wire(own.shape, own.x, own.y, own.points); }

void members(auto& wire, Step& own) {
  bool is_text = std::holds_alternative<std::string>(own.test);
  wire(own.combine, is_text);
  if (is_text && !std::holds_alternative<std::string>(own.test)) own.test = std::string();
  std::visit([&](auto& test) { wire(test); }, own.test);
}

void members(auto& wire, change::Settings& own) {
  Preparation& series = own.preparation;
  change::RegionRule& regions = own.regions;
  change::PathRule& paths = own.paths;
  wire(own.method, series.variable, series.mask, series.period, series.summary, series.first_month,
       series.last_month);
  wire(regions.direction, regions.rate, regions.height, regions.width);
  wire(paths.along, paths.direction, paths.abrupt, paths.in_percent, paths.sameness);
}

/// What a search on the command line depends on.
void members(auto& wire, Document& own) {
  UserProgram& program = own.definitions.edit<UserProgram>();
  wire(own.cuts, own.narrowing, program.text, program.parameters,
       own.definitions.edit<change::Settings>());
}

void members(auto& wire, ShareOrder& own) {
  wire(own.share.cells, own.share.step, own.steps.prefix, own.steps.shift);
}

namespace {

Task<std::string> count_share(Session& session, const change::Plan& plan, const ShareOrder& order) {
  const Expr value = co_await plan.series.resolved(session);
  const change::Direction direction = change::settings_of(*order.document).paths.direction;
  std::vector<std::uint64_t> counts(change::kStepBins);
  for (const Box& tile : plan.tiles) {
    const std::vector<std::uint64_t> own = co_await change::count_steps(
        session, value, plan.space, tile, direction, order.steps.prefix, order.steps.shift);
    std::ranges::transform(own, counts, counts.begin(), std::plus());
  }
  co_return pack(counts);
}

}  // namespace

Task<change::Plan> plan_share(Session& session, const Document& document, change::Share share) {
  const change::Settings& settings = change::settings_of(document);
  change::Series series = change::series_of(document);
  if (settings.method == change::Settings::Method::paths) {
    return make_plan(session, std::move(series), settings.paths, {}, std::move(share));
  }
  return make_plan(session, std::move(series), settings.regions, std::move(share));
}

void ShareOrder::put(Packer& out) const {
  // A copy, since packing adds the definitions that it lacks.
  out(Document(*document), *this);
}

Task<std::string> ShareOrder::perform(Session& session) const {
  Task<change::Plan> planning = plan_share(session, *document, share);
  const change::Plan plan = co_await planning;
  if (steps.shift >= 0) co_return co_await count_share(session, plan, *this);
  std::uint64_t present = 0;
  Packer out;
  out.raw(&present, 1);
  const Interval unreported;
  for (const Box& tile : plan.tiles) {
    const change::TileResult own = co_await plan.search(session, tile, unreported);
    present += own.present;
    out.raw(own.findings.data(), own.findings.size());
  }
  std::memcpy(out.bytes.data(), &present, sizeof(present));
  co_return std::move(out.bytes);
}

OrderPtr take_search(Unpacker& in, const CataloguePtr& data) {
  const auto document = std::make_shared<Document>();
  auto order = std::make_shared<ShareOrder>();
  in(*document, *order);
  document->inputs = {{kMainName, {}, data->data(), data->data()}};
  for (const auto& [name, range] : document->cuts) {
    const AxisPtr axis = data->data()->find_axis(name);
    require(axis && lies_in({range}, {{0, axis->size}}));
  }
  require(!change::settings_of(*document).preparation.variable.empty() && order->steps.shift < 64);
  derive(*document);
  require(lies_in(order->share.cells, change::series_of(*document).cells().box) &&
          cell_count(order->share.cells) > 0);
  order->document = document;
  return order;
}

}  // namespace sounder::cluster
