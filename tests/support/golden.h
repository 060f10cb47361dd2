#ifndef METAMORPH_TESTS_SUPPORT_GOLDEN_H_
#define METAMORPH_TESTS_SUPPORT_GOLDEN_H_

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <string>

namespace metamorph::test {

// Compares `text` with a file. With UPDATE_GOLDEN=1 it writes the file first.
inline void ExpectGoldenText(const std::string& path, const std::string& text) {
  if (std::getenv("UPDATE_GOLDEN") != nullptr) std::ofstream(path) << text;
  std::ifstream golden(path);
  EXPECT_EQ(text, std::string(std::istreambuf_iterator(golden), {})) << path;
}

}  // namespace metamorph::test

#endif  // METAMORPH_TESTS_SUPPORT_GOLDEN_H_
