// A statistical check of a generated source: successive halving selects the inputs with the most
// evidence of a violation, and the sequential test decides on those with fresh seeds. The selection
// therefore uses none of Alpha.

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "check/candidate_sampler.h"
#include "check/case_counter.h"
#include "check/column_table.h"
#include "check/failure_analysis.h"
#include "check/run_check.h"
#include "check/sampler.h"
#include "inference/screening.h"
#include "shell/error.h"

namespace metamorph::internal {
namespace {

// At the reference Detect, the rounds bring the candidates to 4, 16, 64 and 256 runs.
constexpr double kReferenceDetect = 0.1;
constexpr double kFinalRunCount = 256;
constexpr std::int64_t kMinRunCount = 4;
constexpr int kMaxRoundCount = 4;
// Each round divides the number of candidates by this, and multiplies their runs by it.
constexpr std::int64_t kReductionFactor = 4;
constexpr std::size_t kTestedCandidateCount = 2;
// 1 in this many survivors of a round is selected for evidence of a change.
constexpr std::size_t kSurvivorsPerChangeCandidate = 32;

// At most 1 in this many is selected for moments that differ but have not varied.
constexpr std::size_t kSurvivorsPerConstantCandidate = 8;

// The indices of a candidate's scores. One for each claim that needs a change follows them.
enum ScoreIndex : std::size_t { kViolationScore, kConstantMomentsScore, kFirstChangeScore };

// The cumulative run count of each round.
std::vector<std::int64_t> PlanScreeningRounds(double detect) {
  std::vector<std::int64_t> run_counts;
  double run_count = kFinalRunCount * (kReferenceDetect / detect) * (kReferenceDetect / detect);
  do {
    run_counts.insert(run_counts.begin(),
                      std::max<std::int64_t>(kMinRunCount, std::llround(run_count)));
    run_count /= kReductionFactor;
  } while (std::llround(run_count) >= kMinRunCount && std::ssize(run_counts) < kMaxRoundCount);
  return run_counts;
}

struct Candidate {
  std::int64_t input_index;
  std::unique_ptr<ColumnTable> table;
  std::vector<double> scores = {};
};

class InputSearch {
 public:
  InputSearch(const Plan& plan, const Context& context, CheckOutcome& outcome)
      : plan_(plan),
        context_(context),
        outcome_(outcome),
        settings_(context.settings),
        screening_context_(context.WithSettings(settings_)),
        sampler_(plan, screening_context_, outcome),
        case_counter_(plan) {
    for (std::size_t i = 0; i < plan.claims.size(); ++i) {
      const ExactClaim& claim = plan.claims[i].claim;
      if (IsStrict(claim.order) || !claim.IsIdentity()) change_claims_.push_back(i);
    }
  }

  void Run() {
    const TestParameters& test = settings_.test;
    // Not `pass_detect`: fewer runs could select an input with no change, and fail a true strict
    // order.
    const double detect = test.detect;
    if (!Screen(PlanScreeningRounds(detect))) {
      outcome_.verdict = Verdict::kUndecided;
      outcome_.error = {ErrorCode::kScreeningTimeExpired, {*settings_.time_budget_seconds}};
      return;
    }
    const std::int64_t screening_run_count = outcome_.run_count;
    Settings test_settings = context_.settings;
    test_settings.SelectInputs(SelectInputs());
    test_settings.subject_is_random = subject_drew_;
    test_settings.changed_arms = changed_arms_;
    test_settings.ranges_at_other_inputs = max_ranges_;
    candidates_.clear();
    outcome_ = RunCheck(plan_, context_.WithSettings(test_settings));
    outcome_.run_count += screening_run_count;
    outcome_.case_count = plan_.listed_input_count + case_counter_.case_count();
    if (outcome_.reached_detect && !test.detect_absolute)
      outcome_.reached_detect = std::max(*outcome_.reached_detect, detect);
    if (outcome_.verdict == Verdict::kViolated &&
        outcome_.failing_input->index >= plan_.listed_input_count) {
      AnalyzeFailure(plan_, context_, /*run_budget=*/2 * screening_run_count, outcome_);
    }
  }

 private:
  // Returns false if the time budget expires.
  bool Screen(const std::vector<std::int64_t>& run_counts) {
    for (std::int64_t index = plan_.listed_input_count; index < settings_.input_count; ++index) {
      candidates_.push_back({index, std::make_unique<ColumnTable>(plan_, settings_)});
    }
    // One input shows whether the transformation writes to shared data.
    ReportInputOnError([this] { sampler_.PrepareInput(plan_.listed_input_count); });
    settings_.probes_shared_data = false;
    expected_run_count_ = std::ssize(candidates_) * run_counts.front() * std::ssize(run_counts);
    for (std::size_t round = 0; round < run_counts.size(); ++round) {
      if (round > 0) {
        if (candidates_.size() <= kTestedCandidateCount) break;
        KeepBestCandidates();
      }
      ++settings_.run_block;
      if (!ScreenRound(run_counts[round] - (round == 0 ? 0 : run_counts[round - 1]), round == 0))
        return false;
      std::erase_if(candidates_,
                    [](const Candidate& candidate) { return candidate.scores.empty(); });
    }
    // Listed inputs are not screened, and may be the ones that change.
    if (plan_.listed_input_count == 0) ValidateInputsChanged(plan_, changed_arms_);
    return true;
  }

  void ReportInputOnError(const std::function<void()>& action) {
    try {
      action();
    } catch (...) {
      sampler_.ReportInput();
      throw;
    }
  }

  // Gives each candidate `run_count` more runs. Returns false if the time budget expires.
  bool ScreenRound(std::int64_t run_count, bool is_first_round) {
    std::vector<std::int64_t> indices;
    indices.reserve(candidates_.size());
    for (const Candidate& candidate : candidates_) indices.push_back(candidate.input_index);
    std::int64_t input_index = 0;
    bool has_expired = false;
    const auto consume = [&](std::size_t position, std::int64_t run, const RunResult& result) {
      Candidate& candidate = candidates_[position];
      input_index = candidate.input_index;
      if (result.error) throw CheckException(result.error);
      if (result.source_modified) ThrowError(ErrorCode::kSharedInputData);
      if (is_first_round && run == 0) case_counter_.RecordCase(input_index, result);
      if (HasOutputs(plan_, result)) {
        ++outcome_.run_count;
        context_.progress.CountRun(expected_run_count_);
        subject_drew_ = subject_drew_ || result.arms_that_drew != 0;
        changed_arms_ |= result.changed_arms;
        candidate.table->AddRun(result);
        if (run + 1 == run_count) ScoreCandidate(candidate, is_first_round);
      }
      has_expired = (run + 1) % kMinRunCount == 0 && context_.budget.HasExpired();
      return !has_expired;
    };
    CheckError error;
    try {
      CandidateSampler(plan_, screening_context_).Sample(indices, run_count, consume);
    } catch (const CheckException& exception) {
      error = exception.error();
    }
    if (error) {
      ReportInputOnError([&] {
        sampler_.PrepareInput(input_index);
        throw CheckException(error);
      });
    }
    return !has_expired;
  }

  void ScoreCandidate(Candidate& candidate, bool is_first_round) {
    ColumnTable& table = *candidate.table;
    table.FinishBatch();
    // Every round stores about as many values as the first.
    if (is_first_round) {
      for (const Column& column : table.columns()) stored_value_count_ += column.stored();
      if (stored_value_count_ > kMaxStoredValueCount) {
        const double forecast = stored_value_count_ * static_cast<double>(candidates_.size()) /
                                static_cast<double>(case_counter_.case_count());
        ThrowError(ErrorCode::kStorageLimit,
                   {static_cast<std::int64_t>(forecast), kMaxStoredValueCount});
      }
    }
    table.UpdateMaxRanges(max_ranges_);
    candidate.scores = {std::max(ScoreViolation(table.columns(), /*skips_constant_moments=*/true).z,
                                 ScoreOutliers(table.columns())),
                        ScoreConstantMoments(table.columns())};
    for (const std::size_t claim_index : change_claims_)
      candidate.scores.push_back(ScoreChange(table.columns(), claim_index).z);
  }

  // The input indices of the `count` candidates with the highest score.
  std::vector<std::int64_t> FindBest(std::size_t score_index, std::size_t count) const {
    std::vector<std::pair<double, std::int64_t>> order;
    order.reserve(candidates_.size());
    for (const Candidate& candidate : candidates_) {
      const double score = candidate.scores[score_index];
      if (score_index != kConstantMomentsScore || score > 0)
        order.emplace_back(-score, candidate.input_index);
    }
    std::ranges::sort(order);
    std::vector<std::int64_t> indices;
    for (std::size_t i = 0; i < std::min(count, order.size()); ++i)
      indices.push_back(order[i].second);
    return indices;
  }

  void KeepBestCandidates() {
    const std::size_t count =
        std::max(kTestedCandidateCount, candidates_.size() / kReductionFactor);
    std::set<std::int64_t> kept;
    for (const std::int64_t index :
         FindBest(kConstantMomentsScore, 1 + count / kSurvivorsPerConstantCandidate))
      kept.insert(index);
    for (std::size_t i = 0; i < change_claims_.size(); ++i) {
      for (const std::int64_t index :
           FindBest(kFirstChangeScore + i, 1 + count / kSurvivorsPerChangeCandidate))
        kept.insert(index);
    }
    const std::size_t total = std::max(count, kept.size() + kTestedCandidateCount);
    for (const std::int64_t index : FindBest(kViolationScore, total)) {
      if (kept.size() < total) kept.insert(index);
    }
    std::erase_if(candidates_, [&kept](const Candidate& candidate) {
      return !kept.contains(candidate.input_index);
    });
  }

  // The listed inputs, an input that shows each change that a claim needs, and the likeliest
  // violations.
  std::vector<SelectedInput> SelectInputs() const {
    std::vector<SelectedInput> selected;
    selected.reserve(static_cast<std::size_t>(plan_.listed_input_count));
    for (std::int64_t index = 0; index < plan_.listed_input_count; ++index)
      selected.push_back({index});
    const auto select = [&selected](std::int64_t index) -> SelectedInput& {
      const auto found = std::ranges::find(selected, index, &SelectedInput::index);
      return found != selected.end()
                 ? *found
                 : selected.emplace_back(SelectedInput{index, std::vector<std::size_t>()});
    };
    for (std::size_t i = 0; i < change_claims_.size(); ++i) {
      for (const std::int64_t index : FindBest(kFirstChangeScore + i, 1))
        select(index).strict_claims->push_back(change_claims_[i]);
    }
    for (const std::int64_t index : FindBest(kViolationScore, kTestedCandidateCount)) select(index);
    for (const std::int64_t index : FindBest(kConstantMomentsScore, 1)) select(index);
    return selected;
  }

  const Plan& plan_;
  const Context& context_;
  CheckOutcome& outcome_;
  Settings settings_;  // Of the screening runs.
  Context screening_context_;
  Sampler sampler_;
  CaseCounter case_counter_;
  std::vector<std::size_t> change_claims_;
  std::vector<Candidate> candidates_;
  std::int64_t expected_run_count_ = 0;
  double stored_value_count_ = 0;
  bool subject_drew_ = false;
  std::uint64_t changed_arms_ = 0;
  std::vector<double> max_ranges_;  // By column index.
};

}  // namespace

void RunSearch(const Plan& plan, const Context& context, CheckOutcome& outcome) {
  InputSearch(plan, context, outcome).Run();
}

}  // namespace metamorph::internal
