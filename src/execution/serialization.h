#ifndef METAMORPH_SRC_EXECUTION_SERIALIZATION_H_
#define METAMORPH_SRC_EXECUTION_SERIALIZATION_H_

// A RunResult as bytes, for another process of the same program on the same architecture.

#include <string>
#include <string_view>

#include "metamorph/internal/run_result.h"

namespace metamorph::internal {

// Appends to `bytes`.
void EncodeRunResult(const RunResult& result, std::string& bytes);
// Removes one result from the front of `bytes`. Throws std::out_of_range if they are truncated.
void DecodeRunResult(std::string_view& bytes, RunResult& result);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_EXECUTION_SERIALIZATION_H_
