#pragma once

#include "core/cluster/launcher.h"
#include "core/cluster/worker.h"

namespace sounder::cluster {

/// The connection to the ranks that one launcher command starts. Remote fields outlive the ranks,
/// and work again once the command has been rerun. Any thread.
class Connection final : public Worker {
 public:
  struct Status {
    enum class Phase { closed, starting, open, lost };

    Phase phase = Phase::closed;
    /// The launcher's last line while it starts; then what the ranks are, or why they were lost.
    std::string text;
    std::uint64_t bytes_sent = 0;
    std::uint64_t bytes_received = 0;
  };

  /// Returns the existing connection for this command if anything still holds it, so that opening
  /// other files starts no new ranks.
  static std::shared_ptr<Connection> to(const std::string& launcher);
  /// All connections that anything still holds.
  static std::vector<std::shared_ptr<Connection>> all();

  explicit Connection(std::string launcher) : command_(std::move(launcher)) {}
  ~Connection() override { close(); }

  const std::string& launcher() const { return command_; }
  /// Runs the command unless it is running, and waits for the ranks however long they queue.
  /// Throws DataError, or Cancelled if it is stopped or closed meanwhile.
  void open(const std::stop_token& stop = {});
  /// Lets the ranks go, without waiting. What is under way fails.
  void close();
  Status status() const;

  /// Throws DataError unless it is open.
  TicketPtr start(const OrderPtr& order, const Subject& subject) override;

 private:
  std::string greeting(Link& link, const std::stop_token& stop) const;

  const std::string command_;
  std::timed_mutex opening_;
  mutable std::mutex mutex_;  // guards what follows
  std::shared_ptr<Launcher> launcher_;
  /// Set once the ranks have answered.
  WorkerPtr ranks_;
  std::string title_;
};

/// The data set of a source with a launcher. Only its metadata is fetched; its fields bring the
/// boxes that are read from them. Throws as `open_dataset` and `Connection::open` do.
DatasetPtr open_remote(const Source& source, const std::stop_token& stop);

/// The connection on which a data set, as it was opened, depends; or null.
std::shared_ptr<Connection> connection_of(const DatasetPtr& data);

}  // namespace sounder::cluster
