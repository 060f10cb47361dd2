// One function for each cause of a mutant's status.
#include "statuses.h"

#include <vector>

namespace {
const int kAdultAge = GetAgeOfMajority(1);
}

bool IsAdult(int age) { return age >= kAdultAge; }

int GetAgeOfMajority(int country) {
  if (country < 0) return country * 7;
  return 18;
}

int ComputeBitWidthParity(unsigned n) {
  int count = 0;
  while (n != 0) {
    n >>= 1U;
    count ^= 1;
  }
  return count;
}

int RetryOnce(int times) {
  volatile bool again = times;
retry:
  if (again) {
    again = {};
    goto retry;
  }
  return times;
}

int GetValueOrZero(const int* value) { return value == nullptr ? int{} : *value; }

bool Allocate(bool huge) {
  constexpr auto kHuge = sizeof(char[1 << 28]);
  const std::vector<char> bytes(huge ? kHuge : sizeof(int));
  return !bytes.empty();
}

int DoubleValue(int x) { return x + x; }

int TripleValue(int x) { return 3 * x; }

double Scale(double x) { return x * 4.0; }

bool IsInRange(const int* values, int index) {
  int value = values[index];
  return value > 0 && value < 10;
}
