#include "core/cluster/worker.h"

#include <fmt/core.h>

#include "core/cluster/members.h"

namespace sounder::cluster {
namespace {

[[noreturn]] void fail(const std::string& name, bool is_usage, const std::string& text) {
  if (is_usage) throw UsageError(text);
  throw DataError(name.empty() ? text : fmt::format("{}: {}", name, text));
}

std::string tell(const std::string& name, const std::string& trouble) {
  return trouble.empty() ? "" : fmt::format("{} computed on the CPU, because {}", name, trouble);
}

class ThreadWorker final : public Worker, public std::enable_shared_from_this<ThreadWorker> {
 public:
  ThreadWorker(std::string name, Engine::Options options)
      : name_(std::move(name)), engine_(std::move(options)) {}

  bool is_near() const override { return true; }
  TicketPtr start(const OrderPtr& order, const Subject& /*subject*/) override {
    return std::make_unique<Own>(shared_from_this(), order);
  }
  std::string trouble() const override { return tell(name_, gpu_failure_of(engine_)); }

 private:
  struct Own final : Ticket {
    Own(std::shared_ptr<ThreadWorker> own, const OrderPtr& order)
        : worker(std::move(own)), channel(worker->engine_) {
      channel.submit<std::string>([order](Session& session) { return order->perform(session); },
                                  [this](Outcome<std::string> end) { outcome = std::move(end); });
    }

    std::optional<std::string> wait(std::chrono::milliseconds patience) override {
      if (!outcome && patience.count() > 0) worker->engine_.wait(patience);
      worker->engine_.deliver();
      if (!outcome) return std::nullopt;
      const std::exception_ptr& error = outcome->error;
      if (error) fail(worker->name_, is_error<UsageError>(error), describe(error));
      return std::move(outcome->value);
    }

    double progress() const override { return worker->engine_.status().progress; }

    std::shared_ptr<ThreadWorker> worker;
    std::optional<Outcome<std::string>> outcome;
    Engine::Channel channel;
  };

  std::string name_;
  Engine engine_;
};

class RemoteWorker final : public Worker, public std::enable_shared_from_this<RemoteWorker> {
 public:
  RemoteWorker(std::string name, LinkPtr link) : name_(std::move(name)), link_(std::move(link)) {}

  TicketPtr start(const OrderPtr& order, const Subject& subject) override {
    const Origin& origin = *subject.origin;
    Packer out;
    order->put(out(origin.handle, subject.fingerprint, order->kind()));
    const std::lock_guard lock(mutex_);
    if (told_.insert(origin.handle).second) {
      link_->send({Message::Kind::source, origin.handle, pack(origin.source)});
    }
    link_->send({Message::Kind::order, ++last_id_, std::move(out.bytes)});
    return std::make_unique<Own>(shared_from_this(), last_id_);
  }

  std::string trouble() const override {
    const std::lock_guard lock(mutex_);
    return tell(name_, trouble_);
  }

 private:
  struct Own final : Ticket {
    Own(std::shared_ptr<RemoteWorker> own, std::uint64_t order)
        : worker(std::move(own)), id(order) {}
    ~Own() override { worker->link_->send({Message::Kind::withdraw, id}); }

    std::optional<std::string> wait(std::chrono::milliseconds patience) override {
      while (const std::optional<Message> message = worker->link_->receive(patience, id)) {
        Unpacker in(message->body);
        if (message->kind == Message::Kind::progress) {
          in(share);
          require(share >= 0 && share <= 1);
          patience = {};
          continue;
        }
        if (message->kind != Message::Kind::reply) {
          const bool is_usage = in.get<bool>();
          fail(worker->name_, is_usage, in.get<std::string>());
        }
        const std::lock_guard lock(worker->mutex_);
        in(worker->trouble_);
        return std::string(in.rest());
      }
      return std::nullopt;
    }

    double progress() const override { return share; }

    std::shared_ptr<RemoteWorker> worker;
    std::uint64_t id;
    double share = 0;
  };

  std::string name_;
  LinkPtr link_;
  mutable std::mutex mutex_;  // guards what follows
  std::uint64_t last_id_ = 0;
  std::set<std::uint64_t> told_;
  std::string trouble_;
};

}  // namespace

WorkerPtr thread_worker(std::string name, Engine::Options options) {
  return std::make_shared<ThreadWorker>(std::move(name), std::move(options));
}

WorkerPtr remote_worker(std::string name, LinkPtr link) {
  return std::make_shared<RemoteWorker>(std::move(name), std::move(link));
}

std::string gpu_failure_of(const Engine& engine) {
  const Engine::Status status = engine.status();
  return status.device_failed ? status.fallback_reason : "";
}

}  // namespace sounder::cluster
