#include "integrations/mpi/rank_executor.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "execution/serialization.h"
#include "integrations/mpi/exchange.h"

namespace metamorph::internal {
namespace {

class RankExecutor final : public Executor {
 public:
  explicit RankExecutor(std::unique_ptr<Executor> local) : local_(std::move(local)) {}

  std::int64_t GetConcurrency() const override { return rank_count_ * local_->GetConcurrency(); }

  Seconds GetTime() override {
    const auto microseconds = local_->GetTime() / std::chrono::microseconds(1);
    return std::chrono::microseconds(
        std::stoll(Exchange("the time budget", std::to_string(std::llround(microseconds)))[0]));
  }

  void Run(const Job& job, std::int64_t begin, std::int64_t end) override {
    const std::int64_t round_size = kRequestsPerThread * GetConcurrency();
    for (; begin < end; begin += round_size) {
      if (!RunRound(job, begin, std::min(end, begin + round_size))) return;
    }
  }

  void RunInEveryProcess(const Job& job, std::int64_t index) override {
    std::string local_bytes;
    local_->RunInEveryProcess(MakeEncodingJob(job, local_bytes), index);
    const std::vector<std::string> messages =
        Exchange("input " + std::to_string(index), local_bytes);
    std::vector<RunResult> results(messages.size());
    for (std::size_t rank = 0; rank < messages.size(); ++rank) {
      std::string_view bytes = messages[rank];
      DecodeRunResult(bytes, results[rank]);
    }
    RunResult result = results[0];
    const auto has_same_input = [&result](const RunResult& other) {
      return other.source_input == result.source_input &&
             other.follow_up_inputs == result.follow_up_inputs &&
             other.input_accepted == result.input_accepted;
    };
    const auto failed = std::ranges::find_if(
        results, [](const RunResult& other) { return static_cast<bool>(other.error); });
    if (failed != results.end()) {
      result.error = failed->error;
    } else if (!std::ranges::all_of(results, has_same_input)) {
      result.error = {ErrorCode::kInputDiffersBetweenRanks};
    }
    job.consume(job.make_request(index), result);
  }

 private:
  // Large enough to balance runs of different durations, and small enough to stop soon after an
  // error.
  static constexpr std::int64_t kRequestsPerThread = 8;

  // A copy of `job` that appends its results to `bytes`, up to the first error.
  static Job MakeEncodingJob(Job job, std::string& bytes) {
    job.prefetch_end = 0;  // Each round numbers its requests from 0.
    job.consume = [&bytes](const RunRequest&, RunResult& result) {
      EncodeRunResult(result, bytes);
      return !result.error;
    };
    return job;
  }

  // Returns the encoded results of `count` requests, up to the first error.
  std::string RunLocally(const Job& job, std::int64_t first_index, std::int64_t stride,
                         std::int64_t count) {
    std::string bytes;
    Job local_job = MakeEncodingJob(job, bytes);
    local_job.make_request = [&](std::int64_t i) {
      return job.make_request(first_index + i * stride);
    };
    local_->Run(local_job, 0, count);
    return bytes;
  }

  bool RunRound(const Job& job, std::int64_t begin, std::int64_t end) {
    const std::vector<std::string> messages =
        Exchange("runs " + std::to_string(begin) + " to " + std::to_string(end) + " of " +
                     std::to_string(job.shape.claim_count) + " relations",
                 RunLocally(job, begin + rank_, rank_count_,
                            (end - begin - rank_ + rank_count_ - 1) / rank_count_));
    std::vector<std::string_view> unread(messages.begin(), messages.end());
    RunResult result;
    // An error ends the job, so the results that its rank omitted are never decoded.
    for (std::int64_t i = 0; i < end - begin; ++i) {
      DecodeRunResult(unread[static_cast<std::size_t>(i % rank_count_)], result);
      if (!job.consume(job.make_request(begin + i), result)) return false;
    }
    return true;
  }

  std::unique_ptr<Executor> local_;
  std::int64_t rank_ = GetRank();
  std::int64_t rank_count_ = GetRankCount();
};

}  // namespace

std::unique_ptr<Executor> MakeRankExecutor(std::unique_ptr<Executor> local) {
  return std::make_unique<RankExecutor>(std::move(local));
}

}  // namespace metamorph::internal
