// Moves a lasso over the cube of scaling.py through a launcher, as the window does:
// cluster_bench LAUNCHER CUBE. Each frame has two histograms and the statistics.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/cluster/connection.h"
#include "core/cluster/team.h"
#include "core/cpu/cpu_backend.h"

namespace sounder {
namespace {

constexpr int kFrames = 21;

/// Whether the three agree on how many cells are selected.
Task<bool> draw_frame(Session& session, Expr x, int frame) {
  // Its lower digits, so that the points fill the plot.
  const Expr y = x * constant(1024) - operation(Op::floor, {x * constant(1024)});
  const Interval across{8, 9};
  const Interval up{0, 1};
  // It holds a tenth of the plot.
  std::vector<Point> lasso(64);
  for (std::size_t n = 0; n < lasso.size(); ++n) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(n) / 64;
    lasso[n] = {8.3 + 0.01 * frame + 0.18 * std::cos(angle), 0.5 + 0.18 * std::sin(angle)};
  }
  const Cells cells = cells_of({x, y}, {}, inside(x, y, lasso));
  const auto scatter = session.ask(Request::bins(cells, x, {across, 600}, y, {up, 400}));
  const auto histogram = session.ask(Request::bins(cells, x, {across, 128}, y, {up, 128}));
  const auto moments = session.ask(Request::moments(cells, x));
  const Result first = co_await scatter;
  const Result second = co_await histogram;
  const Result third = co_await moments;
  co_return first.moments.count > 0 &&
      first.moments.count == third.moments.count&& second.moments.count == third.moments.count;
}

void measure(const Source& source) {
  const DatasetPtr data = cluster::open_remote(source, {});
  const auto connection = cluster::connection_of(data);
  Engine engine({[] {
    std::shared_ptr<Backend> backend = make_cpu_backend();
    backend->set_crew(std::make_shared<cluster::Team>());
    return backend;
  }});
  std::vector<double> times;
  std::uint64_t before = 0;
  // The first frame reads the file.
  for (int frame = 0; frame <= kFrames; ++frame) {
    if (frame == 1) before = connection->status().bytes_received;
    const auto start = cluster::Clock::now();
    if (!engine.run<bool>(
            [&](Session& session) { return draw_frame(session, load(data->cube), frame); })) {
      throw DataError("the counts differ");
    }
    const std::chrono::duration<double, std::milli> time = cluster::Clock::now() - start;
    if (frame > 0) times.push_back(time.count());
  }
  std::ranges::sort(times);
  const cluster::Connection::Status status = connection->status();
  fmt::print("{}: median {:.1f} ms, longest {:.1f} ms, {} bytes a frame\n", status.text,
             times[kFrames / 2], times.back(), (status.bytes_received - before) / kFrames);
}

}  // namespace
}  // namespace sounder

int main(int argc, char** argv) try {
  if (argc != 3) throw sounder::UsageError("usage: cluster_bench LAUNCHER CUBE");
  sounder::measure({.paths = {argv[2]}, .launcher = argv[1]});
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
