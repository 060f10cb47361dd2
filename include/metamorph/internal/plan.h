#ifndef METAMORPH_INTERNAL_PLAN_H_
#define METAMORPH_INTERNAL_PLAN_H_

// A check's arguments as plain data: all that the compiled core knows of them.

#include <cstddef>
#include <cstdint>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "metamorph/estimate.h"
#include "metamorph/internal/claim.h"
#include "metamorph/internal/run_result.h"
#include "metamorph/internal/type_concepts.h"

namespace metamorph::internal {

// A number, or a duration that is converted to the output's unit.
struct Amount {
  constexpr Amount() = default;
  template <Quantity T>
  constexpr Amount(T amount)  // NOLINT(google-explicit-constructor)
      : count(static_cast<long double>(GetCount(amount))), tick(GetSecondsPerTick<T>()) {}

  long double count = 0;
  long double tick = 0;
};

// The output's unit is `tick` seconds if the output is a duration.
long double ConvertToOutputUnit(Amount amount, long double tick);

struct Tolerance {
  std::optional<Amount> absolute;
  std::optional<double> relative;
};

// The settings that a claim inherits from the relations that enclose it.
struct Scope {
  // An inner tolerance overrides an outer one.
  Scope WithTolerance(const Tolerance& inner) const;

  Tolerance tolerance;
  Statistic statistic = Statistic::kDistribution;
  double quantile = 0.5;
  bool pooled = false;
  bool marginals = false;
  int member = -1;  // The innermost Of(...), as an index into Plan::output_members.
  std::string_view name;
  const std::vector<double>* weights = nullptr;  // Of the enclosing LinearCombination.
};

// One On(...) or Of(...). They are listed in the order of the call's text.
struct MemberAccess {
  int parent = -1;
  std::string_view name;  // Empty if it cannot be derived from the types.
};

// The names of the struct members in an output type.
struct OutputLayout {
  std::string_view member_name;  // Empty unless it is a struct's member.
  long double tick = 0;          // GetSecondsPerTick of a member or tuple element with one unit.
  // One for each member or tuple element, or one for all elements of a range. None if it has no
  // struct.
  std::vector<OutputLayout> children;
};

// What a claim needs to know of its output's type.
struct OutputDescription {
  long double tick = 0;
  bool has_numbers = false;
  OutputLayout layout = {};
};

struct ClaimEntry {
  ExactClaim claim;
  int member = -1;
  long double tick = 0;
  // The part of the output, from Named(...) or Of(...); empty for the whole output.
  std::string name;
  OutputLayout layout;
  std::size_t arm_index = kFirstFollowUpArm;  // The follow-up that the claim is about.
  std::vector<double> weights = {};           // Under LinearCombination, by arm index.
  std::string reference_text = {};            // A known constant, or the path of a baseline.

  // The claim of the first follow-up stands for a linear combination. The others only carry terms.
  bool IsTerm() const { return !weights.empty() && arm_index != kFirstFollowUpArm; }
};

// One step of a transformation, as the text around its target: "multiplying ", " by 2".
struct TransformationStep {
  std::string prefix;  // Empty for a plain function.
  std::string suffix;
  int member = -1;          // The innermost On(...), as an index into Plan::input_members.
  bool named = false;       // `prefix` is the user's complete description.
  std::string target = {};  // The member's path, if it is known.
  std::size_t arm_index = kFirstFollowUpArm;
};

struct Option {
  enum class Kind {
    kCases,
    kAssume,
    kAllowViolations,
    kDescribe,
    kAlpha,
    kDetect,
    kDetectAbsolute,
    kPower,
    kMaxRuns,
    kIndependentSeeds,
    kRuns,
    kUsing,
    kOutputRange,
    kCandidates,
    kSeed,
    kProcesses,
    kRunTimeout,
    kTimeBudget,
    kThreads,
  };

  Kind kind = Kind::kCases;
  double number = 0;
  double upper_bound = 0;  // Of OutputRange, whose lower bound is `number`.
  std::uint64_t bits = 0;  // A seed, or one bit for each Method.
  // Assume and Describe: the user's function, and how to call it on an input.
  void* function = nullptr;
  bool (*accepts)(void* function, const void* input) = nullptr;
  std::string (*describes)(void* function, const void* input) = nullptr;
};

// The macro that contains a check. All pointers are null for a check outside a macro.
struct CallSite {
  const char* arguments = nullptr;  // As written.
  const char* file = nullptr;
  int line = 0;
  Verdict expected_verdict = Verdict::kHolds;
};

// While it exists, the next check on this thread takes this call site.
class ScopedCallSite {
 public:
  explicit ScopedCallSite(const CallSite& call_site);
  ScopedCallSite(const ScopedCallSite&) = delete;
  ScopedCallSite& operator=(const ScopedCallSite&) = delete;
  ~ScopedCallSite();

 private:
  CallSite outer_;
};

class PerRunExperiment;
class StatisticalExperiment;

// The relation's claims are repeated for each follow-up, so that every claim compares two outputs.
struct Plan {
  explicit Plan(bool is_statistical);
  Plan(const Plan&);
  Plan& operator=(const Plan&);
  ~Plan();

  void DeclareSweep(const std::vector<std::string>& sweep_strengths);
  // The steps and claims that are added next belong to this follow-up.
  void BeginFollowUp(std::size_t arm_index);
  void AddClaim(ExactClaim claim, Amount shift, const Scope& scope, OutputDescription output);
  int AddOutputMember(int parent, std::string_view name);
  // In `pattern`, % stands for the operand and @ for the target.
  void AddStep(std::string_view pattern, std::string_view operand, int member);
  void AddNamedStep(std::string_view name, int member);
  int AddInputMember(int parent, std::string_view name);
  void AddOption(const Option& option);
  // Names the steps' targets and the claims, and validates them. Call it after all are added.
  void FinishDeclaration();
  void SetExperiment(PerRunExperiment& experiment) { per_run_experiment = &experiment; }
  void SetExperiment(StatisticalExperiment& experiment) { statistical_experiment = &experiment; }

  RunShape GetRunShape() const { return {claims.size(), 2}; }
  std::size_t GetClaimCountPerFollowUp() const { return claims.size() / follow_up_count; }
  // The first claim with this reference; null if there is none.
  const ClaimEntry* FindClaim(Reference reference) const;
  bool HasOracle() const;
  bool AcceptsInput(const void* input) const;
  // The text from Describe, or else from `print`, truncated if long.
  std::string FormatInput(const void* input, std::string (*print)(const void*)) const;

  bool statistical;
  CallSite call_site;
  std::int64_t listed_input_count = 0;
  std::size_t follow_up_count = 1;
  bool is_one_sample = false;  // Its only arm is run as a follow-up with the source input.
  const char* baseline_source_file = nullptr;
  bool has_generator = false;

  bool subject_takes_generator = false;
  bool transformation_needs_output = false;
  bool transformation_may_modify_source = false;  // Through a pointer in the input.
  std::vector<TransformationStep> steps;
  std::vector<MemberAccess> input_members;
  std::vector<ClaimEntry> claims;
  std::vector<MemberAccess> output_members;
  std::vector<Option> options;
  CheckError error;  // An invalid argument of the relation.

  // A plan has one of these two. They refer to the caller's stack.
  PerRunExperiment* per_run_experiment = nullptr;
  StatisticalExperiment* statistical_experiment = nullptr;

  std::vector<std::string> strengths;  // Of a sweep, one for each follow-up.
};

}  // namespace metamorph::internal

#endif  // METAMORPH_INTERNAL_PLAN_H_
