// Runs a study. One input is one request, whose result has a child for each run of a subject. The
// calling thread counts them in input order, so the result does not depend on the executor.

#include "check/study/run_study.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "check/calibrated_run.h"
#include "check/case_counter.h"
#include "check/probes.h"
#include "check/relation_evaluator.h"
#include "check/study/counts.h"
#include "check/study/validate.h"
#include "shell/error.h"

namespace metamorph::internal {
namespace {

class StudyRunner {
 public:
  StudyRunner(const Plan& plan, const Context& context, const StudyDesign& design,
              const StudyExperiment& experiment, StudyLocation& error_location)
      : plan_(plan),
        context_(context),
        design_(design),
        experiment_(experiment),
        error_location_(error_location),
        case_counter_(plan),
        evaluators_(MakeEvaluators(design)),
        calibrated_run_(evaluators_, [this](const ComparisonIndex& index, const RunResult&) {
          AddViolation(index);
        }) {
    for (const std::string& subject : design.subjects) {
      SubjectCounts& counts = counts_.emplace_back(SubjectCounts{subject, {}, {}});
      for (const RelationDesign& relation : design.relations) {
        counts.relations.push_back({.name = relation.name, .strengths = relation.strengths});
        counts.relations.back().violations_by_strength.resize(relation.GetFollowUpCount());
      }
    }
    input_changed_.resize(design.relations.size());
    for (std::size_t relation = 0; relation < design.relations.size(); ++relation) {
      for (std::size_t strength = 0; strength < design.relations[relation].GetFollowUpCount();
           ++strength) {
        for (std::size_t subject = 0; subject < design.subjects.size(); ++subject) {
          follow_ups_.push_back({subject, relation, strength});
        }
      }
    }
  }

  StudyResult Run() {
    const Job job{
        {},
        [](std::int64_t index) { return RunRequest{index}; },
        [this](const RunRequest& request, RunResult& result) { Execute(request, result); },
        [this](const RunRequest& request, RunResult& result) { return Consume(request, result); }};
    calibrated_run_.Run(context_.executor, job, context_.settings.input_count);
    calibrated_run_.Finish();
    ValidateNotVacuous();
    StudyResult result = SummarizeStudy(counts_, input_indices_);
    result.top_k = design_.top_k.value_or(0);
    return result;
  }

 private:
  static std::vector<RelationEvaluator> MakeEvaluators(const StudyDesign& design) {
    std::vector<RelationEvaluator> evaluators;
    for (std::size_t i = 0; i < design.subjects.size(); ++i) {
      for (const RelationDesign& relation : design.relations)
        evaluators.emplace_back(*relation.plan);
    }
    return evaluators;
  }

  std::size_t GetEvaluatorIndex(const FollowUpIndex& index) const {
    return index.subject * design_.relations.size() + index.relation;
  }

  // The children are the source runs by subject, and then the runs of `follow_ups_`. After an
  // error, the child that has it is the last.
  void Execute(const RunRequest& request, RunResult& result) const {
    const std::size_t subject_count = design_.subjects.size();
    std::vector<RunResult> children = std::move(result.children);
    result.children.clear();
    const std::unique_ptr<StudyCase> study_case =
        experiment_.MakeCase({context_.seed, request.input_index}, result);
    AssertionCapture::Collect(result);
    if (!study_case || result.error) return;

    children.resize(subject_count + follow_ups_.size());
    std::vector<ClaimOutputs> spare_buffers;
    for (std::size_t i = 0; i < children.size(); ++i) {
      RunResult& child = children[i];
      if (i < subject_count) {
        child.Reset({});
        RunChild(plan_, child, [&] { study_case->RunSource(i, child); });
      } else {
        const FollowUpIndex& index = follow_ups_[i - subject_count];
        if (child.claims.empty()) child.claims.swap(spare_buffers);
        RunFollowUp(request, index, *study_case, child);
        // The first strength calibrates the rounding floor, and a mismatch may depend on that
        // floor.
        const bool needs_outputs =
            index.strength == 0 || (child.may_violate && !calibrated_run_.is_calibrated());
        if (!needs_outputs) spare_buffers = std::exchange(child.claims, {});
      }
      if (child.error) {
        children.resize(i + 1);
        result.source_input = study_case->FormatSourceInput(plan_);
        break;
      }
    }
    result.children = std::move(children);
  }

  template <class Action>
  static void RunChild(const Plan& plan, RunResult& child, Action action) {
    try {
      action();
    } catch (...) {
      child.CaptureException();
    }
    AssertionCapture::Collect(child);
    DetectNan(plan, child);
  }

  void MakeFollowUp(const RunRequest& request, const FollowUpIndex& index, StudyCase& study_case,
                    RunResult& child) const {
    const Plan& plan = *design_.relations[index.relation].plan;
    std::optional<SharedDataProbe> probe;
    if (plan.transformation_may_modify_source && request.input_index < kProbedInputCount) {
      const auto repeat_source = [&](std::span<const RunRequest> requests) {
        std::vector<std::uint64_t> fingerprints;
        for (RunResult result; fingerprints.size() < requests.size();) {
          result.Reset(plan.GetRunShape());
          RunChild(plan, result, [&] { study_case.RepeatSource(index, result); });
          fingerprints.push_back(ComputeFingerprint(result));
        }
        return fingerprints;
      };
      probe.emplace(repeat_source, std::vector{request});
    }
    study_case.MakeFollowUp(index, child);
    if (child.source_modified || (probe && probe->IsSourceModified()))
      ThrowError(ErrorCode::kSharedInputData);
  }

  void RunFollowUp(const RunRequest& request, const FollowUpIndex& index, StudyCase& study_case,
                   RunResult& child) const {
    const RelationDesign& relation = design_.relations[index.relation];
    child.Reset(relation.plan->GetRunShape());
    RunChild(*relation.plan, child, [&] {
      if (index.subject == 0 || relation.needs_output)
        MakeFollowUp(request, index, study_case, child);
      study_case.RunFollowUp(index, child);
    });
    child.may_violate = !child.error && evaluators_[GetEvaluatorIndex(index)].FindMismatch(child);
  }

  void ThrowIfFailed(const RunRequest& request, const RunResult& result) {
    const bool child_failed = !result.children.empty() && result.children.back().error;
    if (!result.error && !child_failed) return;
    error_location_ = {.input_index = request.input_index, .input = result.source_input};
    if (!child_failed) throw CheckException(result.error);
    const std::size_t child_index = result.children.size() - 1;
    error_location_.subject_index = child_index;
    if (child_index >= design_.subjects.size()) {
      const FollowUpIndex& index = follow_ups_[child_index - design_.subjects.size()];
      error_location_.subject_index = index.subject;
      error_location_.relation_index = index.relation;
      if (design_.relations[index.relation].is_sweep)
        error_location_.strength_index = index.strength;
    }
    throw CheckException(result.children.back().error);
  }

  bool Consume(const RunRequest& request, const RunResult& result) {
    ThrowIfFailed(request, result);
    context_.progress.CountRun(context_.settings.input_count);
    if (!case_counter_.RecordCase(request.input_index, result)) return true;
    input_indices_.push_back(request.input_index);
    for (std::size_t i = 0; i < counts_.size() && design_.has_ground_truth; ++i) {
      counts_[i].correct.push_back(result.children[i].is_correct ? 1 : 0);
    }
    for (std::size_t i = 0; i < follow_ups_.size(); ++i) {
      CountFollowUp(request, follow_ups_[i], result.children[counts_.size() + i]);
    }
    return true;
  }

  void CountFollowUp(const RunRequest& request, const FollowUpIndex& index,
                     const RunResult& child) {
    RelationCounts& counts = counts_[index.subject].relations[index.relation];
    if (index.strength == 0) {
      evaluators_[GetEvaluatorIndex(index)].Observe(child);
      counts.violations.push_back(0);
      if (design_.has_ground_truth) counts.correct.push_back(0);
    }
    if (child.input_changed()) input_changed_[index.relation] = true;
    if (child.is_correct) ++counts.correct.back();
    if (design_.top_k) ++counts.distances[child.top_k_distance];
    if (child.may_violate)
      calibrated_run_.SubmitMismatch({request, GetEvaluatorIndex(index), index.strength}, child);
  }

  void AddViolation(const ComparisonIndex& index) {
    const std::size_t relation_count = design_.relations.size();
    RelationCounts& counts = counts_[index.evaluator_index / relation_count]
                                 .relations[index.evaluator_index % relation_count];
    const auto position = std::ranges::lower_bound(input_indices_, index.request.input_index) -
                          input_indices_.begin();
    ++counts.violations[static_cast<std::size_t>(position)];
    ++counts.violations_by_strength[index.strength_index];
  }

  void ValidateNotVacuous() {
    case_counter_.ValidateCaseCount();
    for (const FollowUpIndex& index : follow_ups_) {
      if (index.strength > 0) continue;
      error_location_ = {.subject_index = index.subject, .relation_index = index.relation};
      if (!input_changed_[index.relation]) ThrowError(ErrorCode::kInputUnchanged);
      if (std::ranges::max(counts_[index.subject].relations[index.relation].violations) == 0) {
        evaluators_[GetEvaluatorIndex(index)].ValidateNotVacuous();
      }
    }
    error_location_ = {};
  }

  const Plan& plan_;
  const Context& context_;
  const StudyDesign& design_;
  const StudyExperiment& experiment_;
  StudyLocation& error_location_;
  CaseCounter case_counter_;
  std::vector<RelationEvaluator> evaluators_;  // See GetEvaluatorIndex.
  CalibratedRun calibrated_run_;
  std::vector<FollowUpIndex> follow_ups_;    // In execution order.
  std::vector<std::int64_t> input_indices_;  // Of the inputs that ran.
  std::vector<SubjectCounts> counts_;
  std::vector<bool> input_changed_;  // By relation.
};

}  // namespace

StudyOutcome RunStudy(const Plan& plan, const Context& context, const StudyDesign& design,
                      const StudyExperiment& experiment) {
  StudyOutcome outcome;
  try {
    ValidateStudy(design, plan, outcome.error_location);
    outcome.result = StudyRunner(plan, context, design, experiment, outcome.error_location).Run();
  } catch (...) {
    outcome.error = GetCurrentError(Stage::kCheck);
  }
  return outcome;
}

}  // namespace metamorph::internal
