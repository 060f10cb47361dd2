#ifndef METAMORPH_INTERNAL_ERROR_H_
#define METAMORPH_INTERNAL_ERROR_H_

// Why a check has the verdict "error", as data. src/format/error_text.cc has the wording of each
// code, and with that the meaning of its values.

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "metamorph/internal/require_cxx20.h"

// Checks report errors with exceptions. As in require_cxx20.h, the missing file ends the
// compilation.
#ifndef __cpp_exceptions
#include "metamorph requires exceptions. Compile this file with -fexceptions."
#endif

namespace metamorph::internal {

enum class ErrorCode : std::uint8_t {
  kNone,

  // Arguments.
  kArgumentOutOfRange,
  kCountOutOfRange,
  kDurationWithoutUnit,
  kToleranceOnPredicate,
  kToleranceWithoutNumbers,
  kNegativeVarianceScale,
  kStatisticalOnlyOption,
  kCasesWithoutGenerator,
  kConflictingOptions,
  kConflictWithRuns,
  kUsingWithoutRuns,
  kMissingCases,
  kCandidatesWithoutSearch,
  kInvalidOutputRange,
  kInvalidEnvironmentVariable,
  kIntegrationError,
  kWeightCount,
  kInvalidWeights,
  kRunsWithExpectation,
  kRateOptionWithoutRate,

  // Inputs and transformations.
  kEmptyInputList,
  kInvalidUniformBounds,
  kInvalidLogUniformBounds,
  kNegativeVectorSize,
  kFractionalResult,
  kResultOutOfRange,
  kFractionalInput,
  kSharedInputData,

  // Runs.
  kException,
  kUnknownException,
  kOutOfMemory,
  kAssertionFailed,
  kNanOutput,
  kNanFromMappedBy,
  kNullOutput,
  kSharedOutputData,
  kIntegerTooWide,

  // Vacuous checks.
  kNoInputs,
  kEmptySweep,
  kTooManyRejections,
  kInputUnchanged,
  kChangeWithinTolerance,
  kChangeWithinRounding,
  kDegenerateOutput,
  kChangeBelowDetect,
  kChangeMayBeZero,
  kEmptyOutput,
  kDeterministicSubject,

  // Outputs that a statistical check cannot compare.
  kTooManyComponents,
  kTooManyCategories,
  kRunLimit,
  kStorageLimit,
  kComponentStorageLimit,
  kMixedPooledValues,
  kInfiniteOutput,
  kOutputOutOfRange,
  kPrecisionLoss,
  kLengthChanged,
  kLayoutChanged,
  kTestNotApplicable,

  // Expectations.
  kOracleSize,
  kInvalidKnownValue,
  kKnownValueOutOfRange,
  kDurationAsVariance,
  kInvalidCdf,
  kDecreasingCdf,
  kToleranceOnDiscrete,
  kCombinationShape,
  kCombinationOfInfinities,

  // Baselines.
  kSeveralBaselines,
  kBaselineNeedsCases,
  kBaselineDirectoryUnknown,
  kBaselineMissing,
  kBaselineUnreadable,
  kBaselineTooNew,
  kBaselineNotWritten,
  kBaselineTooSmall,
  kBaselineTooLarge,
  kBaselineInputChanged,
  kBaselineInputCount,
  kBaselineShapeChanged,

  // Studies.
  kNoSubjects,
  kNoRelations,
  kEmptyName,
  kDuplicateName,
  kAllowViolationsInStudy,

  // Discovery.
  kOptionInDiscovery,
  kNoTransformations,

  // Execution.
  kKilledBySignal,
  kProcessExited,
  kRunTimeout,
  kSystemCallFailed,
  kWorkersShareGenerator,
  kSelectedRunNotFound,
  kSelectedRunEnded,
  kScreeningTimeExpired,
  kCheckNotSelected,
  kTimeBudgetExpired,
  // MPI.
  kRanksDiverged,
  kInputDiffersBetweenRanks,
};

// The code that was executing when an error occurred.
enum class Stage : std::uint8_t {
  kInput,
  kSourceRun,
  kTransformation,
  kFollowUpRun,
  kRelation,
  kCheck,
  // For messages about a check that has no follow-up.
  kOnlyRun,
  kExpectation,
};

// A count, a real number, or a name or value as the user wrote it.
using ErrorValue = std::variant<std::int64_t, double, std::string>;

struct CheckError {
  explicit operator bool() const { return code != ErrorCode::kNone; }

  ErrorCode code = ErrorCode::kNone;
  std::vector<ErrorValue> values = {};
  Stage stage = Stage::kCheck;
  std::size_t arm_index = 0;  // The follow-up that it concerns, counted from 1; 0 if none.
};

// Ends the check with the verdict "error".
[[noreturn]] void ThrowError(ErrorCode code, std::vector<ErrorValue> values = {});
// The same for an integration, which supplies its own message.
[[noreturn]] void ThrowUsageError(const std::string& message);

}  // namespace metamorph::internal

#endif  // METAMORPH_INTERNAL_ERROR_H_
