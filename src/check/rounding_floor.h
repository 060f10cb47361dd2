#ifndef METAMORPH_SRC_CHECK_ROUNDING_FLOOR_H_
#define METAMORPH_SRC_CHECK_ROUNDING_FLOOR_H_

// The absolute tolerance for rounding error near a zero of the subject, where a relative tolerance
// accepts nothing. It is calibrated on the first source outputs.

#include <cstddef>
#include <vector>

#include "metamorph/internal/run_result.h"

namespace metamorph::internal {

class RoundingFloor {
 public:
  // Safe beside concurrent calls of Get.
  void AddSample(const Output& source);
  std::size_t sample_value_count() const { return magnitudes_.size(); }
  void Calibrate();

  // For the value `source` at `cell_index` of a source output. It is 0 before Calibrate.
  long double Get(std::size_t cell_index, Cell::Kind kind, long double source) const;

 private:
  std::vector<long double> magnitudes_;  // The samples, concatenated. Infinite where not a number.
  std::vector<std::size_t> sample_ends_;
  std::vector<Cell::Kind> kinds_;    // By cell index: the least precise so far.
  std::vector<long double> scales_;  // By cell index.
};

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_ROUNDING_FLOOR_H_
