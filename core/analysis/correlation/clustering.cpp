#include "core/analysis/correlation/clustering.h"

#include <algorithm>
#include <cmath>

namespace sounder {
namespace {

class Tree {
 public:
  Tree(const std::vector<double>& r, int n) : r_(r), n_(n), leaves_(n), distances_(r.size()) {
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j < n; ++j) distances_[i * n + j] = apart(i, j);
      if (!std::isnan(r[i * n + i])) leaves_[i] = {i};
    }
  }

  /// Follows nearest neighbours until two are each other's, which takes n² steps in all.
  std::vector<int> grow() {
    std::vector<int> chain;
    while (true) {
      if (chain.empty()) {
        const auto any = std::ranges::find_if_not(leaves_, &std::vector<int>::empty);
        if (any == leaves_.end()) return {};
        chain.push_back(static_cast<int>(any - leaves_.begin()));
      }
      const int last = chain.back();
      const int previous = chain.size() > 1 ? chain[chain.size() - 2] : -1;
      const int next = nearest(last, previous);
      if (next < 0) return leaves_[last];
      if (next == previous) {
        unite(std::min(last, next), std::max(last, next));
        chain.resize(chain.size() - 2);
      } else {
        chain.push_back(next);
      }
    }
  }

 private:
  /// Rounded, so that the last digits of equal coefficients don't decide the order.
  double apart(int i, int j) const {
    return std::isnan(r_[i * n_ + j]) ? 2 : std::round((1 - r_[i * n_ + j]) * 1e9) / 1e9;
  }

  /// `favourite`, which may be -1, wins ties.
  int nearest(int cluster, int favourite) const {
    const double* row = &distances_[cluster * n_];
    for (int other = 0; other < n_; ++other) {
      if (other == cluster || leaves_[other].empty()) continue;
      if (favourite < 0 || row[other] < row[favourite]) favourite = other;
    }
    return favourite;
  }

  void unite(int a, int b) {
    std::vector<int>& left = leaves_[a];
    std::vector<int>& right = leaves_[b];
    const double share =
        static_cast<double>(right.size()) / static_cast<double>(left.size() + right.size());
    for (int k = 0; k < n_; ++k) {
      distances_[a * n_ + k] = distances_[k * n_ + a] =
          std::lerp(distances_[a * n_ + k], distances_[b * n_ + k], share);
    }
    // Join the two clusters at their most similar ends.
    const auto to_right = [&](int i) {
      return std::min(apart(i, right.front()), apart(i, right.back()));
    };
    if (to_right(left.front()) < to_right(left.back())) std::ranges::reverse(left);
    if (apart(left.back(), right.back()) < apart(left.back(), right.front()))
      std::ranges::reverse(right);
    left.insert(left.end(), right.begin(), right.end());
    right.clear();
  }

  const std::vector<double>& r_;
  int n_;
  /// The variables of each cluster, in order. Empty once the cluster has joined another.
  std::vector<std::vector<int>> leaves_;
  std::vector<double> distances_;
};

}  // namespace

std::vector<int> cluster_order(const std::vector<double>& r, int n) {
  std::vector<int> order = Tree(r, n).grow();
  for (int i = 0; i < n; ++i) {
    if (std::isnan(r[i * n + i])) order.push_back(i);
  }
  return order;
}

}  // namespace sounder
