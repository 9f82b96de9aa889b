// Counts, moments and bins, from a team's workers.

#include <algorithm>
#include <bit>

#include "core/cluster/deal.h"
#include "core/cluster/team.h"

namespace sounder::cluster {

template <>
constexpr std::optional kLast<Request::Kind> = Request::Kind::bins;

void members(auto& wire, BinAxis& own) { wire(own.range.low, own.range.high, own.count); }

namespace {

Workload workload_of(const std::vector<Request>& requests) {
  Workload workload{requests.front().cells};
  for (const Request& own : requests) {
    workload.expressions.insert(workload.expressions.end(), {own.x, own.y, own.weight});
  }
  return workload;
}

/// One request's result so far, on the host. Only bins that aren't empty travel.
class Tally {
 public:
  explicit Tally(const Request& request)
      : size_(request.kind == Request::Kind::bins
                  ? Index{request.x_bins.count} * request.y_bins.count
                  : 0),
        weighted_(request.weight != nullptr) {}

  void add(const Result& result) {
    moments_.merge(result.moments);
    if (size_ == 0) return;
    std::vector<std::uint64_t> words = result.buffer->to_vector<std::uint64_t>();
    if (words_.empty()) return words_.swap(words);
    for (Index bin = 0; bin < size_; ++bin) add(bin, words[bin]);
  }

  void put(Packer& out) const {
    out.raw(&moments_, 1);
    Packer gaps;
    Packer amounts;
    for (Index bin = 0, next = 0; bin < std::ssize(words_); ++bin) {
      if (words_[bin] == 0) continue;
      gaps(bin - std::exchange(next, bin + 1));
      weighted_ ? amounts(std::bit_cast<double>(words_[bin])) : amounts(words_[bin]);
    }
    out(gaps.bytes, amounts.bytes);
  }

  void add(Unpacker& in) {
    Moments moments{};
    in.raw(&moments, 1);
    moments_.merge(moments);
    words_.resize(size_);
    const auto gap_bytes = in.get<std::string>();
    const auto amount_bytes = in.get<std::string>();
    Unpacker gaps(gap_bytes);
    Unpacker amounts(amount_bytes);
    for (Index bin = 0; !gaps.rest().empty(); ++bin) {
      const auto gap = gaps.get<Index>();
      require(gap >= 0 && gap < size_ - bin);
      bin += gap;
      add(bin, weighted_ ? std::bit_cast<std::uint64_t>(amounts.get<double>())
                         : amounts.get<std::uint64_t>());
    }
  }

  Result finish(Backend& backend) const {
    if (size_ == 0) return {moments_};
    return {moments_,
            backend.upload(weighted_ ? Element::f64 : Element::count, size_, words_.data())};
  }

 private:
  void add(Index bin, std::uint64_t word) {
    std::uint64_t& own = words_[bin];
    own =
        weighted_
            ? std::bit_cast<std::uint64_t>(std::bit_cast<double>(own) + std::bit_cast<double>(word))
            : own + word;
  }

  Index size_;
  bool weighted_;
  Moments moments_{};
  /// Counts, or the bits of doubles.
  std::vector<std::uint64_t> words_;
};

struct Reduction final : Order {
  Kind kind() const override { return Kind::reduce; }

  void put(Packer& out) const override {
    workload_of(requests).put(out, *data);
    for (const Request& own : requests) out(own.kind, own.x_bins, own.y_bins);
    out(boxes);
  }

  Task<std::string> perform(Session& session) const override {
    std::vector<Tally> tallies(requests.begin(), requests.end());
    for (const Box& box : boxes) {
      std::vector<Session::Pending> pending;
      for (Request own : requests) {
        own.cells.box = box;
        pending.push_back(session.ask_once(own));
      }
      for (std::size_t n = 0; n < pending.size(); ++n) {
        const Result result = co_await pending[n];
        tallies[n].add(result);
      }
    }
    Packer out;
    for (const Tally& tally : tallies) tally.put(out);
    co_return std::move(out.bytes);
  }

  CataloguePtr data;
  std::vector<Request> requests;
  std::vector<Box> boxes;
};

class Gathering final : public Crew::DealtPass {
 public:
  Gathering(OrderBatch round, const std::vector<Request>& requests, Backend& backend)
      : round_(std::move(round)),
        tallies_(requests.begin(), requests.end()),
        cells_(cell_count(requests.front().cells.box)),
        backend_(backend) {}

  bool step() override {
    // The first step doesn't wait, so that a frame's other orders leave at once too.
    if (!std::exchange(begun_, true)) return false;
    return round_.step([&](std::string_view reply) {
      Unpacker in(reply);
      for (Tally& tally : tallies_) tally.add(in);
    });
  }

  Index cells_done() const override {
    return static_cast<Index>(round_.progress() * static_cast<double>(cells_));
  }

  std::vector<Result> finish() override {
    std::vector<Result> results;
    results.reserve(tallies_.size());
    for (const Tally& tally : tallies_) results.push_back(tally.finish(backend_));
    return results;
  }

 private:
  OrderBatch round_;
  std::vector<Tally> tallies_;
  Index cells_;
  Backend& backend_;
  bool begun_ = false;
};

}  // namespace

OrderPtr take_reduction(Unpacker& in, const CataloguePtr& data) {
  const Workload workload = Workload::take(in, *data);
  const std::vector<Expr>& all = workload.expressions;
  require(!all.empty() && all.size() % 3 == 0);
  auto order = std::make_shared<Reduction>();
  order->data = data;
  for (std::size_t n = 0; n < all.size(); n += 3) {
    Request own{in.get<Request::Kind>(), workload.cells, all[n], all[n + 1], all[n + 2]};
    in(own.x_bins, own.y_bins);
    require((own.x || own.kind == Request::Kind::count) && own.x_bins.count > 0 &&
            own.y_bins.count > 0 && Index{own.x_bins.count} * own.y_bins.count <= kMostBins);
    order->requests.push_back(std::move(own));
  }
  order->boxes = take_boxes(in, workload);
  return order;
}

std::unique_ptr<Crew::DealtPass> Team::take(const std::vector<const Request*>& requests,
                                            Backend& backend) {
  Reduction whole;
  for (const Request* own : requests) {
    if (own->kind == Request::Kind::values) return nullptr;
    whole.requests.push_back(*own);
  }
  const std::optional<Assignment> assignment = assignment_for(workload_of(whole.requests));
  if (!assignment) return nullptr;
  whole.data = assignment->data;
  std::vector<OrderPtr> orders;
  for (std::vector<Box>& part :
       deal(requests.front()->cells.box, std::ssize(assignment->workers))) {
    whole.boxes = std::move(part);
    orders.push_back(std::make_shared<Reduction>(whole));
  }
  return std::make_unique<Gathering>(OrderBatch(*assignment, orders), whole.requests, backend);
}

}  // namespace sounder::cluster
