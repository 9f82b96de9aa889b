#pragma once

#include "app/backends.h"
#include "core/cluster/worker.h"

// This process as one of the ranks that mpirun or Slurm has started.

namespace sounder {

/// The exit status of the program, or of a request from Python: 0 without an error; 130 if it was
/// cancelled; 2 for a wrong call; else 1.
int exit_status(const std::exception_ptr& error);

/// Runs `program` and returns its status. A rank other than 0 instead ignores its arguments, and
/// does what rank 0 orders until rank 0 ends. A start without a launcher loads no MPI.
int run_as_rank(const std::function<int()>& program);

/// A worker for each rank, this one first; none after a plain start. Main thread.
std::vector<cluster::WorkerPtr> rank_workers(const Hardware& hardware);

/// `--serve`: does the orders that come on standard input, until that ends. Throws DataError.
int serve_window(Engine::Options engine);

}  // namespace sounder
