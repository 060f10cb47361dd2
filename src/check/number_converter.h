#ifndef METAMORPH_SRC_CHECK_NUMBER_CONVERTER_H_
#define METAMORPH_SRC_CHECK_NUMBER_CONVERTER_H_

// Converts a column's 64-bit integers and long doubles to doubles without merging distinct values.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "inference/hypothesis_test.h"
#include "metamorph/internal/run_result.h"

namespace metamorph::internal {

// A stored value is (number - offset of its arm) / unit. The first batch determines both.
class NumberConverter {
 public:
  // Returns the value to append to the arm's series, at index `value_index`.
  double Convert(const Output& output, const Cell& cell, std::size_t arm_index,
                 std::size_t value_index) {
    if (is_identity_ && !IsWide(cell)) return cell.value;
    return ConvertWide(output.GetNumber(cell), cell.kind, arm_index, value_index);
  }

  // Call it after each batch. After the first one it rewrites the column's values and claim.
  // Returns false if the conversion has lost too much information.
  [[nodiscard]] bool FinishBatch(const ExactClaim& claim, bool may_change_unit, Column& column);

  bool is_identity() const { return is_identity_; }
  double GetOffset(std::size_t arm_index) const {
    return offsets_.empty() ? 0 : static_cast<double>(offsets_[arm_index]);
  }
  // Converts an estimate back to the output's unit.
  void Restore(Estimate& estimate) const;

 private:
  struct WideValue {
    std::size_t arm_index;
    std::size_t value_index;
    long double number;
  };
  using ArmValues = std::vector<std::vector<long double>>;

  static bool IsWide(const Cell& cell) {
    return cell.kind == Cell::Kind::kLongDouble ||
           (cell.kind == Cell::Kind::kInteger && (cell.value >= 0x1p53 || cell.value <= -0x1p53));
  }

  double ConvertWide(long double number, Cell::Kind kind, std::size_t arm_index,
                     std::size_t value_index);
  void ChooseUnit(const ArmValues& arms);
  void ChooseOffsets(const ArmValues& arms, ExactClaim& claim);

  bool is_identity_ = true;
  bool is_fitted_ = false;
  bool is_integer_ = true;
  std::vector<WideValue> first_wide_values_;
  std::vector<long double> offsets_;  // By arm, or empty.
  long double unit_ = 1;

  std::unordered_map<double, long double> originals_;  // Of the first values that may collide.
  std::int64_t converted_count_ = 0;
  std::int64_t merged_count_ = 0;
  bool has_overflow_ = false;
};

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_NUMBER_CONVERTER_H_
