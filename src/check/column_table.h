#ifndef METAMORPH_SRC_CHECK_COLUMN_TABLE_H_
#define METAMORPH_SRC_CHECK_COLUMN_TABLE_H_

// Converts the results of one input into the columns that a HypothesisTest reads.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "check/number_converter.h"
#include "check/settings.h"
#include "inference/hypothesis_test.h"
#include "metamorph/internal/plan.h"
#include "metamorph/internal/run_result.h"

namespace metamorph::internal {

inline constexpr std::int64_t kMaxComponentCount = 10'000;
inline constexpr std::int64_t kMaxCategoryCount = 1'000;
inline constexpr std::int64_t kMaxStoredValueCount = 400'000'000;
// Ranking a column takes about five times the memory of storing it.
inline constexpr std::int64_t kMaxColumnValueCount = 100'000'000;

// Its methods throw for outputs that cannot be compared, and above the limits.
class ColumnTable {
 public:
  // Without `stored_input`, the source arm of a baseline claim stays empty.
  ColumnTable(const Plan& plan, const Settings& settings,
              const BaselineInput* stored_input = nullptr)
      : plan_(plan), settings_(settings), stored_input_(stored_input) {}

  // The first result determines the components.
  void AddRun(const RunResult& result);
  // Call it after each batch of runs, before the columns are read.
  void FinishBatch();
  // For a test that stores `run_count` runs of each arm.
  void ValidateStorage(std::int64_t run_count) const;
  // The number of runs that ValidateStorage needs for its forecast.
  std::int64_t GetForecastRunCount() const;

  // Widens `ranges`, by column index, to the stored values of each claim with a known value.
  void UpdateMaxRanges(std::vector<double>& ranges) const;
  // The follow-ups whose runs no column needs.
  std::uint64_t GetRetiredArms() const;
  // For a column under LinearCombination, the mean of its component on each arm.
  std::vector<double> GetTermMeans(std::size_t index) const;
  // The position of a column among those of its claim.
  std::size_t GetComponentIndex(std::size_t index) const {
    return index - first_column_indices_[columns_[index].claim_index];
  }

  std::span<Column> columns() { return columns_; }
  const Column& column(std::size_t index) const { return columns_[index]; }
  const std::string& name(std::size_t index) const { return metadata_[index].name; }
  // Subtracted from the column's values, so that doubles can distinguish large integers.
  double offset(std::size_t index) const {
    return metadata_[index].converter.GetOffset(kFirstFollowUpArm);
  }
  // Converts an estimate of the column's values to the output's unit.
  void RestoreEstimate(std::size_t index, Estimate& estimate) const {
    metadata_[index].converter.Restore(estimate);
  }

 private:
  struct ColumnMetadata {
    std::string name;
    ExactClaim claim;
    const BaselineComponent* stored = nullptr;
    std::vector<double> term_sums = {};
    std::optional<std::pair<double, ProbabilityInterval>> previous_value = {};
    NumberConverter converter = {};
    bool has_bool = false;
    bool has_other_number = false;
    std::unordered_map<std::string, std::size_t> category_indices = {};
  };

  void CreateColumns(const RunResult& result);
  void AddColumn(std::size_t claim_index, std::string name);
  void AddComponents(std::size_t claim_index, std::size_t arm_index, const ClaimOutputs& outputs);
  void AddPooledValues(std::size_t claim_index, std::size_t arm_index, const ClaimOutputs& outputs);
  void AddProbability(std::size_t column_index, double value, const ProbabilityInterval& interval);
  void AddTerms(std::size_t column_index, const std::vector<Output>& terms, std::size_t cell_index);
  void ValidateOutputRange(std::size_t column_index, std::size_t arm_index, const Output& output,
                           const Cell& cell) const;
  // The bounds of a column's values, from OutputRange or from bool outputs.
  std::optional<std::pair<double, double>> GetDeclaredRange(std::size_t column_index) const;
  void AddStoredRun(std::size_t column_index);
  void AddKnownValue(std::size_t column_index, const Output& output, const Cell& cell);
  void AddNumber(std::size_t column_index, std::size_t arm_index, const Output& output,
                 const Cell& cell);
  void AddCategory(std::size_t column_index, std::size_t arm_index, const std::string& label);
  void AddCell(std::size_t column_index, std::size_t arm_index, const Output& output,
               const Cell& cell) {
    if (arm_index == kSourceArm && columns_[column_index].claim.IsKnown())
      return AddKnownValue(column_index, output, cell);
    cell.is_number() ? AddNumber(column_index, arm_index, output, cell)
                     : AddCategory(column_index, arm_index, output.GetLabel(cell));
  }
  [[noreturn]] void ThrowShapeError(std::size_t claim_index, std::size_t arm_index,
                                    const Output& output, std::size_t cell_index) const;

  const Plan& plan_;
  const Settings& settings_;
  const BaselineInput* stored_input_;
  std::size_t stored_column_count_ = 0;
  std::int64_t run_count_ = 0;
  std::vector<Output> shapes_;  // By claim: the first output.
  std::vector<std::size_t> first_column_indices_;
  std::vector<Column> columns_;
  std::vector<ColumnMetadata> metadata_;
};

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_COLUMN_TABLE_H_
