#include "execution/executor.h"

#include <atomic>
#include <utility>

namespace metamorph::internal {
namespace {

thread_local AssertionCapture* current_capture = nullptr;

class SerialExecutor final : public Executor {
 public:
  explicit SerialExecutor(AssertionCaptureFactory make_capture) : capture_(make_capture()) {}

  std::int64_t GetConcurrency() const override { return 1; }

  void Run(const Job& job, std::int64_t begin, std::int64_t end) override {
    for (std::int64_t index = begin; index < end; ++index) {
      const RunRequest request = job.make_request(index);
      ExecuteRequest(job, request, result_);
      if (!job.consume(request, result_)) return;
    }
  }

 private:
  std::unique_ptr<AssertionCapture> capture_;
  RunResult result_;
};

}  // namespace

AssertionCapture::AssertionCapture() : outer_(std::exchange(current_capture, this)) {}
AssertionCapture::~AssertionCapture() { current_capture = outer_; }

void AssertionCapture::AddFailure(CheckError error) {
  if (!error_) error_ = std::move(error);
}

void AssertionCapture::Collect(RunResult& result) {
  // It replaces an exception, which it may have caused.
  if (current_capture != nullptr && current_capture->error_) {
    result.error = std::exchange(current_capture->error_, {});
  }
}

void ExecuteRequest(const Job& job, const RunRequest& request, RunResult& result) {
  result.Reset(job.shape);
  RunTracker* const tracker = current_run_tracker;
  if (tracker != nullptr) {
    tracker->input_index.store(request.input_index, std::memory_order_relaxed);
    tracker->run_index.store(request.run_index, std::memory_order_relaxed);
    tracker->BeginStep(Stage::kInput);
    tracker->first_step.store(tracker->step.load(std::memory_order_relaxed),
                              std::memory_order_relaxed);
  }
  try {
    job.execute(request, result);
  } catch (...) {
    result.CaptureException();
  }
  if (tracker != nullptr) tracker->stage.store(Stage::kCheck, std::memory_order_relaxed);
  AssertionCapture::Collect(result);
}

std::uint64_t MakeJobStateId() {
  static constinit std::atomic<std::uint64_t> latest_id = 0;
  return ++latest_id;
}

CheckError* FindError(RunResult& result) {
  if (result.error) return &result.error;
  return result.children.empty() ? nullptr : FindError(result.children.back());
}

bool IsWorkerFailure(const CheckError& error) {
  return error.code == ErrorCode::kKilledBySignal || error.code == ErrorCode::kProcessExited ||
         error.code == ErrorCode::kRunTimeout;
}

std::unique_ptr<Executor> MakeSerialExecutor(AssertionCaptureFactory make_capture) {
  return std::make_unique<SerialExecutor>(make_capture);
}

}  // namespace metamorph::internal
