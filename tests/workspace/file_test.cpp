#include <gmock/gmock.h>
#include <sys/wait.h>

#include <filesystem>
#include <thread>

#include "core/base/error.h"
#include "core/spectral/definition.h"
#include "core/state/program.h"
#include "core/workspace/workspace_file.h"
#include "tests/support/files.h"
#include "tests/support/small_disk.h"
#include "tests/workspace/everything.h"

namespace sounder::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class WorkspaceFile : public testing::Test {
 protected:
  WorkspaceFile() {
    fs::create_directories(folder / "project/data");
    workspace.document.inputs = {{}};
    workspace.document.inputs.at(0).source = {
        {folder / "project/data/a.nc", folder / "project/data/b.nc"}};
    workspace.document.definitions.edit<SpectralState>().library_path = folder / "project/usgs.sli";
    workspace.saved_in.clear();
    for (const std::string& file :
         {paths()[0], paths()[1],
          workspace.document.definitions.edit<SpectralState>().library_path})
      write_file(file, "x");
  }

  std::vector<std::string>& paths() { return workspace.document.inputs.at(0).source.paths; }
  void load(const std::string& name) { workspace = load_workspace(folder / name, notices); }

  TempDir folder;
  const std::string path = folder / "project/paper.sounder";
  Workspace workspace = everything();
  std::vector<std::string> notices;
};

TEST_F(WorkspaceFile, MovesWithItsData) {
  save_workspace(path, workspace);
  EXPECT_TRUE(load_workspace(path, notices) == workspace);
  EXPECT_THAT(read_file(path), HasSubstr(R"("paths": ["data/a.nc","data/b.nc"])"));
  fs::copy(folder / "project", folder / "copy", fs::copy_options::recursive);
  load("copy/paper.sounder");
  EXPECT_THAT(paths(), ElementsAre(folder / "copy/data/a.nc", folder / "copy/data/b.nc"));
  EXPECT_EQ(workspace.document.definitions.edit<SpectralState>().library_path,
            folder / "copy/usgs.sli");
  EXPECT_THAT(notices, IsEmpty());
}

TEST_F(WorkspaceFile, FindsItsDataWhenItHasMovedAlone) {
  save_workspace(path, workspace);
  fs::rename(path, folder / "paper.sounder");
  load("paper.sounder");
  EXPECT_EQ(paths()[1], folder / "project/data/b.nc");
  EXPECT_THAT(notices, ElementsAre(HasSubstr("project/data/a.nc is used")));
}

TEST_F(WorkspaceFile, KeepsALinkToItsDataButSeesThroughOneToItself) {
  fs::create_directories(folder / "home/me");
  fs::create_directory_symlink(folder / "project/data", folder / "home/me/scratch");
  paths() = {folder / "home/me/scratch/a.nc"};
  save_workspace(folder / "home/me/w.sounder", workspace);
  EXPECT_THAT(read_file(folder / "home/me/w.sounder"), HasSubstr(R"(["scratch/a.nc"])"));

  save_workspace(folder / "home/me/scratch/w.sounder", workspace);
  load("home/me/scratch/w.sounder");
  EXPECT_EQ(workspace.document.definitions.edit<SpectralState>().library_path,
            folder / "project/usgs.sli");
  EXPECT_THAT(notices, IsEmpty());
}

TEST_F(WorkspaceFile, OneFileThatIsLocatedLeadsToTheOthers) {
  save_workspace(path, workspace);
  fs::rename(folder / "project/data", folder / "archive");
  load("project/paper.sounder");
  ASSERT_EQ(missing_files(workspace), paths());
  relocate(workspace, std::string(paths()[0]), folder / "archive/a.nc");
  EXPECT_THAT(paths(), ElementsAre(folder / "archive/a.nc", folder / "archive/b.nc"));
  EXPECT_EQ(workspace.document.definitions.edit<SpectralState>().library_path,
            folder / "project/usgs.sli");
}

TEST_F(WorkspaceFile, PathsOnAClusterStayAsTheyAre) {
  workspace.document.inputs = {{}};
  workspace.document.inputs.at(0).source = {.paths = {"run/a.nc"}, .launcher = "mpirun sounder"};
  save_workspace(path, workspace);
  load("project/paper.sounder");
  EXPECT_THAT(paths(), ElementsAre("run/a.nc"));
  EXPECT_THAT(missing_files(workspace), IsEmpty());
}

TEST_F(WorkspaceFile, AFullDiskLeavesTheOldOne) {
  save_workspace(path, workspace);
  const std::string before = read_file(path);
  workspace.document.weight = "area";
  {
    const SmallDisk disk(1000);
    EXPECT_THAT([&] { save_workspace(path, workspace); },
                testing::ThrowsMessage<DataError>(HasSubstr("paper.sounder: can't be written")));
  }
  EXPECT_EQ(read_file(path), before);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder / "project"), {}), 3);
}

TEST_F(WorkspaceFile, AKillDuringASaveLeavesOneVersionWhole) {
  Workspace other = workspace;
  other.document.definitions.edit<UserProgram>().text = std::string(300'000, ' ');
  save_workspace(path, workspace);
  for (int round = 0; round < 25; ++round) {
    const pid_t saver = fork();
    ASSERT_GE(saver, 0);
    if (saver == 0) {
      for (int i = 0; i < 1000; ++i) save_workspace(path, i % 2 == 0 ? other : workspace);
      _exit(0);
    }
    std::this_thread::sleep_for(std::chrono::microseconds(1700 * round));
    kill(saver, SIGKILL);
    waitpid(saver, nullptr, 0);
    const Workspace found = load_workspace(path, notices);
    EXPECT_TRUE(found == workspace || found == other) << round;
  }
}

}  // namespace
}  // namespace sounder::test
