// The tallies that answer requests.

#include <bit>
#include <cmath>

#include "core/compute/drag/sweep.h"
#include "core/compute/drag/tally.h"
#include "core/compute/lookahead.h"
#include "core/lang/arithmetic.h"

namespace sounder {
namespace {

kernel::Gathered gathered(const BufferPtr& values) {
  return {data_of<void>(values), values && values->element() == Element::f64};
}

/// Keeps the moments of each bundle, and merges them anew for every result. So nothing is ever
/// subtracted: a minimum couldn't be, and sums would drift.
class MomentsTally final : public DragTally {
 public:
  MomentsTally(Session& session, const PlaneIndex& index, const Request& request)
      : x_(request.x), weight_(request.weight), count_(index.bundle_count()) {
    session.blocks().cache().make_room(bytes());
    table_ = session.backend().allocate(Element::f64, static_cast<Index>(bytes() / 8));
  }

  std::size_t bytes() const override { return count_ * sizeof(Moments); }

  Task<bool> take(Session& session, BundleSweep& sweep) override {
    const Precision precision = x_ ? x_->precision : Precision::f32;
    const BufferPtr values = co_await sweep.values(x_, precision);
    const BufferPtr weights = co_await sweep.values(weight_, Precision::f64);
    session.backend().kernels<BundleKernels>().sum_bundles(
        sweep.picks(), sweep.marks(), gathered(values), data_of<double>(weights),
        data_of<Moments>(table_));
    co_return true;
  }

  std::any result(Session& session, const Buffer* sides) override {
    return Result{session.backend().kernels<BundleKernels>().merge_bundles(
        data_of<Moments>(table_), sides != nullptr ? data_of<kernel::Side>(*sides) : nullptr,
        count_)};
  }

 private:
  Expr x_;
  Expr weight_;
  kernel::U32 count_;
  BufferPtr table_;
};

class BinsTally final : public DragTally {
 public:
  /// `bins` has its digits and their scales set.
  BinsTally(Session& session, const Request& request, const kernel::ExactBins& bins)
      : request_(request), pass_(fuse({&request})), bins_(bins) {
    bins_.columns = request.x_bins.count;
    bins_.bins = static_cast<int>(pass_.sinks[0].bin_count());
    session.blocks().cache().make_room(bytes());
    sums_ = session.backend().kernels<BundleKernels>().zeros(bins_.size());
    bins_.sums = data_of<long long>(sums_);
  }

  std::size_t bytes() const override { return bins_.size() * sizeof(*bins_.sums); }

  Task<bool> take(Session& session, BundleSweep& sweep) override {
    const Sink& sink = pass_.sinks[0];
    const kernel::GatheredAxis x = co_await axis(sweep, request_.x, sink.x, sink.x_bins);
    const kernel::GatheredAxis y = co_await axis(sweep, request_.y, sink.y, sink.y_bins);
    const BufferPtr weights = co_await sweep.values(request_.weight, Precision::f64);
    session.backend().kernels<BundleKernels>().move_bins(
        bins_, sweep.marks(), sweep.picks().cells(), x, y, data_of<double>(weights));
    co_return true;
  }

  std::any result(Session& session, const Buffer* /*sides*/) override {
    Result result;
    result.buffer =
        session.backend().kernels<BundleKernels>().read_bins(bins_, pass_.element(pass_.sinks[0]));
    sums_->read({bins_.size() - 1, 1}, &result.moments.count);
    return result;
  }

 private:
  /// In the precision and with the edges that a pass has.
  Task<kernel::GatheredAxis> axis(BundleSweep& sweep, Expr value, int instruction,
                                  BinAxis bins) const {
    kernel::GatheredAxis own{};
    if (!value) co_return own;
    own.values = gathered(co_await sweep.values(value, pass_.precision(instruction)));
    if (own.values.wide) own.wide = bin_scale<double>(bins);
    if (!own.values.wide) own.narrow = bin_scale<float>(bins);
    co_return own;
  }

  Request request_;
  Pass pass_;
  kernel::ExactBins bins_;
  BufferPtr sums_;
};

/// Digits that hold every weight of the cells to 46 bits, if there are such.
Task<std::optional<kernel::ExactBins>> digits_for(Session& session, Cells cells, Expr weight) {
  constexpr int kKeptBits = 46;
  cells.filter = nullptr;
  const Expr size = unary(Op::abs, weight);
  const auto pending =
      session.ask_once(Request::moments(cells, only_where(is_less(constant(0), size), size)));
  const Moments sizes = (co_await pending).moments;
  const int top = sizes.count > 0 ? std::ilogb(sizes.high) + 1 : 0;
  const int bottom = (sizes.count > 0 ? std::ilogb(sizes.low) : 0) - kKeptBits;
  const int bits = 62 - static_cast<int>(std::bit_width<std::uint64_t>(cell_count(cells.box)));
  kernel::ExactBins bins{};
  bins.digits = (top - bottom + bits - 1) / bits;
  bins.scale = std::ldexp(1, bits - top);
  bins.base = std::ldexp(1, bits);
  if (bins.digits > kernel::ExactBins::kMostDigits || std::abs(top) > 900) co_return std::nullopt;
  co_return bins;
}

Task<std::unique_ptr<DragTally>> make_tally(Session& session, const PlaneIndex& index,
                                            Request request) {
  if (request.kind != Request::Kind::bins)
    co_return std::make_unique<MomentsTally>(session, index, request);
  constexpr std::size_t kMostBinBytes = kernel::ExactBins::kMostDigits * sizeof(long long);
  if (kMostBinBytes * request.x_bins.count * request.y_bins.count > session.blocks().budget() / 2)
    co_return nullptr;
  std::optional<kernel::ExactBins> bins = kernel::ExactBins{.digits = 1};
  if (request.weight) bins = co_await digits_for(session, request.cells, request.weight);
  if (!bins) co_return nullptr;
  co_return std::make_unique<BinsTally>(session, request, *bins);
}

}  // namespace

TallyOrder tally_order(const Request& request) {
  Request sums = request;
  sums.cells = {};
  return {request.cells, sums.key(), inputs_of(sums),
          [request](Session& session, const PlaneIndex& index) {
            return make_tally(session, index, request);
          }};
}

}  // namespace sounder
