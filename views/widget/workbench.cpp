#include "views/widget/workbench.h"

#include <QGuiApplication>

#include "views/widget/surfaces.h"

namespace sounder {
namespace {

constexpr int kThrottleMs = 100;

Engine::Options waking(Engine::Options options, std::function<void(bool)> wake) {
  options.wake = std::move(wake);
  return options;
}

}  // namespace

Workbench::Workbench(Engine::Options options, GlInterop sharers)
    : clock_({[this] { return begin_frame(); }, [this] { surfaces_->present(); },
              [this] { return surfaces_->frame_interval_ms(); }}),
      store_([this] { document_changed(); }),
      engine_(waking(std::move(options), [this](bool more) { wake(more); })),
      sharers_(std::move(sharers)),
      surfaces_(std::make_unique<Surfaces>(sharers_, [this] { request_frame(); })) {
  throttle_.setSingleShot(true);
  connect(&throttle_, &QTimer::timeout, this, [this] { call_and_clear(throttled_); });
}

Workbench::~Workbench() = default;

const std::shared_ptr<const Document>& Workbench::snapshot() {
  if (!snapshot_) snapshot_ = std::make_shared<const Document>(document());
  return snapshot_;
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
  pending_ |= Topic::settings;
  notify();
  clock_.await_jobs();
}

void Workbench::observe(QObject* owner, Topics topics, std::function<void()> changed) {
  changed();
  observers_.push_back({owner, std::move(changed), topics});
}

void Workbench::observe(QObject* owner, std::function<void()> changed) {
  observe(owner, Topic::settings | Topic::indices, std::move(changed));
}

void Workbench::point_at(std::map<std::string, Index> cell) {
  if (cell == pointer_) return;
  pointer_ = std::move(cell);
  pending_ |= Topic::pointer;
  clock_.request();
}

void Workbench::before_frame(QObject* owner, std::function<void()> take_input) {
  std::erase_if(inputs_, [&](const Call& call) { return call.owner == owner; });
  inputs_.push_back({owner, std::move(take_input)});
  clock_.request();
}

void Workbench::figure_arrived() {
  if (!brushing_) pending_ |= Topic::figures;
  clock_.request();
}

void Workbench::throttle(QObject* owner, std::function<void()> show) {
  std::erase_if(throttled_, [&](const Call& call) { return call.owner == owner; });
  if (!store_.previewing()) return show();
  throttled_.push_back({owner, std::move(show)});
  if (!throttle_.isActive()) throttle_.start(kThrottleMs);
}

void Workbench::call_and_clear(std::vector<Call>& calls) {
  for (const Call& call : std::exchange(calls, {})) {
    if (!call.owner.isNull()) call.act();
  }
}

void Workbench::document_changed() {
  snapshot_.reset();
  // The modes are reset for other data, where they would surprise the user.
  if (document().main_paths() != paths_) {
    paths_ = document().main_paths();
    preferences_.combine = Combine::replace;
    preferences_.masking = false;
  }
  if (store_.previewing()) return clock_.request();
  const Topics topics = unreported_topics();
  const bool slides = QGuiApplication::mouseButtons() != Qt::NoButton && topics == Topic::indices;
  if (slides || topics == Topic::cameras) return clock_.request();
  if (topics != Topic::indices) pending_ |= Topic::settings;
  notify();
  clock_.await_jobs();
}

Topics Workbench::unreported_topics() const {
  Topics topics = snapshot_ == told_ ? Topics() : changed_topics(*told_, document());
  if (store_.previewing() != told_preview_) topics |= Topic::settings;
  return topics;
}

bool Workbench::notify() {
  const Topics changed = unreported_topics();
  const Topics topics = changed | std::exchange(pending_, {});
  told_ = snapshot();
  told_preview_ = store_.previewing();
  brushing_ = told_preview_ && (brushing_ || changed.testFlag(Topic::brushes));
  const Engine::Batch together(engine_);
  std::erase_if(observers_, [](const Call& observer) { return observer.owner.isNull(); });
  // A copy, since observers create and destroy widgets that observe.
  std::vector<Call> concerned;
  std::ranges::copy_if(observers_, std::back_inserter(concerned),
                       [&](const Call& observer) { return observer.topics.testAnyFlags(topics); });
  call_and_clear(concerned);
  return topics.testAnyFlags(~Topics(Topic::figures));
}

bool Workbench::begin_frame() {
  jobs_ended_ = false;
  const Engine::Batch together(engine_);
  engine_.deliver();
  const bool had_input = !inputs_.empty();
  call_and_clear(inputs_);
  const bool has_jobs = (notify() || had_input) && !engine_.idle();
  // Labels that are nearly due are painted while this thread waits for the jobs anyway.
  if (has_jobs && throttle_.isActive() && throttle_.remainingTime() < kThrottleMs / 4)
    throttle_.start(0);
  return has_jobs;
}

void Workbench::wake(bool more) {
  if (!more) jobs_ended_ = true;
  QMetaObject::invokeMethod(
      this,
      [this, more] {
        if (jobs_ended_) return clock_.finish();
        if (more && !engine_.idle()) clock_.await_jobs();
      },
      Qt::QueuedConnection);
}

}  // namespace sounder
