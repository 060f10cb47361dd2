#ifndef METAMORPH_INTERNAL_EXPERIMENT_H_
#define METAMORPH_INTERNAL_EXPERIMENT_H_

// The interface between the typed shell and the compiled core. Every result depends only on the
// arguments, so runs can execute in any order, on any thread or process.

#include <cstddef>
#include <cstdint>
#include <functional>

#include "metamorph/internal/oracle.h"
#include "metamorph/internal/plan.h"
#include "metamorph/internal/run_result.h"
#include "metamorph/result.h"
#include "metamorph/rng.h"

namespace metamorph::internal {

// The random streams of one input, all derived from the check's seed.
class InputSeeds {
 public:
  // `choice_control` may be null, and must outlive the runs.
  InputSeeds(std::uint64_t check_seed, std::int64_t input_index,
             const ChoiceControl* choice_control = nullptr)
      : choice_control_(choice_control),
        input_index_(input_index),
        seed_(Rng::Derive(check_seed, static_cast<std::uint64_t>(input_index))) {}

  std::int64_t input_index() const { return input_index_; }
  const ChoiceControl* choice_control() const { return choice_control_; }
  void set_independent_arms(bool independent) { independent_arms_ = independent; }

  Rng MakeInputRng(std::int64_t attempt) const { return Rng(DeriveSeed(attempt, kInput)); }
  Rng MakeTransformationRng() const { return Rng(DeriveSeed(0, kTransformation)); }
  std::uint64_t GetSubjectSeed(std::int64_t run_index, std::size_t arm_index) const {
    if (arm_index == kSourceArm || !independent_arms_) return DeriveSeed(run_index, kSource);
    return DeriveSeed(run_index, kFollowUp) + (arm_index - kFirstFollowUpArm);
  }
  bool RunsSourceFirst(std::int64_t run_index) const {
    return (DeriveSeed(run_index, kArmOrder) & 1) == 0;
  }

 private:
  enum Stream : std::uint64_t {
    kInput,
    kTransformation,
    kSource,
    kFollowUp,
    kArmOrder,
    kStreamCount
  };

  std::uint64_t DeriveSeed(std::int64_t index, Stream stream) const {
    return Rng::Derive(seed_, static_cast<std::uint64_t>(index) * kStreamCount + stream);
  }

  const ChoiceControl* choice_control_;
  std::int64_t input_index_;
  std::uint64_t seed_;
  bool independent_arms_ = false;
};

// The maximum number of draws for one generated input to satisfy Assume.
inline constexpr std::int64_t kMaxAttemptCount = 2000;
// Runs that must be independent of an input's test have indices in another block of this size.
inline constexpr std::int64_t kRunBlockSize = 1'000'000'000'000;
// Detecting a draw can double the cost of seeding an engine, so only the first runs of a block do
// it.
inline constexpr std::int64_t kDrawTrackingRunCount = 2;

// Inspects a result while its inputs still exist.
class ResultInspector {
 public:
  // Whether the result is a failure that needs its inputs as text. It may set the result's error.
  virtual bool IsReportable(RunResult& result) = 0;

 protected:
  ~ResultInspector() = default;
};

// A per-run check. Listed inputs have the first indices.
class PerRunExperiment {
 public:
  using CandidateRun = std::function<void(RunResult&)>;
  using CandidateTest = std::function<bool(const CandidateRun&)>;

  virtual void Run(const RunRequest& request, const InputSeeds& seeds, ResultInspector& inspector,
                   RunResult& result) = 0;
  // If the source can shrink, passes the runs of smaller inputs to `still_fails`, which executes
  // them. `attempt` is the draw that Assume accepted.
  virtual void Shrink(const RunRequest& request, const InputSeeds& seeds, std::int64_t attempt,
                      ResultInspector& inspector, const CandidateTest& still_fails) = 0;

 protected:
  ~PerRunExperiment() = default;
};

// A statistical check. Both methods may throw.
class StatisticalExperiment {
 public:
  // Creates one input and, unless only the source arm is requested, its follow-ups. Stores their
  // text in `result`.
  virtual void PrepareInput(const RunRequest& request, const InputSeeds& seeds,
                            RunResult& result) = 0;
  // Runs the prepared input.
  virtual void Run(const RunRequest& request, const InputSeeds& seeds, RunResult& result) = 0;

  // Of the prepared input; null if no claim has an oracle.
  const Oracles& oracles() const { return oracles_; }

 protected:
  ~StatisticalExperiment() = default;

  Oracles oracles_;
};

// Runs a check with the current test's seed and the environment's settings.
Result RunCheckInTest(const Plan& plan);

}  // namespace metamorph::internal

#endif  // METAMORPH_INTERNAL_EXPERIMENT_H_
