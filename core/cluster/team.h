#pragma once

#include "core/analysis/correlation/cross_products.h"
#include "core/cluster/worker.h"
#include "core/compute/crew.h"

namespace sounder::cluster {

/// The workers for one piece of work.
struct Shift {
  std::vector<WorkerPtr> workers;
  /// May be null if all are near.
  CataloguePtr data;

  TicketPtr start(std::size_t worker, const OrderPtr& order) const;
};

/// One order for each worker, whose replies are taken in turn, so that sums round alike every time.
class Round {
 public:
  Round(const Shift& shift, const std::vector<OrderPtr>& orders);

  /// Waits a moment at most, and hands on the replies that are due. Whether that was all of them.
  bool step(const std::function<void(std::string_view)>& take);
  /// Until it has.
  Task<bool> finish(Session& session, std::function<void(std::string_view)> take);
  double progress() const;

 private:
  std::vector<TicketPtr> tickets_;
  std::vector<std::optional<std::string>> replies_;
  std::size_t taken_ = 0;
};

/// A back end's crew. It deals work on files of this machine out to its workers, of which it may
/// have none, and sends work on a cluster's files there. It leaves to the back end what is small,
/// what needs a computed field, and plain values, which would only be read elsewhere to be sent
/// here.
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
  std::optional<Shift> shift_for(const Workload& workload) const;

  std::vector<WorkerPtr> workers_;
};

/// The team of a session's back end, or null.
Team* team_of(const Session& session);

/// An order's part of a workload's cells. Throws DataError.
std::vector<Box> take_boxes(Unpacker& in, const Workload& workload);

}  // namespace sounder::cluster
