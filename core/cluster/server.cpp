#include "core/cluster/server.h"

#include <glob.h>
#include <unistd.h>

#include <algorithm>
#include <deque>

#include "core/cluster/members.h"
#include "core/cluster/worker.h"

namespace sounder::cluster {
namespace {

constexpr std::chrono::milliseconds kReportEvery(200);

/// The files of one source. They are opened only when an order needs them, so a rank that gets no
/// work touches no file.
struct KnownFiles {
  Source source;
  /// Engine thread. The files that were found at first, which are the ones to open again.
  std::optional<Origin> origin;
  /// Engine thread. It lives while an order uses it, or it is among the recent ones.
  std::weak_ptr<const Catalogue> catalogue;
};

/// The data sets that stay open between orders, the last used first. Engine thread.
using RecentCatalogues = std::deque<CataloguePtr>;
constexpr std::size_t kMostRecent = 4;

/// Expands wildcards, since no shell has seen these names. A pattern that matches nothing stays,
/// and is reported as missing.
std::vector<std::string> expanded(const std::vector<std::string>& patterns) {
  std::vector<std::string> paths;
  for (const std::string& pattern : patterns) {
    glob_t found{};
    if (access(pattern.c_str(), F_OK) != 0 &&
        glob(pattern.c_str(), GLOB_TILDE, nullptr, &found) == 0) {
      paths.insert(paths.end(), found.gl_pathv, found.gl_pathv + found.gl_pathc);
    } else {
      paths.push_back(pattern);
    }
    globfree(&found);
  }
  return paths;
}

CataloguePtr open_known(KnownFiles& files, RecentCatalogues& recent) {
  CataloguePtr catalogue = files.catalogue.lock();
  if (!catalogue) {
    Origin origin = files.origin ? *files.origin : Origin::of(files.source);
    if (!files.origin) origin.source.paths = expanded(origin.source.paths);
    const DatasetPtr data = Catalogue::enter(origin, open_dataset(origin.source));
    catalogue = Catalogue::holding(*data);
    files.catalogue = catalogue;
    files.origin = std::move(origin);
  }
  std::erase(recent, catalogue);
  recent.push_front(catalogue);
  if (recent.size() > kMostRecent) recent.pop_back();
  return catalogue;
}

Task<std::string> obey(Session& session, std::shared_ptr<KnownFiles> files,
                       RecentCatalogues& recent, std::string_view bytes) {
  const CataloguePtr catalogue = open_known(*files, recent);
  Unpacker in(bytes);
  const auto expected = in.get<std::uint64_t>();
  if (expected != 0 && expected != catalogue->fingerprint()) {
    throw DataError(files->source.paths.front() +
                    " is not the data set that was opened: it has changed since, or differs from "
                    "node to node. Open it again");
  }
  const OrderPtr order = take_order(in, catalogue);
  co_return co_await order->perform(session);
}

Task<std::string> name_hardware(Session& session) { co_return session.backend().description(); }

class Server {
 public:
  Server(LinkPtr link, Engine::Options options)
      : link_(std::move(link)), engine_(std::move(options)) {}

  void greet(const std::string& title) {
    std::string hardware;
    try {
      hardware = engine_.run<std::string>(name_hardware);
    } catch (const std::exception& error) {
      hardware = error.what();  // every order will fail in the same way, and tell the asker
    }
    link_->send({Message::Kind::hello, 0, pack(version(), title + hardware)});
  }

  void step() {
    if (std::optional<Message> message = link_->receive(kReportEvery)) take(std::move(*message));
    engine_.deliver();
    std::erase_if(running_, [](const auto& entry) { return entry.second.done; });
    for (auto& [id, order] : running_) {
      if (Clock::now() - order.reported < kReportEvery) continue;
      order.reported = Clock::now();
      const double share = engine_.status().progress;
      link_->send({Message::Kind::progress, id, pack(share > 0 ? std::min(share, 1.0) : 0.0)});
    }
  }

 private:
  struct Running {
    explicit Running(Engine& engine) : channel(engine) {}

    Engine::Channel channel;
    Clock::time_point reported = Clock::now();
    bool done = false;
  };

  void take(Message message) {
    const std::uint64_t id = message.id;
    Unpacker in(message.body);
    if (message.kind == Message::Kind::source)
      files_[id] = std::make_shared<KnownFiles>(KnownFiles{in.get<Source>()});
    if (message.kind == Message::Kind::withdraw) running_.erase(id);
    if (message.kind != Message::Kind::order) return;
    const auto files = files_.find(in.get<std::uint64_t>());
    require(files != files_.end());
    Running& running = running_.try_emplace(id, engine_).first->second;
    running.channel.submit<std::string>(
        [this, files = files->second, bytes = std::make_shared<std::string>(in.rest())](
            Session& session) { return obey(session, files, recent_, *bytes); },
        [this, id, &running](const Outcome<std::string>& outcome) {
          running.done = true;
          if (const std::exception_ptr& error = outcome.error) {
            link_->send(
                {Message::Kind::failure, id, pack(is_error<UsageError>(error), describe(error))});
          } else {
            link_->send({Message::Kind::reply, id, pack(gpu_failure_of(engine_)) + *outcome.value});
          }
        });
  }

  LinkPtr link_;
  std::map<std::uint64_t, std::shared_ptr<KnownFiles>> files_;
  RecentCatalogues recent_;
  Engine engine_;
  std::map<std::uint64_t, Running> running_;
};

}  // namespace

void serve(const LinkPtr& link, Engine::Options options, const std::string& title,
           const std::function<void()>& check) {
  options.wake = [link](bool /*more*/) { link->interrupt(); };
  Server server(link, std::move(options));
  server.greet(title);
  try {
    while (true) {
      server.step();
      if (check) check();
    }
  } catch (const LinkEnded&) {
    return;
  }
}

}  // namespace sounder::cluster
