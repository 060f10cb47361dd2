#ifndef METAMORPH_SRC_GTEST_LAUNCH_H_
#define METAMORPH_SRC_GTEST_LAUNCH_H_

#include <string>

namespace metamorph::internal {

// Returns an ID that all descendants of one ctest process share. Without ctest, or without Linux's
// /proc, the ID is unique to this process.
const std::string& GetLaunchId();

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_GTEST_LAUNCH_H_
