#include "core/cluster/connection.h"

#include <fmt/core.h>

#include "core/base/text.h"
#include "core/cluster/description.h"

namespace sounder::cluster {
namespace {

using Phase = Connection::Status::Phase;
constexpr std::chrono::milliseconds kGlance(50);
constexpr const char* kLost = "the connection to the cluster is lost";

struct Known {
  std::mutex mutex;
  std::map<std::string, std::weak_ptr<Connection>> by_command;
};

Known& known() {
  static Known only;
  return only;
}

/// Adds to a link's error which connection has ended, since the link itself doesn't know.
struct RemoteTicket final : Ticket {
  explicit RemoteTicket(TicketPtr own) : inner(std::move(own)) {}

  std::optional<std::string> wait(std::chrono::milliseconds patience) override {
    try {
      return inner->wait(patience);
    } catch (const LinkEnded& ended) {
      throw DataError(fmt::format("{}: {}", kLost, ended.what()));
    }
  }
  double progress() const override { return inner->progress(); }

  TicketPtr inner;
};

std::string await(Ticket& ticket, const std::stop_token& stop = {}) {
  while (!stop.stop_requested()) {
    if (std::optional<std::string> reply = ticket.wait(kGlance)) return std::move(*reply);
  }
  throw Cancelled();
}

class RemoteField final : public Field {
 public:
  RemoteField(FieldInfo info, std::size_t number, std::shared_ptr<const Origin> origin,
              std::uint64_t fingerprint)
      : Field(std::move(info), Digest::of("remote", origin->handle, number).word()),
        number_(number),
        origin_(std::move(origin)),
        fingerprint_(fingerprint) {}

  void read(const Box& box, void* out) const override {
    // A few at once, so that the cluster reads one while another travels.
    constexpr std::size_t kAhead = 4;
    const std::vector<Box> pieces = split_box(box, kMostRead);
    std::deque<TicketPtr> tickets;
    auto* next = static_cast<char*>(out);
    for (std::size_t done = 0; done < pieces.size(); ++done) {
      while (tickets.size() < std::min(kAhead, pieces.size() - done)) {
        tickets.push_back(origin_->home->start(read_order(number_, pieces[done + tickets.size()]),
                                               {origin_.get(), fingerprint_}));
      }
      take_values(await(*tickets.front()), precision(), cell_count(pieces[done]), next);
      next += cell_count(pieces[done]) * size_of(precision());
      tickets.pop_front();
    }
  }

 private:
  std::size_t number_;
  std::shared_ptr<const Origin> origin_;
  std::uint64_t fingerprint_;
};

}  // namespace

std::shared_ptr<Connection> Connection::to(const std::string& launcher) {
  const std::lock_guard lock(known().mutex);
  std::weak_ptr<Connection>& entry = known().by_command[launcher];
  std::shared_ptr<Connection> connection = entry.lock();
  if (!connection) entry = connection = std::make_shared<Connection>(launcher);
  return connection;
}

std::vector<std::shared_ptr<Connection>> Connection::all() {
  const std::lock_guard lock(known().mutex);
  std::vector<std::shared_ptr<Connection>> living;
  for (const auto& [command, entry] : known().by_command) {
    if (auto own = entry.lock()) living.push_back(std::move(own));
  }
  return living;
}

void Connection::open(const std::stop_token& stop) {
  if (trim(command_).empty()) throw UsageError("the launcher command is empty");
  std::unique_lock turn(opening_, std::defer_lock);
  while (!turn.try_lock_for(kGlance)) {
    if (stop.stop_requested()) throw Cancelled();
  }
  if (status().phase == Phase::open) return;
  const auto launcher = std::make_shared<Launcher>(serving_command(command_));
  std::unique_lock lock(mutex_);
  launcher_ = launcher;
  ranks_ = nullptr;
  lock.unlock();
  try {
    std::string title = greeting(*launcher->link(), stop);
    lock.lock();
    if (launcher_ != launcher) throw Cancelled();
    title_ = std::move(title);
    ranks_ = remote_worker("", launcher->link());
  } catch (const DataError& error) {
    launcher->terminate();
    launcher->link()->end(error.what());
    if (status().phase == Phase::closed) throw Cancelled();
    throw DataError(fmt::format("the ranks could not be started: {}", error.what()));
  } catch (const Cancelled&) {
    if (lock) lock.unlock();
    close();
    throw;
  }
}

std::string Connection::greeting(Link& link, const std::stop_token& stop) const {
  std::optional<Message> hello;
  while (!(hello = link.receive(kGlance))) {
    if (stop.stop_requested()) throw Cancelled();
  }
  require(hello->kind == Message::Kind::hello);
  Unpacker in(hello->body);
  if (const auto theirs = in.get<std::string>(); theirs != version()) {
    throw DataError(fmt::format("the cluster has Sounder {}, and this is {}. They must be the same",
                                theirs, version()));
  }
  return in.get<std::string>();
}

void Connection::close() {
  const std::lock_guard lock(mutex_);
  if (!launcher_) return;
  if (!ranks_) launcher_->terminate();
  launcher_->link()->end("it was closed");
  launcher_ = nullptr;
  ranks_ = nullptr;
}

Connection::Status Connection::status() const {
  const std::lock_guard lock(mutex_);
  if (!launcher_) return {};
  const Pipes& pipes = launcher_->pipes();
  Status status{Phase::open, title_, pipes.bytes_sent(), pipes.bytes_received()};
  if (const std::optional<std::string> reason = launcher_->link()->ended()) {
    status.phase = Phase::lost;
    status.text = *reason;
  } else if (!ranks_) {
    status.phase = Phase::starting;
    status.text = last_output_lines(pipes.remarks(), 1);
  }
  return status;
}

TicketPtr Connection::start(const OrderPtr& order, const Subject& subject) {
  std::unique_lock lock(mutex_);
  const WorkerPtr ranks = launcher_ && !launcher_->link()->ended() ? ranks_ : nullptr;
  lock.unlock();
  if (!ranks) throw DataError(kLost);
  return std::make_unique<RemoteTicket>(ranks->start(order, subject));
}

DatasetPtr open_remote(const Source& source, const std::stop_token& stop) {
  if (source.paths.empty()) throw UsageError("No file was given.");
  const auto origin = std::make_shared<Origin>(Origin::of(source, Connection::to(source.launcher)));
  origin->home->open(stop);
  const std::string description =
      await(*origin->home->start(describe_order(), {origin.get()}), stop);
  const std::uint64_t fingerprint = fingerprint_of(description);
  return Catalogue::enter(*origin, dataset_from(description, [&](FieldInfo info, std::size_t n) {
    return std::make_shared<RemoteField>(std::move(info), n, origin, fingerprint);
  }));
}

std::shared_ptr<Connection> connection_of(const DatasetPtr& data) {
  const CataloguePtr catalogue = data ? Catalogue::holding(*data) : nullptr;
  return catalogue ? catalogue->origin().home : nullptr;
}

}  // namespace sounder::cluster
