#include <cmath>

static_assert(__cplusplus == 201703L,
              "metamorph must not raise the standard of the code under test");

double ComputeSine(double x) { return std::sin(x); }
