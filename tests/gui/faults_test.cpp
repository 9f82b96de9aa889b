// Whatever fails beneath the window, the user is told, and the workspace stays as it was.

#include <sys/syscall.h>
#include <unistd.h>

#include <QLabel>
#include <QProcess>
#include <QTest>

#include <atomic>
#include <filesystem>
#include <fstream>

#include "app/window/menu_maker.h"
#include "app/window/qt_paths.h"
#include "core/state/input_commands.h"
#include "core/workspace/workspace_file.h"
#include "tests/gui/window_test.h"
#include "tests/support/watched_backend.h"

namespace {

/// Comes true once, at the call that it was set for.
class Fuse {
 public:
  void set(int calls) { left_ = calls; }
  bool blows() { return left_.fetch_sub(1) == 0; }
  /// Whether it blew.
  bool remove() { return left_.exchange(-1) < 0; }

 private:
  std::atomic<std::int64_t> left_{-1};
};

Fuse heap_fuse;

}  // namespace

// The linker sends the program's own calls of operator new here.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" void* __real__Znwm(std::size_t bytes);
extern "C" void* __wrap__Znwm(std::size_t bytes) {
  if (bytes >= 4096 && syscall(SYS_gettid) != getpid() && heap_fuse.blows()) throw std::bad_alloc();
  return __real__Znwm(bytes);
}
// NOLINTEND(readability-identifier-naming)

namespace sounder::test {
namespace {

using testing::HasSubstr;

class Faults : public WindowTest {
 protected:
  /// Of Levitus's cells, as counted in ncdump's output.
  static constexpr std::uint64_t kWarmCells = 110'703;

  void start(Engine::Options engine) {
    ui.reset();
    ui = std::make_unique<Driver>(std::move(engine));
  }

  Engine::Options failing(const std::function<void()>& fail) {
    return {[this, fail] {
      return std::make_shared<WatchedBackend>([](const Pass&) {},
                                              [this, fail] {
                                                if (fuse.blows()) fail();
                                              });
    }};
  }

  /// Opens the file afresh, so that nothing of it is cached, and selects in it. Doesn't settle.
  void load(const std::string& path) {
    Workbench& bench = ui->window().bench();
    const Engine::Batch together(bench.engine());
    bench.apply(commands::open({{path}}, open_dataset({{path}})));
    do_command(bench, "show-all");
    bench.apply(commands::select({Combine::replace, std::string("TEMP > 20")}));
    before = workspace_of(ui->document());
  }

  /// All that the views, the statistics and the message bar say.
  std::string told() {
    std::string words = ui->window().messages().text().toStdString();
    for (const QLabel* label : ui->window().findChildren<QLabel*>())
      words += label->text().toStdString();
    for (const View& view : ui->document().views)
      words += ui->window().views().panel(view.id)->figure_widget()->message();
    return words;
  }

  void expect_intact() {
    save_workspace(folder / "saved.sounder", workspace_of(ui->document()));
    EXPECT_TRUE(workspace_of(ui->document()) == before);
    std::vector<std::string> notices;
    EXPECT_TRUE(load_workspace(folder / "saved.sounder", notices).document == before.document);
  }

  /// Blows `own` at ever later calls, until the work is done before it does.
  void run_out_of_memory(Fuse& own) {
    int faults = 0;
    for (int calls = 0; !HasFailure(); calls += 1 + calls / 4, ++faults) {
      SCOPED_TRACE(calls);
      own.set(calls);
      load(levitus);
      ui->settle();
      if (!own.remove()) break;
      // What was only being read ahead is missed by nobody.
      if (told().find("there is not enough memory") == std::string::npos)
        expect_count_everywhere(kWarmCells);
      expect_intact();
      ui->window().bench().prefer([](Preferences& /*same*/) {});
      ui->settle();
      expect_count_everywhere(kWarmCells);
    }
    EXPECT_GT(faults, 5);
  }

  void TearDown() override {
    ui.reset();
    WindowTest::TearDown();
  }

  Fuse fuse;
  Workspace before;
};

TEST_F(Faults, TheHeapRunsOut) {
  start({make_cpu_backend});
  run_out_of_memory(heap_fuse);
}

TEST_F(Faults, TheBackEndGetsNoMemory) {
  start(failing([] { throw std::bad_alloc(); }));
  run_out_of_memory(fuse);
}

TEST_F(Faults, TheDeviceFailsAndTheCpuTakesOver) {
  for (const int calls : {0, 3, 9, 20, 40}) {
    SCOPED_TRACE(calls);
    Engine::Options engine = failing([] { throw DeviceError("a kernel failed"); });
    engine.fallback = make_cpu_backend;
    start(engine);
    fuse.set(calls);
    load(levitus);
    ui->settle();
    ASSERT_TRUE(fuse.remove());
    ASSERT_TRUE(QTest::qWaitFor([&] { return ui->window().messages().isVisible(); }, 60'000));
    EXPECT_THAT(told(), HasSubstr("on the CPU, because a kernel failed"));
    expect_count_everywhere(kWarmCells);
    expect_intact();
  }
}

TEST_F(Faults, TheDeviceIsLeftAloneUntilLargeDataIsAdded) {
  Engine::Options engine{[] { return std::make_shared<WatchedBackend>([](const Pass&) {}); },
                         make_cpu_backend};
  engine.on_demand = true;
  start(engine);
  load(levitus);
  ui->settle();
  Workbench& bench = ui->window().bench();
  EXPECT_EQ(bench.engine().status().backend, "cpu");
  const std::string large = folder / "large.hdr";
  std::ofstream(large) << "ENVI\nsamples = 4096\nlines = 4096\nbands = 1\ndata type = 1\n"
                          "interleave = bsq\nbyte order = 0\n";
  std::ofstream(folder / "large.img") << std::string(std::size_t{1} << 24, '\1');
  std::vector<Input> inputs = ui->document().inputs;
  inputs.push_back({"large", {{large}}});
  ui->window().opener().change_inputs(inputs, [](std::vector<Input> all) {
    return commands::set_inputs("Add Data", std::move(all));
  });
  ui->settle();
  EXPECT_EQ(bench.engine().status().backend, "watched");
  expect_count_everywhere(kWarmCells);
}

TEST_F(Faults, TheFileIsCutOrRemovedWhileItIsOpen) {
  for (const char* kind : {"nc3", "nc4"}) {
    for (const bool removed : {false, true}) {
      const std::string path = folder / kind + (removed ? "-removed-run.nc" : "-cut-run.nc");
      SCOPED_TRACE(path);
      ASSERT_EQ(QProcess::execute("nccopy", {"-k", kind, to_qt_path(levitus), to_qt_path(path)}),
                0);
      {
        const Engine::Batch not_yet(ui->window().bench().engine());
        load(path);
        if (removed) {
          std::filesystem::remove(path);
        } else {
          std::filesystem::resize_file(path, 20'000);
        }
      }
      ui->settle();
      for (const FigureWidget* view : {&ui->view<SliceState>(), &ui->view<ScatterState>()}) {
        EXPECT_THAT(view->message(),
                    HasSubstr(removed ? "run.nc: No such file" : "run.nc: the file is cut short"));
      }
      expect_intact();
    }
  }
}

}  // namespace
}  // namespace sounder::test
