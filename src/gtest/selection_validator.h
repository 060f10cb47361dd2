#ifndef METAMORPH_SRC_GTEST_SELECTION_VALIDATOR_H_
#define METAMORPH_SRC_GTEST_SELECTION_VALIDATOR_H_

#include <cstdint>

namespace metamorph::internal {

// Call it for each check that starts under METAMORPH_RUN. The current test fails at its end if it
// has not reached the check with `selected_index`.
void ValidateSelectionAtTestEnd(std::uint64_t selected_index, std::uint64_t check_index);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_GTEST_SELECTION_VALIDATOR_H_
