#include "format/error_text.h"

#include <algorithm>
#include <cctype>
#include <string_view>
#include <variant>

#include "format/text.h"

namespace metamorph::internal {
namespace {

// In a template, {0} is the first value, {0|text} gives a default for an empty value, {0#noun} is a
// count with its noun, and {s} is the stage.
struct ErrorTemplate {
  std::string_view cause;
  std::string_view advice = {};
};

ErrorTemplate GetErrorTemplate(ErrorCode code) {
  using enum ErrorCode;
  // clang-format off
  switch (code) {
    case kNone: break;
    case kArgumentOutOfRange: return {"The argument of {0} must be in {1}, but is {2}."};
    case kCountOutOfRange: return {"The argument of {0} must be an integer from {1} to {2}, but is {3}."};
    case kDurationWithoutUnit: return {"The relation has a duration as its argument, but the output is not a duration in one unit."};
    case kToleranceOnPredicate: return {"{0}(...) does not apply to Satisfies.", "Apply the tolerance inside the predicate."};
    case kToleranceWithoutNumbers: return {"{0}(...) requires an output that consists of numbers."};
    case kNegativeVarianceScale: return {"Variance(ScaledBy({0})) cannot hold, because a variance is never negative."};
    case kStatisticalOnlyOption: return {"{0} applies only to a statistical check.", "Remove it, or use EXPECT_STAT_METAMORPHIC."};
    case kCasesWithoutGenerator: return {"{0} has no effect: the source has no generator, and the listed inputs do not run with several seeds.", "Remove it: every listed input runs."};
    case kConflictingOptions: return {"{0} conflicts with {1}.", "Keep one of them."};
    case kConflictWithRuns: return {"{0} conflicts with {1}.", "Runs fixes the sample size, and the other option determines it. Keep one of them."};
    case kUsingWithoutRuns: return {"Using(...) selects tests that need a fixed sample size.", "Add Runs(n), or remove Using to use the sequential test."};
    case kMissingCases: return {"{0} applies to each input separately, so it cannot be used in a search of the inputs.", "Remove it, or add Cases(n) to test n generated inputs instead of searching."};
    case kCandidatesWithoutSearch: return {"{0} applies only to a search, which needs a generated source and no Cases option."};
    case kInvalidOutputRange: return {"OutputRange({0}, {1}) needs finite bounds with low < high."};
    case kInvalidEnvironmentVariable: return {"{0} must be {1}, but is {2}."};
    case kIntegrationError: return {"{0}"};

    case kWeightCount: return {"LinearCombination has {0#weight}, but there are {1} outputs.", "Give one weight for the source output, and then one for each follow-up."};
    case kInvalidWeights: return {"The weights of LinearCombination must be finite, and at least one must not be 0."};
    case kRunsWithExpectation: return {"With an expectation, Runs(n) ends the sequential test at n runs. It cannot be combined with Using(...), nor with a relation between two outputs.", "Remove Using, and check such a relation in an assertion of its own."};
    case kRateOptionWithoutRate: return {"{0} applies to a per-run check only if AllowViolations is tested as a rate, which needs generated inputs and no Cases option."};
    case kEmptyInputList: return {"An input cannot be drawn from an empty list."};
    case kInvalidUniformBounds: return {"Uniform({0}, {1}) needs finite bounds with low <= high."};
    case kInvalidLogUniformBounds: return {"LogUniform({0}, {1}) needs finite bounds with 0 < low <= high."};
    case kNegativeVectorSize: return {"The size in VectorOf must not be negative, but is {0}."};
    case kFractionalResult: return {"The transformation gives {0}, but the input is an integer.", "If the subject takes real numbers, write the input with a decimal point."};
    case kResultOutOfRange: return {"The transformation gives {0}, but the input's type has the range [{1}, {2}]."};
    case kFractionalInput: return {"The subject takes an integer, so the input {0} would be truncated."};
    case kSharedInputData: return {"The transformation also modified the source input, because copies of the input share data through a pointer.", "Make the transformation allocate a new object, or define metamorph::InputTraits<T>::Copy as a deep copy."};

    case kException: return {"{s} threw {0}: {1}"};
    case kUnknownException: return {"{s} threw an object that is not a std::exception."};
    case kOutOfMemory: return {"{s} ran out of memory (std::bad_alloc)."};
    case kAssertionFailed: return {"An assertion failed during a run, at {0}:\n{1}"};
    case kNanOutput: return {"{s} returned NaN as {0|the output}."};
    case kNanFromMappedBy: return {"The function in MappedBy returned NaN as {0|the output}."};

    case kSharedOutputData: return {"The follow-up run overwrote data that the source output refers to, so the two cannot be compared.", "Return an output that owns its data, or copy that data with Of(...)."};
    case kNullOutput: return {"A run returned a null pointer as its text."};
    case kIntegerTooWide: return {"An output is an integer with more than 64 significant bits, which cannot be compared exactly.", "Split it into a pair of 64-bit integers with Of(...)."};

    case kNoInputs: return {"The source has no inputs, so nothing was checked."};
    case kEmptySweep: return {"The sweep has no strengths, so nothing was checked."};
    case kTooManyRejections: return {"Assume rejected {0} of {1#input}, so too few were checked.", "Use a source that generates valid inputs, instead of filtering."};
    case kInputUnchanged: return {"The transformation never changed the input, so nothing was checked.", "Check that it returns the changed input, and that it has an effect on these inputs. If copies of the input share their data, define metamorph::InputTraits<T>::Copy."};
    case kChangeWithinTolerance: return {"The expected change in {0|the output} is within the tolerance, so an unchanged output would also pass.", "Use a stronger transformation or a smaller tolerance."};
    case kChangeWithinRounding: return {"The expected change in {0|the output} is within the rounding tolerance, so an unchanged output would also pass.", "Use a stronger transformation, or set a smaller tolerance with .Within(...)."};
    case kDegenerateOutput: return {"Every value of {0|the output} is 0 or infinite, so ScaledBy expects no change and nothing was checked.", "Use inputs that give finite, nonzero outputs."};
    case kChangeBelowDetect: return {"The expected change in {0|the output} is less than a tenth of Detect, so an unchanged output would also pass.", "Use a stronger transformation, or Detect({1}) or smaller."};
    case kChangeMayBeZero: return {"The statistic of {0|the output} that ScaledBy multiplies is indistinguishable from 0, so an unchanged output would also pass.", "Use an input for which that statistic is far from 0."};
    case kEmptyOutput: return {"Nothing was compared, because {0|the output} was empty in every run."};
    case kDeterministicSubject: return {"The subject returned the same output in all {0#run} and never drew from its generator, so there is no distribution to compare.", "Take a metamorph::Rng& and draw from it, instead of using a fixed seed. For a deterministic subject, use EXPECT_METAMORPHIC."};

    case kTooManyComponents: return {"The output has {0} components, and a statistical check accepts at most {1}.", "Compare a summary with Of(...), or use Pooled(...) if the components are values of one kind."};
    case kTooManyCategories: return {"The output has more than {0} distinct values, which is too many to compare by frequency.", "Map it to a number or to fewer categories with Of(...)."};
    case kRunLimit: return {"This check would need about {0#run} of each side, and the limit is {1}.", "Reduce the sample size with a larger Detect."};
    case kStorageLimit: return {"This check would store {0} values, and the limit is {1}.", "Reduce Runs, or compare a summary of the output with Of(...)."};
    case kComponentStorageLimit: return {"This check would store {0} values of one component, and the limit is {1}.", "Reduce Runs, or compare a summary of the output with Of(...)."};
    case kMixedPooledValues: return {"Pooled(...) needs values of one kind, but the output has both numbers and labels.", "Select one kind with Of(...)."};
    case kInfiniteOutput: return {"A run returned infinity as {0|the output}, so the mean and variance are undefined.", "If infinity is a valid output, use Quantile(...) or a relation without a statistic."};
    case kOutputOutOfRange: return {"{s} returned {1} as {0|the output}, which is outside OutputRange({2}, {3})."};
    case kPrecisionLoss: return {"A statistical check computes with doubles, which cannot distinguish the values of {0|the output}: their magnitudes differ too much.", "Use Of(...) to subtract an offset or to take the logarithm."};
    case kLengthChanged: return {"The length of {0|the output} varies between runs: {1} in the first run, but {2} in {s} with index {3}.", "If it is a batch of values of one kind, wrap the relation in Pooled(...). Otherwise compare a summary with Of(...)."};
    case kLayoutChanged: return {"The structure of {0|the output} varies between runs: {1} in the first run, but {2} in {s} with index {3}.", "If it is a batch of values of one kind, wrap the relation in Pooled(...). Otherwise compare a summary with Of(...)."};
    case kTestNotApplicable: break;  // DescribeDecision has the wording.

    case kOracleSize: return {"The expectation has {1#element}, but {0|the output} has {2#component}.", "Give one for each component, or for all of them a single one that is not in a range. A Pooled batch is one component."};
    case kInvalidKnownValue: return {"The known value of {0|the output} must be finite, but is {1}."};
    case kKnownValueOutOfRange: return {"The known value of {0|the output} is {1}, but its values lie in [{2}, {3}].", "Give a share as a fraction, such as 0.9."};
    case kDurationAsVariance: return {"A variance cannot be a duration.", "Give it as a number, in the square of the output's unit."};
    case kDecreasingCdf: return {"The distribution function decreases between the outputs {0} and {1}.", "Either it is not a distribution function, or one of these outputs is outside the range of its formula."};
    case kInvalidCdf: return {"The distribution function returned {1} for the output {0}.", "If that output is outside the support, make the function return 0 below the support and 1 above it."};
    case kToleranceOnDiscrete: return {"A tolerance does not apply to a discrete distribution.", "Remove it, or check Mean(EqualTo(...)).Within(...)."};
    case kCombinationShape: return {"LinearCombination needs outputs of one shape, but the source gave {0} and follow-up {1} gave {2}.", "Select parts of one shape with Of(...)."};
    case kCombinationOfInfinities: return {"The linear combination of {0|the output} is undefined, because it subtracts one infinity from another."};
    case kSeveralBaselines: return {"One assertion has the baselines {0} and {1}, but its runs can have the seeds of only one.", "Give both parts the same path, or use two assertions."};
    case kBaselineNeedsCases: return {"A baseline stores the runs of fixed inputs, so it cannot be used in a search.", "List the inputs, or add Cases(n)."};
    case kBaselineDirectoryUnknown: return {"The baseline path {0} is relative to the test's source file, but {1} does not exist.", "Give an absolute path, for example from a definition that the build system sets."};
    case kBaselineMissing: return {"The baseline {0} does not exist.", "Run the test with METAMORPH_UPDATE_BASELINES=1 to record it, and commit the file."};
    case kBaselineUnreadable: return {"The baseline {0} cannot be read: {1}.", "Restore the file from version control, or record it again with METAMORPH_UPDATE_BASELINES=1."};
    case kBaselineTooNew: return {"The baseline {0} has format {1}, but this version of metamorph reads formats up to {2}.", "Upgrade metamorph, or record it again with METAMORPH_UPDATE_BASELINES=1."};
    case kBaselineNotWritten: return {"The baseline {0} cannot be written: {1}. An earlier file is unchanged."};
    case kBaselineTooSmall: return {"The baseline {0} has {1#run}, but a difference can only be significant at this Alpha with at least {2}.", "Record it again with METAMORPH_UPDATE_BASELINES=1."};
    case kBaselineTooLarge: return {"The baseline would store {0} values, and the limit is {1}.", "Use fewer inputs, a larger Detect, or a summary of the output with Of(...)."};
    case kBaselineInputChanged: return {"The input has changed since the baseline {0} was recorded. It was {1}, of which a long range shows only its start.", "If that is intended, record it again with METAMORPH_UPDATE_BASELINES=1. Checks of different inputs need different paths."};
    case kBaselineInputCount: return {"The baseline {0} has {1#input}, but the check has {2}.", "If that is intended, record it again with METAMORPH_UPDATE_BASELINES=1. Checks of different inputs need different paths."};
    case kBaselineShapeChanged: return {"The shape of the output has changed: where the baseline {0} has {1|no further component}, the output has {2|no further component}.", "If that is intended, record it again with METAMORPH_UPDATE_BASELINES=1."};
    case kNoSubjects: return {"The study has no subjects.", "Call AddSubject."};
    case kNoRelations: return {"The study has no relations.", "Call AddRelation."};
    case kEmptyName: return {"The name of a {0} is empty."};
    case kDuplicateName: return {"The {0} name \"{1}\" is already in use.", "Choose another name."};
    case kAllowViolationsInStudy: return {"AllowViolations does not apply to a study, which has no verdict.", "Assert on the rates in its result."};

    case kOptionInDiscovery: return {"{0} does not apply to a discovery.", "It takes Assume, Describe, Cases, Detect, Seed, Threads, Processes, RunTimeout, TimeBudget and TryTransformation."};
    case kNoTransformations: return {"No built-in transformation applies to this input.", "Generate a number, a range, or a plain struct with StructOf; or add TryTransformation(name, transformation)."};

    case kKilledBySignal: return {"The worker process was killed by {0} during {s}."};
    case kProcessExited: return {"The worker process exited with status {0|unknown} during {s}."};
    case kRunTimeout: return {"{s} exceeded the RunTimeout of {0} s."};
    case kSystemCallFailed: return {"The system call {0} failed: {1}."};
    case kWorkersShareGenerator: return {"The subject is random but does not draw from its generator. Worker processes inherit copies of any global generator, so their runs may be duplicates.", "Take a metamorph::Rng& and seed the global generator from it in every run, or use Processes(1)."};
    case kSelectedRunNotFound: return {"The {0} index in METAMORPH_RUN must be less than {2}, but is {1}."};
    case kScreeningTimeExpired: return {"The time budget of {0} s expired before the search had screened its inputs.", "Raise TimeBudget or Detect, or lower Candidates."};
    case kSelectedRunEnded: return {"METAMORPH_RUN selected one pair of runs, which ended without an error. One pair gives no verdict.", "Unset METAMORPH_RUN to run the whole check."};
    case kCheckNotSelected: return {"This check did not run, because METAMORPH_RUN selects the check with index {0}."};
    case kTimeBudgetExpired: return {"The TimeBudget of {0} s expired before the check could pass with Detect({1}).", "Increase TimeBudget, or run the subject in parallel with Threads or Processes."};
    case kRanksDiverged: return {"The MPI ranks have diverged: rank {0} is at {1}, but rank {2} is at {3}.", "Every rank must reach the same statistical checks, with the same arguments."};
    case kInputDiffersBetweenRanks: return {"The input differs between MPI ranks.", "It must depend only on the generator that it is given."};
  }
  // clang-format on
  return {};
}

std::string FormatPlaceholder(std::string_view placeholder, const CheckError& error) {
  if (placeholder == "s") return GetStageName(error.stage);
  const ErrorValue& value = error.values.at(static_cast<std::size_t>(placeholder[0] - '0'));
  const std::string_view argument =
      placeholder.substr(std::min<std::size_t>(2, placeholder.size()));
  if (const auto* count = std::get_if<std::int64_t>(&value)) {
    return argument.empty() ? FormatInteger(*count) : FormatCount(*count, argument);
  }
  if (const auto* real = std::get_if<double>(&value)) return FormatRoundTrip(*real);
  const auto& text = std::get<std::string>(value);
  return text.empty() ? std::string(argument) : text;
}

std::string ExpandTemplate(std::string_view pattern, const CheckError& error) {
  const bool starts_with_stage = pattern.starts_with("{s}");
  std::string text;
  for (std::size_t open = 0; (open = pattern.find('{')) != std::string_view::npos;) {
    const std::size_t close = pattern.find('}', open);
    text.append(pattern.substr(0, open))
        .append(FormatPlaceholder(pattern.substr(open + 1, close - open - 1), error));
    pattern.remove_prefix(close + 1);
  }
  if (starts_with_stage) text[0] = static_cast<char>(std::toupper(text[0]));
  return text.append(pattern);
}

std::string FormatStudyLocation(const StudyDesign& design, const StudyLocation& location) {
  std::string text;
  const auto append = [&text](const std::string& part) {
    text += (text.empty() ? "" : ", ") + part;
  };
  if (location.subject_index)
    append("subject \"" + design.subjects[*location.subject_index] + "\"");
  if (location.relation_index) {
    const RelationDesign& relation = design.relations[*location.relation_index];
    append("relation \"" + relation.name + "\"");
    if (location.strength_index) text += " at " + relation.strengths[*location.strength_index];
  }
  if (location.input_index) append("input " + std::to_string(*location.input_index));
  if (!location.input.empty()) text += " (" + location.input + ")";
  if (text.empty()) return text;
  text[0] = static_cast<char>(std::toupper(text[0]));
  return text + ":\n";
}

}  // namespace

const char* GetStageName(Stage stage) {
  // In the order of Stage.
  constexpr const char* kNames[] = {"the input's creation",
                                    "the source run",
                                    "the transformation",
                                    "the follow-up run",
                                    "a function in the relation",
                                    "the check",
                                    "the run",
                                    "a function in the expectation"};
  return kNames[static_cast<int>(stage)];
}

Stage GetReportedStage(const Plan& plan, Stage stage) {
  if (!plan.is_one_sample) return stage;
  if (stage == Stage::kRelation) return Stage::kExpectation;
  return stage == Stage::kSourceRun || stage == Stage::kFollowUpRun ? Stage::kOnlyRun : stage;
}

ErrorText FormatError(const CheckError& error) {
  const ErrorTemplate error_template = GetErrorTemplate(error.code);
  return {ExpandTemplate(error_template.cause, error),
          ExpandTemplate(error_template.advice, error)};
}

std::string FormatStudyError(const StudyDesign& design, const StudyOutcome& outcome) {
  const auto [cause, advice] = FormatError(outcome.error);
  return EscapeInvalidUtf8(FormatStudyLocation(design, outcome.error_location) + cause +
                           (advice.empty() ? "" : " " + advice));
}

}  // namespace metamorph::internal
