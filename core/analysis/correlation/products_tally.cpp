#include "core/analysis/correlation/products_tally.h"

#include "core/compute/drag/sweep.h"
#include "core/compute/lookahead.h"

namespace sounder {
namespace {

/// One pair's sums, to which cells are added and from which they are subtracted.
class MovingPair {
 public:
  const PairSums& sums() const { return sums_; }

  void move(const PairSums& gained, const PairSums& lost) {
    if (sums_.count == 0) sums_ = PairSums{.x = {gained.x.origin}, .y = {gained.y.origin}};
    take(gained, 1);
    take(lost, -1);
    if (sums_.count == 0) {
      *this = {};
    } else if (sums_.weight > 0) {
      // The origins keep up with the cells, or else the squares would outgrow the variance.
      const auto mean = [&](const PairSums::Side& side) {
        return side.origin + side.first / sums_.weight;
      };
      sums_ = sums_.about(mean(sums_.x), mean(sums_.y));
    }
  }

  /// Whether the rounding errors of all additions and subtractions so far may be large enough to
  /// affect the variances.
  bool has_lost_precision() const {
    constexpr double kMostPassed = 1e5;
    const auto worn = [&](const PairSums::Side& side, double passed) {
      return !(passed <= kMostPassed * sums_.variance(side) * sums_.weight);
    };
    return sums_.count > 1 && (worn(sums_.x, passed_.x) || worn(sums_.y, passed_.y));
  }

 private:
  void take(const PairSums& cells, int sign) {
    if (cells.count == 0) return;
    // A back end's sums are good to 12 digits, and an addition here to 16.
    constexpr double kOwnShare = 1e-4;
    const PairSums part = cells.about(sums_.x.origin, sums_.y.origin);
    const auto add = [&](PairSums::Side& own, const PairSums::Side& theirs) {
      own.first += sign * theirs.first;
      own.second += sign * theirs.second;
      return theirs.second + kOwnShare * std::abs(own.second);
    };
    passed_.x += add(sums_.x, part.x) + cells.x.second;
    passed_.y += add(sums_.y, part.y) + cells.y.second;
    sums_.count = sign > 0 ? sums_.count + part.count : sums_.count - part.count;
    sums_.weight += sign * part.weight;
    sums_.cross += sign * part.cross;
  }

  PairSums sums_;
  /// The squares that have been added or subtracted, to which the rounding is proportional.
  Point passed_;
};

/// A matrix for each bundle would take too much memory, so cells are added and subtracted. Before
/// that can blur a result the tally gives up, and is made anew.
class ProductsTally final : public DragTally {
 public:
  ProductsTally(std::vector<FieldPtr> fields, Expr weight)
      : fields_(std::move(fields)),
        weight_(std::move(weight)),
        pairs_(fields_.size() * (fields_.size() + 1) / 2) {}

  std::size_t bytes() const override { return pairs_.size() * sizeof(MovingPair); }

  Task<bool> take(Session& session, BundleSweep& sweep) override {
    const CrossProducts gained = co_await sums_at(session, sweep, kernel::Mark::gained);
    const CrossProducts lost = co_await sums_at(session, sweep, kernel::Mark::lost);
    for_pairs([&](MovingPair& pair, int i, int j) { pair.move(gained.at(i, j), lost.at(i, j)); });
    co_return true;
  }

  std::any result(Session& /*session*/, const Buffer* /*sides*/) override {
    if (std::ranges::any_of(pairs_, &MovingPair::has_lost_precision)) return {};
    CrossProducts sums(static_cast<int>(fields_.size()));
    for_pairs([&](const MovingPair& pair, int i, int j) { sums.at(i, j) = pair.sums(); });
    return sums;
  }

 private:
  template <class Visit>
  void for_pairs(Visit visit) {
    auto pair = pairs_.begin();
    for (int j = 0; j < std::ssize(fields_); ++j) {
      for (int i = 0; i <= j; ++i) visit(*pair++, i, j);
    }
  }

  Task<CrossProducts> sums_at(Session& session, BundleSweep& sweep, kernel::Mark mark) const {
    const kernel::U32 cells = sweep.picks().cells();
    const BufferPtr all = co_await sweep.values(weight_, Precision::f64);
    const BufferPtr weights = session.backend().kernels<BundleKernels>().weights_at(
        sweep.marks(), cells, mark, data_of<double>(all));
    Columns columns{{}, column_of(weights), weight_ != nullptr, cells};
    for (const FieldPtr& field : fields_) {
      const BufferPtr values = co_await sweep.values(field);
      columns.variables.push_back(column_of(values));
    }
    CrossProducts sums(static_cast<int>(fields_.size()));
    co_await add_block(session, columns, sums, std::nullopt);
    co_return sums;
  }

  std::vector<FieldPtr> fields_;
  Expr weight_;
  std::vector<MovingPair> pairs_;
};

Task<std::unique_ptr<DragTally>> make_products_tally(std::vector<FieldPtr> fields, Expr weight) {
  co_return std::make_unique<ProductsTally>(std::move(fields), std::move(weight));
}

}  // namespace

TallyOrder products_order(const Sample& sample, const std::vector<FieldPtr>& fields) {
  TallyOrder order{sample.cells, Sample{{}, sample.variables, sample.weight}.key(), fields,
                   [fields, weight = sample.weight](Session&, const PlaneIndex&) {
                     return make_products_tally(fields, weight);
                   }};
  order.gathering_cost = 5;
  for (const FieldPtr& field : inputs_of(Request::moments({}, sample.weight)))
    order.fields.push_back(field);
  return order;
}

}  // namespace sounder
