#include "views/widget/workbench.h"

namespace sounder {
namespace {

constexpr int kGatheringMs = 40;

Engine::Options waking(Engine::Options options, QObject* owner,
                       const std::function<void(bool)>& collect) {
  options.wake = [=](bool more) {
    QMetaObject::invokeMethod(
        owner, [=] { collect(more); }, Qt::QueuedConnection);
  };
  return options;
}

}  // namespace

Workbench::Workbench(Engine::Options options, Sharers sharers)
    : store_([this] { document_changed(); }),
      engine_(waking(std::move(options), this, [this](bool more) { collect(more); })),
      sharers_(std::move(sharers)) {
  gathering_.setSingleShot(true);
  connect(&gathering_, &QTimer::timeout, this, [this] { collect(false); });
}

void Workbench::collect(bool more) {
  if (!more) {
    gathering_.stop();
    engine_.deliver();
  } else if (!gathering_.isActive()) {
    gathering_.start(kGatheringMs);
  }
}

bool Workbench::apply(const Command& command) {
  try {
    store_.apply(command);
    return true;
  } catch (const std::exception&) {
    report_error(describe(std::current_exception()));
    return false;
  }
}

void Workbench::prefer(const std::function<void(Preferences&)>& change) {
  change(preferences_);
  notify(observers_);
}

void Workbench::observe(QObject* owner, std::function<void()> changed) {
  changed();
  observers_.emplace_back(owner, std::move(changed));
}

void Workbench::point_at(std::map<std::string, Index> cell) {
  if (cell == pointer_) return;
  pointer_ = std::move(cell);
  notify(followers_);
}

void Workbench::follow_pointer(QObject* owner, std::function<void()> moved) {
  followers_.emplace_back(owner, std::move(moved));
}

void Workbench::document_changed() {
  // A mode that was left on for other data would surprise.
  if (document().source.paths != paths_) {
    paths_ = document().source.paths;
    preferences_.combine = Combine::replace;
    preferences_.masking = false;
  }
  notify(observers_);
}

void Workbench::notify(Observers& observers) {
  const Engine::Batch together(engine_);
  std::erase_if(observers, [](const auto& observer) { return observer.first.isNull(); });
  // A copy, since observers create and destroy widgets that observe.
  for (const auto& [owner, changed] : std::vector(observers)) {
    if (!owner.isNull()) changed();
  }
}

}  // namespace sounder
