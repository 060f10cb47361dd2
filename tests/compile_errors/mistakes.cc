// Common mistakes in a call. The comment on each names the words that the compiler must say.

#include <metamorph/check.h>
#include <metamorph/study.h>
#include <chrono>

namespace metamorph::test {

struct Config {
  int beds = 1;
};
struct Day {
  double stay = 0;
};

double Square(double x);
Day Simulate(const Config& config);

Result Mistake() {
#if defined(SOURCE_FIRST)  // go in this order
  return Check(1.0, Square, Add(1), Unchanged());
#elif defined(RELATION_FIRST)            // go in this order
  return Check(Square, 1.0, Unchanged(), Add(1));
#elif defined(TOO_FEW)                   // go in this order
  return Check(Square, Add(1), Unchanged());
#elif defined(TWO_RELATIONS)             // join several relations
  return Check(Square, 1.0, Add(1), Increases(), Unchanged());
#elif defined(BARE_PREDICATE)            // wrap a predicate
  return Check(Square, 1.0, Add(1), [](double a, double b) { return a < b; });
#elif defined(WRONG_INPUT)               // the subject cannot take this input
  return Check(Square, Config(), On(&Config::beds, Add(1)), Unchanged());
#elif defined(NO_OUTPUT)                 // returns nothing
  return Check([](double) {}, 1.0, Add(1), Unchanged());
#elif defined(BY_VALUE)                  // changes only its own copy
  return Check(
      Simulate, Config(), [](Config config) { ++config.beds; }, Of(&Day::stay, Unchanged()));
#elif defined(WRONG_TRANSFORMATION)      // transformation cannot take
  return Check(Square, 1.0, [](Config& config) { ++config.beds; }, Unchanged());
#elif defined(WRONG_RESULT)              // must return the same type
  return Check(Square, 1.0, [](double) { return Config(); }, Unchanged());
#elif defined(ADD_TO_STRUCT)             // select a member of a struct
  return Check(Simulate, Config(), Add(1), Of(&Day::stay, Unchanged()));
#elif defined(WRONG_MEMBER)              // must name a member of the input
  return Check(Simulate, Config(), On(&Day::stay, Add(1)), Of(&Day::stay, Unchanged()));
#elif defined(PERMUTE_NUMBER)            // need a sequence
  return Check(Square, 1.0, Permute(), Unchanged());
#elif defined(ORDER_OF_CLASS)            // cannot apply to this output
  return Check([](double) { return std::chrono::sys_days(); }, 1.0, Add(1), Decreases());
#elif defined(POINTER_OUTPUT)            // cannot apply to this output
  return Check([](double x) { return std::make_shared<double>(x); }, 1.0, Add(1), Unchanged());
#elif defined(OPTIONAL_POINTER)          // cannot apply to this output
  return Check([](double) { return std::pair(1, std::optional<Day*>()); }, 1.0, Add(1),
               Unchanged());
#elif defined(SCALE_TEXT)                // needs numbers
  return Check([](double) { return "text"; }, 1.0, Add(1), ScaledBy(2));
#elif defined(WRONG_OF)                  // does not apply to the subject
  return Check(Square, 1.0, Add(1), Of(&Day::stay, Unchanged()));
#elif defined(WRONG_MAP)                 // the function in MappedBy
  return Check(Square, 1.0, Add(1), MappedBy([](Day day) { return day.stay; }));
#elif defined(MEAN_PER_RUN)              // are statistics of many runs
  return Check(Square, 1.0, Add(1), Mean(Increases()));
#elif defined(STATISTICAL_PREDICATE)     // evaluates single runs
  return CheckStat(Square, 1.0, Add(1), Satisfies([](double, double) { return true; }));
#elif defined(MAPPED_MEAN)               // MappedBy cannot go inside
  return CheckStat(Square, 1.0, Add(1), Mean(MappedBy(Square)));
#elif defined(POOLED_NUMBER)             // a batch of values of one kind
  return CheckStat(Square, 1.0, Add(1), Pooled(Unchanged()));
#elif defined(WRONG_ASSUME)              // the predicate in Assume
  return Check(Square, 1.0, Add(1), Increases(), Assume([](Config) { return true; }));
#elif defined(NESTED_SWEEP)              // a sweep must be the whole
  return Check(Square, 1.0, Then(Negate(), Sweep(Add<int>, {1, 2})), Increases());
#elif defined(NESTED_FOLLOW_UPS)         // must be the whole transformation of a check
  return Check(Simulate, Config(), On(&Config::beds, FollowUps(Add(1), Add(2))), Unchanged());
#elif defined(BARE_KNOWN_VALUE)          // must name the statistic
  return CheckDistribution(Square, 1.0, AtLeast(0.9));
#elif defined(RELATION_AS_EXPECTATION)   // has no follow-up to compare with
  return CheckDistribution(Square, 1.0, Mean(Unchanged()));
#elif defined(EXPECTATION_AS_RELATION)   // an expectation describes one input
  return CheckStat(Square, 1.0, Add(1), Mean(EqualTo(4)));
#elif defined(TRANSFORMED_DISTRIBUTION)  // takes subject, source, expectation
  return CheckDistribution(Square, 1.0, Add(1), Mean(EqualTo(4)));
#elif defined(NOT_A_DISTRIBUTION)        // takes a Boost.Math distribution
  return CheckDistribution(Square, 1.0, DistributedAs(2.5));
#elif defined(COMBINED_RELATION)         // the second argument of LinearCombination
  return Check(Square, 1.0, Add(1), LinearCombination({1, -1}, Increases()));
#elif defined(STUDY_INPUT)               // the source must give
  (void)Study<double(double)>().Run(Config());
#elif defined(STUDY_OUTPUT)              // must return the output type
  Study<double(Config)>().AddSubject("day", Simulate);
#elif defined(STUDY_RELATION)            // AddRelation takes
  Study<double(double)>().AddRelation("more", Add(1), Square);
#else
  return Check(Simulate, Config(), On(&Config::beds, Add(1)), Of(&Day::stay, Decreases()));
#endif
}

}  // namespace metamorph::test
