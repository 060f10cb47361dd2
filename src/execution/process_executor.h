#ifndef METAMORPH_SRC_EXECUTION_PROCESS_EXECUTOR_H_
#define METAMORPH_SRC_EXECUTION_PROCESS_EXECUTOR_H_

#include <functional>
#include <memory>

#include "execution/executor.h"
#include "execution/worker_process.h"

namespace metamorph::internal {

struct ProcessOptions {
  int process_count;
  WorkerOptions worker;
  AssertionCaptureFactory make_parent_capture;
  // Receives a request that ended its worker, before the job consumes its result.
  std::function<void(const RunRequest&)> handle_failed_request;
};

// Executes requests in forked workers, none of which outlives it. A request that ends its worker or
// exceeds the timeout has an error as its result; see IsWorkerFailure.
std::unique_ptr<Executor> MakeProcessExecutor(ProcessOptions options);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_EXECUTION_PROCESS_EXECUTOR_H_
