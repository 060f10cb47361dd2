#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "execution/executor.h"
#include "execution/tracked_thread.h"

namespace metamorph::internal {
namespace {

struct ResultSlot {
  RunResult result;
  bool is_ready = false;
};

// One job on several threads. They fill a ring buffer, which bounds both the memory and the number
// of runs that are discarded when the job ends early.
class ThreadPipeline {
 public:
  ThreadPipeline(const Job& job, std::int64_t begin, std::int64_t end,
                 std::vector<ResultSlot>& ring)
      : job_(job), ring_(ring), next_to_consume_(begin), next_to_execute_(begin), end_(end) {
    for (ResultSlot& slot : ring_) slot.is_ready = false;
  }

  ~ThreadPipeline() {
    {
      const std::lock_guard lock(mutex_);
      end_ = next_to_execute_;
    }
    slot_freed_.notify_all();
    for (std::thread& worker : workers_) worker.join();
  }

  void AddWorker(RunTracker& tracker, AssertionCaptureFactory make_capture) {
    workers_.emplace_back([this, &tracker, make_capture] {
      const ScopedTrackedThread tracked_thread(tracker);
      const std::unique_ptr<AssertionCapture> capture = make_capture();
      std::unique_lock lock(mutex_);
      while (next_to_execute_ < end_) {
        if (!TryExecuteNext(lock)) slot_freed_.wait(lock);
      }
    });
  }

  // The calling thread executes requests too, while the next result is not ready.
  void ConsumeResults() {
    std::unique_lock lock(mutex_);
    while (next_to_consume_ < end_) {
      ResultSlot& slot = GetSlot(next_to_consume_);
      if (!slot.is_ready) {
        if (!TryExecuteNext(lock)) slot_filled_.wait(lock);
        continue;
      }
      lock.unlock();
      if (!job_.consume(job_.make_request(next_to_consume_), slot.result)) return;
      lock.lock();
      slot.is_ready = false;
      ++next_to_consume_;
      slot_freed_.notify_one();
    }
  }

 private:
  ResultSlot& GetSlot(std::int64_t index) {
    return ring_[static_cast<std::size_t>(index) % ring_.size()];
  }

  bool TryExecuteNext(std::unique_lock<std::mutex>& lock) {
    if (next_to_execute_ >= std::min(end_, next_to_consume_ + std::ssize(ring_))) return false;
    const std::int64_t index = next_to_execute_++;
    lock.unlock();
    ExecuteRequest(job_, job_.make_request(index), GetSlot(index).result);
    lock.lock();
    GetSlot(index).is_ready = true;
    slot_filled_.notify_one();
    return true;
  }

  const Job& job_;
  std::vector<ResultSlot>& ring_;
  std::int64_t next_to_consume_;
  std::int64_t next_to_execute_;
  std::int64_t end_;
  std::mutex mutex_;
  std::condition_variable slot_freed_;
  std::condition_variable slot_filled_;
  std::vector<std::thread> workers_;
};

class ThreadExecutor final : public Executor {
 public:
  ThreadExecutor(std::span<RunTracker> trackers, AssertionCaptureFactory make_capture)
      : trackers_(trackers),
        make_capture_(make_capture),
        capture_(make_capture()),
        ring_(kSlotsPerThread * trackers.size()) {}

  std::int64_t GetConcurrency() const override { return std::ssize(trackers_); }

  void Run(const Job& job, std::int64_t begin, std::int64_t end) override {
    ThreadPipeline pipeline(job, begin, end, ring_);
    for (std::int64_t i = 1; i < std::min(GetConcurrency(), end - begin); ++i)
      pipeline.AddWorker(trackers_[static_cast<std::size_t>(i)], make_capture_);
    pipeline.ConsumeResults();
  }

 private:
  static constexpr std::size_t kSlotsPerThread = 16;

  std::span<RunTracker> trackers_;
  AssertionCaptureFactory make_capture_;
  std::unique_ptr<AssertionCapture> capture_;
  std::vector<ResultSlot> ring_;
};

}  // namespace

std::unique_ptr<Executor> MakeThreadExecutor(std::span<RunTracker> trackers,
                                             AssertionCaptureFactory make_capture) {
  return std::make_unique<ThreadExecutor>(trackers, make_capture);
}

}  // namespace metamorph::internal
