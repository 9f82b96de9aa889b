#include "core/compute/scheduler.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/base/error.h"
#include "core/compute/computed_field.h"
#include "core/compute/readers.h"
#include "core/compute/run.h"

namespace sounder {
namespace {

/// More sinks in one pass would no longer fit a GPU's registers or a CPU's cache.
constexpr std::size_t kMostSinks = 8;

Task<std::any> compute_any(Session& session, FieldPtr field, Box box, Digest key) {
  DiskCache& disk_cache = session.blocks().readers().disk_cache();
  if (const BufferPtr kept = disk_cache.fetch(key, field->precision(), session.backend()))
    co_return std::any(kept);
  const auto start = std::chrono::steady_clock::now();
  const BufferPtr values = co_await compute(session, field, box);
  if (values) disk_cache.offer(key, *values, std::chrono::steady_clock::now() - start);
  co_return std::any(values);
}

/// Requests share a pass if they have the same cells and wait for the same computed fields. If one
/// pass held both a request that reads a computed field and a request that computes it, the pass
/// would wait for itself.
Digest fusion_key(const Request& request) {
  std::set<std::uint64_t> computed;
  for (const FieldPtr& field : inputs_of(request)) {
    if (field->is_computed()) computed.insert(field->id());
  }
  Digest key = request.cells.key();
  for (const std::uint64_t id : computed) key.add(id);
  return key;
}

MemoryPlan plan_memory(const Backend& backend, std::size_t limit) {
  MemoryPlan own = MemoryPlan::beside(backend.capacity());
  if (limit == 0) return own;
  const MemoryPlan host = MemoryPlan::within(limit);
  if (backend.location() == Buffer::Location::host) return host;
  // A GPU holds the fields in its own memory, but a job's results for each part come to the host,
  // so the host's limit applies too.
  own.work = std::min(own.work, host.work);
  own.limit = limit;
  return own;
}

}  // namespace

struct Scheduler::Shared {
  Digest key;
  Cache* cache;
  std::size_t bytes;
  std::weak_ptr<Answer> answer;
  std::unique_ptr<Session> session;
};

Scheduler::Scheduler(std::shared_ptr<Backend> backend, std::size_t memory_limit)
    : backend_(std::move(backend)),
      memory_(plan_memory(*backend_, memory_limit)),
      results_(memory_.results),
      blocks_(*backend_, memory_.fields) {}

Scheduler::~Scheduler() = default;

std::shared_ptr<Answer> Scheduler::ask(const Request& request, bool keep) {
  const Digest key = request.key();
  if (auto cached = results_.find(key)) return std::static_pointer_cast<Answer>(cached);
  if (auto open = open_[key].lock()) return open;
  auto answer = std::make_shared<Answer>();
  open_[key] = answer;
  const bool is_sum = request.kind != Request::Kind::values;
  const auto promise =
      is_sum && drags_.may_pay(request.cells) ? drags_.follow(tally_order(request)) : nullptr;
  if (promise) {
    awaiting_tallies_.emplace_back(Question{request, key, keep, answer}, promise);
  } else {
    unstarted_.push_back({request, key, keep, answer});
  }
  return answer;
}

std::shared_ptr<Answer> Scheduler::glimpse(const Request& request) {
  const Digest key = request.key();
  if (auto cached = results_.find(key)) return std::static_pointer_cast<Answer>(cached);
  auto answer = std::make_shared<Answer>();
  for (const Run& run : runs_) {
    const auto own = std::ranges::find(run.questions, key, &Question::key);
    if (own == run.questions.end() || !run.scan || run.is_sketch()) continue;
    const std::size_t sink = own - run.questions.begin();
    const Sink& kept = run.pass.sinks[sink];
    const std::size_t bytes = run.pass.buffer_size(kept) * size_of(run.pass.element(kept));
    if (kept.kind == Request::Kind::values && (!run.in_order || bytes > memory_.work)) break;
    *answer = {.done = true, .result = run.scan->peek(sink), .share = run.share_done()};
    return answer;
  }
  unstarted_.push_back({request, key, false, answer, true});
  return answer;
}

std::shared_ptr<Answer> Scheduler::share(const Digest& key, Cache* cache, std::size_t bytes,
                                         Job job) {
  if (auto cached = cache != nullptr ? cache->find(key) : nullptr)
    return std::static_pointer_cast<Answer>(cached);
  if (auto open = open_[key].lock()) return open;
  auto answer = std::make_shared<Answer>();
  open_[key] = answer;
  shared_.push_back({key, cache, bytes, answer, std::make_unique<Session>(*this, std::move(job))});
  return answer;
}

std::shared_ptr<Answer> Scheduler::turn(std::chrono::nanoseconds spent) {
  auto answer = std::make_shared<Answer>();
  turns_.emplace(spent, answer);
  return answer;
}

std::shared_ptr<Answer> Scheduler::after_reading(const std::shared_ptr<Resident>& resident) {
  auto answer = std::make_shared<Answer>();
  readings_.emplace_back(resident, answer);
  return answer;
}

bool Scheduler::end_readings() {
  return 0 < std::erase_if(readings_, [](const auto& entry) {
           const std::shared_ptr<Resident> resident = entry.first.lock();
           if (resident && resident->state == Resident::State::reading) return false;
           if (const auto answer = entry.second.lock()) answer->done = true;
           return true;
         });
}

bool Scheduler::settle_from_tallies() {
  return 0 < std::erase_if(awaiting_tallies_, [&](const auto& entry) {
           const auto& [question, promise] = entry;
           if (const auto* result = std::any_cast<Result>(&promise->value)) {
             settle(question, {true, *result});
           } else if (promise->done) {
             unstarted_.push_back(question);
           }
           return promise->done || promise->value.has_value();
         });
}

bool Scheduler::resume_shared() {
  bool any = false;
  for (auto own = shared_.begin(); own != shared_.end();) {
    const std::shared_ptr<Answer> answer = own->answer.lock();
    if (answer && !own->session->resume()) {
      ++own;
      continue;
    }
    if (answer) {
      try {
        answer->value = own->session->result();
        if (own->cache != nullptr) own->cache->insert(own->key, answer, own->bytes);
      } catch (const DeviceError&) {
        throw;
      } catch (const std::exception&) {
        answer->error = std::current_exception();
      }
      answer->done = true;
      open_.erase(own->key);
    }
    own = shared_.erase(own);
    any = true;
  }
  return any;
}

Scheduler::Run* Scheduler::next_run() {
  const auto first = std::ranges::min_element(runs_, {}, &Run::rank);
  if (first == runs_.end() || first->waits()) return nullptr;
  // Runs over the same box keep together, so that a block is read once for all of them.
  Run* next = &*first;
  for (Run& run : runs_) {
    if (!run.waits() && run.trails(*next)) next = &run;
  }
  return next;
}

void Scheduler::step(bool idle) {
  const std::uint64_t read = blocks_.readers().ended();
  bool stirred = end_readings();
  stirred = resume_shared() || stirred;
  stirred = drags_.step(idle) || stirred;
  stirred = settle_from_tallies() || stirred;
  start_runs();
  runs_.remove_if([](const Run& run) { return run.abandoned(); });
  const auto expired = [](const auto& entry) { return entry.second.expired(); };
  std::erase_if(open_, expired);
  std::erase_if(turns_, expired);
  Run* run = next_run();
  if (!turns_.empty() && (run == nullptr || turns_.begin()->first < run->spent)) {
    turns_.extract(turns_.begin()).mapped().lock()->done = true;
    return;
  }
  if (run == nullptr) {
    if (!stirred) blocks_.readers().wait(read);
    return;
  }
  // Fused requests have the same computed fields, so a failure of one of those is common to all.
  const bool may_part =
      run->questions.size() > 1 && !run->is_sketch() && !(run->awaited && run->awaited->error);
  try {
    const auto start = std::chrono::steady_clock::now();
    const bool ended = run->advance(*this);
    run->spent += std::chrono::steady_clock::now() - start;
    if (!ended) return;
    settle(*run, run->dealt ? run->dealt->finish() : run->scan->finish(), nullptr);
  } catch (const DeviceError&) {
    throw;
  } catch (const std::exception&) {
    if (may_part) {
      // The fault may be that of one request alone, so each gets a pass of its own.
      for (Question& question : run->questions) {
        const std::shared_ptr<Answer> answer = question.answer.lock();
        if (!answer || answer->done) continue;
        Run& alone = runs_.emplace_back();
        alone.questions.push_back(std::move(question));
        alone.spent = run->spent;
      }
    } else {
      settle(*run, {}, std::current_exception());
    }
  }
  runs_.remove_if([&](const Run& other) { return &other == run; });
}

double Scheduler::progress() const {
  for (const Shared& own : shared_) {
    if (const auto share = own.session->reported()) return *share;
  }
  double done = 0;
  double total = 0;
  for (const Run& run : runs_) {
    if (run.is_sketch()) continue;
    done += static_cast<double>(run.cells_done);
    total += static_cast<double>(cell_count(run.cells().box));
  }
  return total > 0 ? done / total : 0;
}

void Scheduler::start_runs() {
  // A steady order of sinks lets a GPU reuse its compiled kernel.
  std::stable_sort(unstarted_.begin(), unstarted_.end(), [](const Question& a, const Question& b) {
    return a.request.kind > b.request.kind;
  });
  std::map<Digest, Run*> filling;
  for (Question& question : std::exchange(unstarted_, {})) {
    if (question.answer.expired()) continue;
    Run*& run = filling[fusion_key(question.request).add(question.sketch)];
    if (run == nullptr || run->questions.size() == kMostSinks) run = &runs_.emplace_back();
    run->questions.push_back(std::move(question));
  }
}

std::shared_ptr<Resident> Scheduler::input(const FieldPtr& field, const Box& box,
                                           std::shared_ptr<Answer>& computing) {
  if (!field->is_computed()) return blocks_.acquire(field, box);
  const std::shared_ptr<Answer> awaited = std::exchange(computing, nullptr);
  if (auto found = blocks_.find(*field, box)) return found;
  const Box covered = blocks_.extent(*field, box);
  if (cell_count(covered) > kMostCoveredCells)
    throw UsageError(fmt::format("{} would take more than 2^32 cells at once", field->name()));
  if (awaited) {
    if (awaited->error) std::rethrow_exception(awaited->error);
    return blocks_.adopt(field, covered, std::any_cast<BufferPtr>(awaited->value));
  }
  blocks_.cache().make_room(cell_count(covered) * size_of(field->precision()));
  const Digest key = Digest::of(field->id(), Cells{field->grid(), covered, nullptr}.key());
  computing = share(key, nullptr, 0, [field, covered, key](Session& session) {
    return compute_any(session, field, covered, key);
  });
  return nullptr;
}

void Scheduler::settle(const Question& question, const Answer& outcome) {
  const std::shared_ptr<Answer> answer = question.answer.lock();
  if (!answer) return;
  *answer = outcome;
  if (question.sketch) return;
  open_.erase(question.key);
  const BufferPtr& buffer = answer->result.buffer;
  if (question.keep && !answer->error)
    results_.insert(question.key, answer, buffer ? buffer->bytes() : 0);
}

void Scheduler::settle(const Run& run, const std::vector<Result>& results,
                       const std::exception_ptr& error) {
  for (std::size_t i = 0; i < run.questions.size(); ++i) {
    settle(run.questions[i], {.done = true,
                              .result = error ? Result() : results[i],
                              .error = error,
                              .share = run.is_sketch() ? run.share_done() : 1});
  }
}

}  // namespace sounder
