#include "check/discovery/pair_sampler.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "shell/error.h"

namespace metamorph::internal {
namespace {

bool HasOnlyFiniteNumbers(const Output& output) {
  return std::ranges::all_of(output.cells, [](const Cell& c) { return std::isfinite(c.value); });
}

// No run of a discovery can be selected with METAMORPH_RUN, so a request is only a position.
RunRequest MakePositionRequest(std::int64_t position) { return {position, kNoRunIndex}; }

}  // namespace

PairSampler::PairSampler(const Plan& plan, const DiscoverySubject& subject, const Context& context)
    : plan_(plan), subject_(subject), context_(context) {}

void PairSampler::CountRun() {
  ++run_count_;
  context_.progress.CountRun(expected_run_count_);
}

void PairSampler::ThrowSourceError(const InputCase& input_case, const CheckError& error) {
  failing_input_ = plan_.FormatInput(input_case.input.get(), subject_.print_input);
  throw CheckException(error);
}

void PairSampler::MeasureParts(std::span<const InputCase> cases) {
  // Each case runs with two seeds.
  const auto get_case = [cases](const RunRequest& request) -> const InputCase& {
    return cases[static_cast<std::size_t>(request.input_index / 2)];
  };
  std::vector<Output> outputs;
  const Job job{{1, 1},
                MakePositionRequest,
                [&](const RunRequest& request, RunResult& result) {
                  const InputCase& each = get_case(request);
                  EnterStage(Stage::kSourceRun, result);
                  subject_.Run(each.input.get(),
                               each.GetSeeds().GetSubjectSeed(request.input_index % 2, kSourceArm),
                               result.claims[0].arms[0], nullptr);
                },
                [&](const RunRequest& request, RunResult& result) {
                  if (result.error) ThrowSourceError(get_case(request), result.error);
                  CountRun();
                  outputs.push_back(result.claims[0].arms[0]);
                  return true;
                }};
  context_.executor.Run(job, 0, 2 * std::ssize(cases));

  parts_ = splitter_.emplace(subject_.output, outputs).parts();
  std::vector<RunResult> results(outputs.size());
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    results[i].Reset({parts_.size(), 1});
    splitter_->Split(outputs[i], results[i].claims);
    AcceptSource(cases[i / 2], results[i]);
  }
  for (std::size_t part_index = 0; part_index < parts_.size(); ++part_index) {
    OutputPart& part = parts_[part_index];
    const auto get = [&](std::size_t i) -> const Output& {
      return results[i].claims[part_index].arms[0];
    };
    bool is_constant = true;
    for (std::size_t i = 0; i < results.size(); ++i) {
      is_constant = is_constant && get(i) == get(0);
      part.is_random = part.is_random || (i % 2 == 1 && get(i) != get(i - 1));
      part.has_fixed_shape = part.has_fixed_shape && HaveSameShape(get(i), get(0));
      for (const Cell& cell : get(i).cells)
        part.epsilon = std::max(part.epsilon, GetEpsilon(cell.kind));
    }
    // All calculations use doubles.
    if (part.epsilon > 0) part.epsilon = std::max(part.epsilon, GetEpsilon(Cell::Kind::kDouble));
    if (is_constant && part.IsUsable()) part.status = OutputPart::Status::kConstant;
  }
  first_result_ = results.front();
}

void PairSampler::RunSubject(const void* input, std::uint64_t seed, std::span<ClaimOutputs> parts,
                             bool* used_generator) const {
  if (parts_.size() == 1 && parts_[0].path.empty())
    return subject_.Run(input, seed, parts[0].arms[0], used_generator);
  // This buffer keeps its allocation between runs.
  Output& whole = parts[0].unmapped;
  subject_.Run(input, seed, whole, used_generator);
  splitter_->Split(whole, parts);
  whole.Clear();
}

bool PairSampler::AcceptSource(const InputCase& input_case, const RunResult& result) {
  if (result.error && !input_case.is_improbable) ThrowSourceError(input_case, result.error);
  if (result.error) return false;
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    if (parts_[i].status == OutputPart::Status::kConstant &&
        result.claims[i].arms[0] != first_result_.claims[i].arms[0])
      parts_[i].status = OutputPart::Status::kNearlyConstant;
    if (!parts_[i].IsUsable() || HasOnlyFiniteNumbers(result.claims[i].arms[0])) continue;
    if (input_case.is_improbable) return false;
    parts_[i].status = OutputPart::Status::kNotFinite;
    parts_[i].failing_input = plan_.FormatInput(input_case.input.get(), subject_.print_input);
  }
  return true;
}

DropReason PairSampler::FindDropReason(const RunResult& follow_up) const {
  if (follow_up.error)
    return follow_up.error.code == ErrorCode::kRunTimeout ? DropReason::kTimeout
                                                          : DropReason::kError;
  if (!follow_up.input_accepted) return DropReason::kRejectedByAssume;
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    if (parts_[i].IsUsable() && !HasOnlyFiniteNumbers(follow_up.claims[i].arms[0]))
      return DropReason::kNotFinite;
  }
  return DropReason::kNone;
}

void PairSampler::Sample(std::span<const InputCase> cases, std::int64_t run_count,
                         std::span<TransformationCandidate* const> candidates,
                         const std::function<void(const SampledPair&)>& consume) {
  // The positions run through the arms, then the seeds, then the cases.
  const std::int64_t arm_count = std::ssize(candidates) + 1;
  const auto get_case_index = [&](std::int64_t position) {
    return static_cast<std::size_t>(position / arm_count / run_count);
  };
  const auto get_candidate = [&](std::int64_t position) {
    const auto arm_index = static_cast<std::size_t>(position % arm_count);
    return arm_index == kSourceArm ? nullptr : candidates[arm_index - kFirstFollowUpArm];
  };

  const auto execute = [&](const RunRequest& request, RunResult& result) {
    const std::int64_t position = request.input_index;
    const InputCase& input_case = cases[get_case_index(position)];
    const InputSeeds seeds = input_case.GetSeeds();
    const TransformationCandidate* const candidate = get_candidate(position);
    ErasedInput follow_up;
    if (candidate != nullptr) {
      if (candidate->IsDropped()) return;
      EnterStage(Stage::kTransformation, result);
      follow_up = ApplyEdits(subject_, candidate->transformation.edits, input_case.input.get(),
                             seeds.MakeTransformationRng());
      result.input_accepted = plan_.AcceptsInput(follow_up.get());
      if (!result.input_accepted) return;
      if (!subject_.AreEqual(input_case.input.get(), follow_up.get()))
        result.MarkInputChanged(kFirstFollowUpArm);
    }
    EnterStage(follow_up ? Stage::kFollowUpRun : Stage::kSourceRun, result);
    RunSubject(follow_up ? follow_up.get() : input_case.input.get(),
               seeds.GetSubjectSeed(position / arm_count % run_count, kSourceArm), result.claims);
  };

  // Other threads read the candidates, so the job ends before one is dropped.
  TransformationCandidate* invalid_candidate = nullptr;
  DropReason drop_reason = DropReason::kNone;
  std::int64_t next_position = 0;
  RunResult source;
  bool has_source = false;
  const auto consume_run = [&](const RunRequest& request, RunResult& result) {
    next_position = request.input_index + 1;
    const std::size_t case_index = get_case_index(request.input_index);
    TransformationCandidate* const candidate = get_candidate(request.input_index);
    if (candidate != nullptr && candidate->IsDropped()) return true;
    if (result.input_accepted) CountRun();
    // A job cannot continue after its worker has ended.
    const bool can_continue = !IsWorkerFailure(result.error);
    worker_failure_count_ += can_continue ? 0 : 1;
    if (candidate == nullptr) {
      has_source = AcceptSource(cases[case_index], result);
      source.claims.swap(result.claims);
      return can_continue;
    }
    if (!has_source) return can_continue;
    drop_reason = FindDropReason(result);
    if (drop_reason == DropReason::kNone) {
      candidate->changes_input = candidate->changes_input || result.input_changed();
      consume({case_index, static_cast<std::size_t>(request.input_index % arm_count - 1), source,
               result});
      return true;
    }
    if (cases[case_index].is_improbable) return can_continue;
    candidate->error = result.error;
    invalid_candidate = candidate;
    return false;
  };

  const Job job{{parts_.size(), 1}, MakePositionRequest, execute, consume_run};
  const std::int64_t end = std::ssize(cases) * run_count * arm_count;
  while (next_position < end &&
         !std::ranges::all_of(candidates, &TransformationCandidate::IsDropped)) {
    context_.executor.Run(job, next_position, end);
    if (invalid_candidate != nullptr)
      std::exchange(invalid_candidate, nullptr)->drop_reason = drop_reason;
  }
}

}  // namespace metamorph::internal
