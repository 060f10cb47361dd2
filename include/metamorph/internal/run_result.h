#ifndef METAMORPH_INTERNAL_RUN_RESULT_H_
#define METAMORPH_INTERNAL_RUN_RESULT_H_

// The request for a run and its result, free of the user's types.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "metamorph/internal/choices.h"
#include "metamorph/internal/claim.h"
#include "metamorph/internal/error.h"

namespace metamorph::internal {

// An arm is one sample of a comparison: the source, or a follow-up.
inline constexpr std::size_t kSourceArm = 0;
inline constexpr std::size_t kFirstFollowUpArm = 1;
inline constexpr std::size_t kAllArms = ~std::size_t{0};
inline constexpr std::size_t kNoArms =
    kAllArms - 1;  // A per-run request that only creates the input.

// For sets of arms. All arms from index 63 on share one bit.
constexpr std::uint64_t GetArmBit(std::size_t arm_index) {
  return std::uint64_t{1} << (arm_index < 63 ? arm_index : 63);
}

struct RunRequest {
  std::int64_t input_index = 0;
  std::int64_t run_index = 0;
  std::size_t arm_index = kAllArms;
  std::uint64_t skipped_arms = 0;  // Follow-ups that have passed. Their outputs stay empty.
};

// One node of an output, in depth-first order.
struct Cell {
  // Numbers come first, in order of decreasing precision. In a map, a key precedes each value.
  enum class Kind : std::uint8_t { kInteger, kLongDouble, kDouble, kFloat, kLabel, kKey, kList };

  double value = 0;  // For a label or key, its index in Output::labels; for a list, its length.
  // For an integer, the part that `value` cannot hold; for a long double, its index in
  // Output::long_doubles.
  std::int32_t extension = 0;
  Kind kind = Kind::kDouble;
  bool is_bool = false;

  bool is_number() const { return kind < Kind::kLabel; }
  bool is_text() const { return kind == Kind::kLabel || kind == Kind::kKey; }
};

// The machine epsilon of a number of this kind; 0 for an integer.
double GetEpsilon(Cell::Kind kind);

// An output, flattened.
struct Output {
  void Add(double value, Cell::Kind kind);
  void AddBool(bool value);
  void AddWide(long double value, Cell::Kind kind);
  void AddNumber(long double value, Cell::Kind kind);  // Of any kind of number.
  void AddCopy(const Output& other, const Cell& cell);
  // An enum's printer may give several values the same text, so its label also holds `value`.
  void AddEnumLabel(std::string text, long double value, Cell::Kind kind);
  void AddLabel(std::string label, Cell::Kind kind);
  // Lists are written as OpenList, the elements, CloseList.
  std::size_t OpenList();
  void CloseList(std::size_t list_index, std::size_t length);
  // Gives the elements of the last list an order that depends only on their values.
  void SortList(std::size_t list_index);
  void Clear();

  long double GetNumber(const Cell& cell) const {
    if (cell.kind == Cell::Kind::kLongDouble)
      return long_doubles[static_cast<std::size_t>(cell.extension)];
    return static_cast<long double>(cell.value) + cell.extension;
  }
  const std::string& GetLabel(const Cell& cell) const {
    return labels[static_cast<std::size_t>(cell.value)];
  }
  // The index after the element that starts at `cell_index`.
  std::size_t FindElementEnd(std::size_t cell_index) const;
  bool operator==(const Output& other) const;

  std::vector<Cell> cells;
  std::vector<std::string> labels;  // Equal only for equal values. PrintLabel gives their text.
  std::vector<long double> long_doubles;
};

// For cells that are not numbers: whether they have the same length, key or label.
bool HasSameShape(const Output& left, const Cell& a, const Output& right, const Cell& b);

// The two outputs that one claim compares: that of the source, and that of the claim's follow-up.
struct ClaimOutputs {
  // For a claim that the typed shell evaluates: a predicate, or the output's own ==.
  void SetTypedMismatch(std::string source, std::string follow_up);

  std::vector<Output> arms;  // Under MappedBy, the source arm holds the mapped output.
  Output unmapped;
  std::vector<Output> terms;  // Under LinearCombination: the output of each arm.
  Output magnitudes;          // Of the largest weighted term, which determines the rounding error.
  std::vector<ProbabilityInterval> probabilities;  // In a known distribution, by cell index.
  bool has_typed_mismatch = false;
  bool reads_inputs = false;       // Whether the user's function in the claim received the inputs.
  std::string source_fingerprint;  // Of a source output that refers to data it does not own.
  std::string source_text;
  std::string follow_up_text;
};

struct RunShape {
  std::size_t claim_count = 0;
  std::size_t arm_count = 0;
};

struct RunResult {
  RunResult();
  RunResult(const RunResult&);
  RunResult(RunResult&&) noexcept;
  RunResult& operator=(const RunResult&);
  RunResult& operator=(RunResult&&) noexcept;
  ~RunResult();

  // Prepares it for another run, and keeps its allocations. `children` is left unchanged.
  void Reset(RunShape shape);
  // Stores the exception being handled, unless there is an error already.
  void CaptureException();
  void MarkInputChanged(std::size_t follow_up_arm) { changed_arms |= GetArmBit(follow_up_arm); }
  bool input_changed() const { return changed_arms != 0; }

  std::vector<ClaimOutputs> claims;
  std::int64_t rejected_input_count = 0;  // Inputs that Assume rejected before this one.
  bool input_accepted = true;             // False if Assume left no input to run.
  std::uint64_t changed_arms = 0;    // The follow-ups whose input may differ from the source's.
  bool source_modified = false;      // Whether a transformation visibly changed the source input.
  std::uint64_t arms_that_drew = 0;  // One bit for each arm whose subject used its generator.
  bool may_violate = false;          // Final only once the rounding floor is calibrated.
  Stage stage = Stage::kInput;
  std::size_t arm_index = kSourceArm;  // Of that stage.
  CheckError error;
  // The inputs as text, if they were requested.
  std::string source_input;
  std::vector<std::string> follow_up_inputs;
  std::uint64_t input_hash = 0;  // Only for a baseline.
  // Only with ChoiceControl::records.
  std::vector<Choice> choices;
  std::string source_code;
  std::int64_t shrink_step_count = 0;

  // In a study, one request has a child for each run of a subject.
  std::vector<RunResult> children;
  bool is_correct = false;
  double top_k_distance = 0;
};

}  // namespace metamorph::internal

#endif  // METAMORPH_INTERNAL_RUN_RESULT_H_
