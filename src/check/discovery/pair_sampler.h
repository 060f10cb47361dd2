#ifndef METAMORPH_SRC_CHECK_DISCOVERY_PAIR_SAMPLER_H_
#define METAMORPH_SRC_CHECK_DISCOVERY_PAIR_SAMPLER_H_

// Runs the subject on source inputs and on many follow-ups of each, which share the source run.

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "check/context.h"
#include "check/discovery/candidate.h"

namespace metamorph::internal {

// The results of one source run and one follow-up run with the same seed.
struct SampledPair {
  const Output& GetSource(std::size_t part_index) const {
    return source.claims[part_index].arms[0];
  }
  const Output& GetFollowUp(std::size_t part_index) const {
    return follow_up.claims[part_index].arms[0];
  }

  std::size_t case_index;
  std::size_t candidate_index;
  const RunResult& source;
  const RunResult& follow_up;
};

class PairSampler {
 public:
  PairSampler(const Plan& plan, const DiscoverySubject& subject, const Context& context);

  // Runs the subject on `cases` to learn the parts of its output. Call it first.
  void MeasureParts(std::span<const InputCase> cases);

  // Runs each case with `run_count` seeds, in order. A candidate with an invalid follow-up is
  // dropped, and a part with a source value that is not finite becomes unusable. An error of a
  // source run is thrown.
  void Sample(std::span<const InputCase> cases, std::int64_t run_count,
              std::span<TransformationCandidate* const> candidates,
              const std::function<void(const SampledPair&)>& consume);

  // Executes one run, and stores part i of its output in the first arm of `parts[i]`. Thread-safe.
  void RunSubject(const void* input, std::uint64_t seed, std::span<ClaimOutputs> parts,
                  bool* used_generator = nullptr) const;

  // The forecast for progress reports: the runs so far, and this many more.
  void ExpectRuns(std::int64_t count) { expected_run_count_ = run_count_ + count; }
  void CountRuns(std::int64_t count) { run_count_ += count; }

  const std::vector<OutputPart>& parts() const { return parts_; }
  std::int64_t run_count() const { return run_count_; }
  std::int64_t expected_run_count() const { return expected_run_count_; }
  std::int64_t worker_failure_count() const { return worker_failure_count_; }
  // The source input of the last error that was thrown.
  const std::string& failing_input() const { return failing_input_; }

 private:
  void CountRun();
  void ThrowSourceError(const InputCase& input_case, const CheckError& error);
  // Whether the follow-ups of this source run should be compared with it.
  bool AcceptSource(const InputCase& input_case, const RunResult& result);
  DropReason FindDropReason(const RunResult& follow_up) const;

  const Plan& plan_;
  const DiscoverySubject& subject_;
  const Context& context_;
  std::optional<OutputSplitter> splitter_;
  std::vector<OutputPart> parts_;
  RunResult first_result_;  // To confirm that a constant part stays so.
  std::int64_t run_count_ = 0;
  std::int64_t expected_run_count_ = 0;
  std::int64_t worker_failure_count_ = 0;
  std::string failing_input_;
};

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_DISCOVERY_PAIR_SAMPLER_H_
