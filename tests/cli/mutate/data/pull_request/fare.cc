#include <omp.h>

int ConvertToCents(int amount);

#ifdef BASE_FARE
int ComputeFare(int distance) { return ConvertToCents(BASE_FARE + distance); }
#endif

int ApplyDiscount(int fare) { return fare - 50; }

int AddTip(int fare) { return fare + 20; }

#ifdef _OPENMP
int SumFares(int count) {
  int total = 0;
#pragma omp parallel for num_threads(1)
  for (int i = 0; i < count; ++i) {
    const int fare = ComputeFare(i) + omp_get_num_threads();
#pragma omp atomic
    total += fare;
  }
  return total;
}
#endif

bool IsFree(int age) { return age + 1 < 7; }  // NOMUTATE(relational)

template <typename T>
T DoubleFare(T fare) {
  return fare * 2;
}
