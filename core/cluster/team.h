#pragma once

#include "core/analysis/correlation/cross_products.h"
#include "core/cluster/worker.h"
#include "core/compute/crew.h"

namespace sounder::cluster {

/// The workers for one piece of work.
struct Assignment {
  std::vector<WorkerPtr> workers;
  /// May be null if all workers are in this process.
  CataloguePtr data;

  TicketPtr start(std::size_t worker, const OrderPtr& order) const;
};

/// One order for each worker, whose replies are taken in turn, so that sums round alike every time.
class OrderBatch {
 public:
  OrderBatch(const Assignment& assignment, const std::vector<OrderPtr>& orders);

  /// Waits a moment at most, and passes the replies that are next in order to `take`. Returns
  /// whether all replies have been taken.
  bool step(const std::function<void(std::string_view)>& take);
  /// Calls `step` until all replies have been taken.
  Task<bool> finish(Session& session, std::function<void(std::string_view)> take);
  double progress() const;

 private:
  std::vector<TicketPtr> tickets_;
  std::vector<std::optional<std::string>> replies_;
  std::size_t taken_ = 0;
};

/// A back end's crew. It deals work on local files out to its workers, of which it may have none,
/// and sends work on a cluster's files to that cluster. It leaves to the back end small passes,
/// passes that need a computed field, and requests for plain values, which a worker would only read
/// and send back.
class Team final : public Crew, public ProductCrew {
 public:
  explicit Team(std::vector<WorkerPtr> workers = {}) : workers_(std::move(workers)) {}

  std::unique_ptr<DealtPass> take(const std::vector<const Request*>& requests,
                                  Backend& backend) override;
  Task<std::optional<CrossProducts>> multiply(Session& session, Sample sample) override;

  const std::vector<WorkerPtr>& workers() const { return workers_; }
  bool is_near() const;
  /// What its workers have to tell the user.
  std::vector<std::string> notices() const;

 private:
  std::optional<Assignment> assignment_for(const Workload& workload) const;

  std::vector<WorkerPtr> workers_;
};

/// The team of a session's back end, or null.
Team* team_of(const Session& session);

/// An order's part of a workload's cells. Throws DataError.
std::vector<Box> take_boxes(Unpacker& in, const Workload& workload);

}  // namespace sounder::cluster
