#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/base/installation.h"

namespace sounder::test {

inline bool has_mpi() { return std::filesystem::exists(program_folder() + "/libsounder_mpi.so"); }

/// Ranks that work as root, on however few cores, and speak only within this machine.
inline std::vector<std::string> mpirun(int ranks) {
  return {"env",
          "OMPI_MCA_btl=self,vader",
          "OMPI_MCA_btl_vader_single_copy_mechanism=none",
          "OMPI_MCA_oob_tcp_if_include=lo",
          "OMPI_MCA_plm=isolated",
          "HWLOC_COMPONENTS=-gl",
          "mpirun",
          "--allow-run-as-root",
          "--oversubscribe",
          "--bind-to",
          "none",
          "-n",
          std::to_string(ranks)};
}

/// The same as a launcher; without MPI, one for a single process.
inline std::string launcher_of(int ranks) {
  std::string command;
  for (const std::string& word : mpirun(ranks)) command.append(word).append(" ");
  return has_mpi() ? command : "env ";
}

}  // namespace sounder::test
