#include "core/cluster/search.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/change/step_rank.h"
#include "core/cluster/share_order.h"
#include "core/cluster/team.h"

namespace sounder::cluster {
namespace {

using Take = std::function<Task<bool>(const std::string& reply)>;

/// Several for each worker, since some shares hold far more change than others.
constexpr Index kSharesEach = 8;
constexpr Index kLeastShare = 1 << 14;
/// Shares per worker at a time: one being searched, and the next one queued.
constexpr std::size_t kUnderWay = 2;
constexpr std::size_t kMostWaitingBytes = 64 << 20;

/// Share n always goes to worker n modulo their number, which finds its cells in memory if it has
/// had them before. Replies are taken in the shares' order, while workers run ahead.
class Dealer {
 public:
  Dealer(Session& session, const Document& document, const change::Space& space)
      : session_(session), assignment_{{}, Catalogue::holding(*document.main_data())} {
    const Team* team = team_of(session);
    if (team == nullptr || team->workers().empty()) return;
    // An order names one data set.
    if (document.inputs.size() > 1) return;
    if (assignment_.data ? assignment_.data->origin().home != nullptr : !team->is_near()) return;
    assignment_.workers = team->workers();
    // A share's findings come at once, and may take several times the room of its cells.
    const Index most = std::min(session.backend().block_cells(),
                                static_cast<Index>(session.blocks().budget() / 32));
    const Index even = cell_count(space.box) / (kSharesEach * std::ssize(assignment_.workers));
    shares_ = cut_shares(space, std::max(kLeastShare, std::min(even, most)));
    order.document = std::make_shared<Document>(document);
  }

  bool is_worthwhile() const { return shares_.size() > 1; }

  /// Has `order` done for every share.
  Task<bool> deal(Take take, Interval progress) {
    const std::size_t workers = assignment_.workers.size();
    std::vector<std::size_t> next(workers);
    std::iota(next.begin(), next.end(), 0);
    std::vector<std::size_t> busy(workers);
    std::map<std::size_t, TicketPtr> tickets;
    std::map<std::size_t, std::string> replies;
    const std::size_t room = std::min(kMostWaitingBytes, session_.blocks().budget());
    std::size_t waiting_bytes = 0;
    for (std::size_t due = 0; due < shares_.size();) {
      for (std::size_t w = 0; w < workers; ++w) {
        for (; next[w] < shares_.size() && busy[w] < kUnderWay; next[w] += workers, ++busy[w]) {
          if (waiting_bytes > room && next[w] != due) break;
          order.share.cells = shares_[next[w]];
          tickets[next[w]] = assignment_.start(w, std::make_shared<ShareOrder>(order));
        }
      }
      for (auto own = tickets.begin(); own != tickets.end();) {
        std::optional<std::string> reply = own->second->wait((own->first == due) * kMoment);
        if (reply) {
          waiting_bytes += reply->size();
          --busy[own->first % workers];
          replies[own->first] = std::move(*reply);
        }
        own = reply ? tickets.erase(own) : std::next(own);
      }
      if (replies.contains(due)) {
        const std::string reply = std::move(replies.extract(due++).mapped());
        waiting_bytes -= reply.size();
        co_await take(reply);
      }
      const double share =
          static_cast<double>(due + replies.size()) / static_cast<double>(shares_.size());
      session_.report(std::lerp(progress.low, progress.high, share));
      co_await session_.pause();
    }
    co_return true;
  }

  ShareOrder order;

 private:
  Session& session_;
  Assignment assignment_;
  std::vector<Box> shares_;
};

Task<double> rank_steps(Dealer& dealer, Precision precision, double percent) {
  change::StepRank rank(precision, percent);
  const Take add = [&](const std::string& reply) -> Task<bool> {
    const auto counts = Unpacker(reply).get<std::vector<std::uint64_t>>();
    require(counts.size() == change::kStepBins);
    rank.add(counts);
    co_return true;
  };
  for (; !rank.is_settled(); rank.end_round()) {
    dealer.order.steps = {rank.prefix(), rank.shift()};
    const Interval progress{rank.progress(0), rank.progress(1)};
    co_await dealer.deal(add, progress);
  }
  co_return rank.step();
}

}  // namespace

Task<change::Plan> plan_search(Session& session, const Document& document) {
  const change::PathRule& rule = change::settings_of(document).paths;
  if (team_of(session) != nullptr &&
      change::settings_of(document).method == change::Settings::Method::paths && rule.in_percent) {
    change::Share all{change::series_of(document).cells().box, 1};
    const change::Plan draft = co_await plan_share(session, document, all);
    Dealer dealer(session, document, draft.space);
    if (dealer.is_worthwhile()) {
      const Expr value = co_await draft.series.resolved(session);
      dealer.order.share.step = all.step;
      all.step = co_await rank_steps(dealer, value->precision, rule.abrupt);
      if (!std::isnan(all.step)) co_return co_await plan_share(session, document, all);
    }
  }
  co_return co_await change::make_plan(session, document);
}

Task<std::uint64_t> run_search(Session& session, const Document& document, const change::Plan& plan,
                               const change::Sink& sink) {
  Dealer dealer(session, document, plan.space);
  if (!dealer.is_worthwhile()) co_return co_await change::run(session, plan, sink);
  std::uint64_t count = 0;
  std::uint64_t present = 0;
  const Take stream_findings = [&](const std::string& reply) -> Task<bool> {
    constexpr std::size_t kPouredAtOnce = 1 << 16;
    Unpacker in(reply);
    std::uint64_t values = 0;
    in.raw(&values, 1);
    present += values;
    while (!in.rest().empty()) {
      std::vector<change::Finding> findings(
          std::clamp<std::size_t>(in.rest().size() / sizeof(change::Finding), 1, kPouredAtOnce));
      in.raw(findings.data(), findings.size());
      count += findings.size();
      sink(findings);
      co_await session.pause();
    }
    co_return true;
  };
  dealer.order.share.step = plan.step;
  const Interval whole;
  co_await dealer.deal(stream_findings, whole);
  plan.series.require_values(present);
  co_return count;
}

}  // namespace sounder::cluster
