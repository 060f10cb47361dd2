#ifndef METAMORPH_SRC_GTEST_ASSERTION_CAPTURE_H_
#define METAMORPH_SRC_GTEST_ASSERTION_CAPTURE_H_

// Turns an EXPECT_ that fails inside the subject into the error of its run. It would otherwise fail
// the test once for every run, or be lost with a worker process.

#include <memory>

#include "execution/executor.h"

namespace metamorph::internal {

std::unique_ptr<AssertionCapture> MakeThreadAssertionCapture();
// For a worker process. It also captures the failures of the threads that the subject starts.
std::unique_ptr<AssertionCapture> MakeProcessAssertionCapture();

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_GTEST_ASSERTION_CAPTURE_H_
