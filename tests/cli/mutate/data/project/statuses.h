#ifndef METAMORPH_TESTS_CLI_MUTATE_DATA_PROJECT_STATUSES_H_
#define METAMORPH_TESTS_CLI_MUTATE_DATA_PROJECT_STATUSES_H_

bool IsAdult(int age);
int GetAgeOfMajority(int country);
int ComputeBitWidthParity(unsigned n);
int RetryOnce(int times);
int GetValueOrZero(const int* value);
bool Allocate(bool huge);
int DoubleValue(int x);
int TripleValue(int x);
double Scale(double x);
bool IsInRange(const int* values, int index);

#endif  // METAMORPH_TESTS_CLI_MUTATE_DATA_PROJECT_STATUSES_H_
