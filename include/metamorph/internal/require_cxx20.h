#ifndef METAMORPH_INTERNAL_REQUIRE_CXX20_H_
#define METAMORPH_INTERNAL_REQUIRE_CXX20_H_

// Each header that needs C++20 includes this one, directly or indirectly, before its own code.
// A missing file ends the compilation, whereas #error would be followed by hundreds of errors.
#if __cplusplus <= 201703L
#include "metamorph requires C++20. Compile this file with -std=c++20 or later."
#endif

#endif  // METAMORPH_INTERNAL_REQUIRE_CXX20_H_
