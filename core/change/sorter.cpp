#include "core/change/sorter.h"

#include <tbb/parallel_for_each.h>
#include <tbb/parallel_sort.h>

#include <queue>

#include <algorithm>

#include "core/change/region_math.h"

namespace sounder::change {
namespace {

constexpr std::size_t kBetweenPauses = 1 << 16;
constexpr std::size_t kFetched = 512;

void sort_by_corners(std::vector<Finding>& found) {
  tbb::parallel_sort(found, [](const Finding& a, const Finding& b) {
    return std::tie(a.first, a.last) < std::tie(b.first, b.last);
  });
}

}  // namespace

RegionSorter::RegionSorter(const Space& space, std::size_t room)
    : column_stride_(space.strides()[space.spanned[2]]),
      columns_(space.box[space.spanned[2]].count),
      // A vector grows by doubling, and sorting by block takes a copy.
      most_(room / sizeof(Finding) / 4) {}

Index RegionSorter::block_of(const Finding& finding) const {
  return finding.first / column_stride_ % columns_ / kBlockSide;
}

void RegionSorter::sort() {
  const auto in_first_block = [&](const Finding& own) {
    return block_of(own) == block_of(found_.front());
  };
  if (std::ranges::all_of(found_, in_first_block)) return sort_by_corners(found_);
  std::map<Index, std::vector<Finding>> blocks;
  for (const Finding& own : found_) blocks[block_of(own)].push_back(own);
  tbb::parallel_for_each(blocks, [](auto& block) { sort_by_corners(block.second); });
  found_.clear();
  for (const auto& [block, part] : blocks) found_.insert(found_.end(), part.begin(), part.end());
}

void RegionSorter::make_room() {
  if (found_.size() > most_) spill();
}

void RegionSorter::spill() {
  sort();
  if (!file_) file_.emplace();
  runs_.push_back({file_->append(found_.data(), found_.size() * sizeof(Finding)), found_.size()});
  found_.clear();
}

bool RegionSorter::fetch(Run& run) const {
  if (run.fetched.empty() && run.count > 0) {
    run.fetched.resize(std::min(kFetched, run.count));
    file_->read(run.offset, run.fetched.data(), run.fetched.size() * sizeof(Finding));
    std::ranges::reverse(run.fetched);
    run.offset += run.fetched.size() * sizeof(Finding);
    run.count -= run.fetched.size();
  }
  return !run.fetched.empty();
}

Task<bool> RegionSorter::stream_findings(Session& session, const Sink& sink) {
  if (runs_.empty()) {
    sort();
    co_return co_await change::stream_findings(session, found_, sink);
  }
  spill();
  using Head = std::tuple<Index, Index, Index, Run*>;
  std::priority_queue<Head, std::vector<Head>, std::greater<>> heads;
  const auto offer = [&](Run& run) {
    if (!fetch(run)) return;
    const Finding& own = run.fetched.back();
    heads.emplace(block_of(own), own.first, own.last, &run);
  };
  for (Run& run : runs_) offer(run);
  while (!heads.empty()) {
    Run& run = *std::get<Run*>(heads.top());
    heads.pop();
    found_.push_back(run.fetched.back());
    run.fetched.pop_back();
    offer(run);
    if (found_.size() < kBetweenPauses && !heads.empty()) continue;
    co_await change::stream_findings(session, found_, sink);
    found_.clear();
  }
  co_return true;
}

Task<bool> stream_findings(Session& session, std::span<const Finding> findings, const Sink& sink) {
  for (std::size_t first = 0; first < findings.size(); first += kBetweenPauses) {
    sink(findings.subspan(first, std::min(kBetweenPauses, findings.size() - first)));
    co_await session.pause();
  }
  co_return true;
}

}  // namespace sounder::change
