#ifndef METAMORPH_TESTS_BENCHMARKS_RUNS_PEERS_H_
#define METAMORPH_TESTS_BENCHMARKS_RUNS_PEERS_H_

// The runs a side that other tests of two independent normal means take, at the same error rates.
// They are computed from the tests' exact distributions, so they have no simulation error.

namespace metamorph::calibration {

struct Rates {
  double alpha = 1e-6;
  double power = 0.95;
  double detect = 0.1;
};

// Student's two-sided t-test.
double FixedSizeRuns(const Rates& rates);

// The least that any test can take on average to pass equal means, if it catches a shift either way
// with the given power. It is told the variance, may look after every run, and need not keep Alpha.
double FewestPossibleRuns(const Rates& rates);

// The staged test of R's mcunit (Gandy and Scott, 2020, arXiv:2001.06465). Each stage takes fresh
// runs, fails on a tiny p-value, passes on a large one, and otherwise goes on to the next.
class StagedTest {
 public:
  // Searches for the stages, and the size of the later ones, that pass equal means soonest.
  static StagedTest Tuned(const Rates& rates);

  // The mean, when the means differ by `shift` standard deviations.
  double Runs(double shift) const { return Follow(shift).runs; }

 private:
  struct Course {
    double runs = 0;
    double failed = 0;
  };
  Course Follow(double shift) const;

  double alpha_ = 0;
  int stages_ = 0;
  double first_runs_ = 0;
  double growth_ = 0;  // Later stages take this many times the runs of the first.
};

}  // namespace metamorph::calibration

#endif  // METAMORPH_TESTS_BENCHMARKS_RUNS_PEERS_H_
