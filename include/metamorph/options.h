#ifndef METAMORPH_OPTIONS_H_
#define METAMORPH_OPTIONS_H_

// Options follow the relation, in any order. One that is out of range, or that contradicts
// another, fails the assertion and is named.

#include <concepts>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

#include "metamorph/estimate.h"
#include "metamorph/internal/invoke.h"
#include "metamorph/internal/misuse.h"
#include "metamorph/internal/plan.h"

namespace metamorph {
namespace internal {

template <Number T>
constexpr Option MakeNumberOption(Option::Kind kind, T number) {
  return {.kind = kind, .number = static_cast<double>(number)};
}

template <Duration T>
constexpr Option MakeSecondsOption(Option::Kind kind, T duration) {
  return MakeNumberOption(kind,
                          static_cast<long double>(duration.count()) * GetSecondsPerTick<T>());
}

struct AbsoluteAmount {
  double amount;
};

// An option whose function takes the input, so it is bound once the input's type is known.
template <Option::Kind kKind, class F>
struct InputOption {
  template <class In>
  static constexpr Misuse Diagnose() {
    if constexpr (kKind == Option::Kind::kAssume) {
      return Require(std::is_invocable_r_v<bool, F&, const In&>, Misuse::kAssume);
    } else {
      return Require(std::is_invocable_r_v<std::string, F&, const In&>, Misuse::kDescribe);
    }
  }

  template <class In>
  Option Bind() const {
    Option option{.kind = kKind, .function = static_cast<void*>(std::addressof(function))};
    if constexpr (kKind == Option::Kind::kAssume) {
      option.accepts = InvokeErased<bool, In>;
    } else {
      option.describes = InvokeErased<std::string, In>;
    }
    return option;
  }

  template <class Out, class In>
  static Out InvokeErased(void* erased, const void* input) {
    return std::invoke(*static_cast<F*>(erased), *static_cast<const In*>(input));
  }

  mutable F function;
};

template <class T>
inline constexpr bool kIsOption = std::is_same_v<T, Option>;
template <Option::Kind kKind, class F>
inline constexpr bool kIsOption<InputOption<kKind, F>> = true;

template <class T, class In>
constexpr Misuse DiagnoseOption() {
  if constexpr (!kIsOption<T> || std::is_same_v<T, Option>) {
    return Require(kIsOption<T>, Misuse::kNotAnOption);
  } else {
    return T::template Diagnose<In>();
  }
}

template <class In, class T>
Option BindOption(const T& option) {
  if constexpr (std::is_same_v<T, Option>) {
    return option;
  } else {
    return option.template Bind<In>();
  }
}

}  // namespace internal

// The number of generated inputs; 100 unless given. A statistical check without it searches. In a
// per-run check of a subject that takes a generator, the listed inputs share this many seeds.
constexpr internal::Option Cases(internal::Number auto count) {
  return internal::MakeNumberOption(internal::Option::Kind::kCases, count);
}

// The number of generated inputs that a search screens; 1,024 unless given.
constexpr internal::Option Candidates(internal::Number auto count) {
  return internal::MakeNumberOption(internal::Option::Kind::kCandidates, count);
}

// Runs only source inputs for which predicate(input) is true. Generated ones are drawn again.
template <std::move_constructible Predicate>
internal::InputOption<internal::Option::Kind::kAssume, Predicate> Assume(Predicate predicate) {
  return {std::move(predicate)};
}

// Passes while at most this share of the inputs violates the relation. For generated inputs without
// Cases, it fails only if the rate is significantly higher, at the level Alpha.
constexpr internal::Option AllowViolations(double rate) {
  return internal::MakeNumberOption(internal::Option::Kind::kAllowViolations, rate);
}

// Shows an input as describe(input) in a failure.
template <std::move_constructible Describer>
internal::InputOption<internal::Option::Kind::kDescribe, Describer> Describe(Describer describe) {
  return {std::move(describe)};
}

// The significance level: the maximum probability that a true relation is violated; 1e-6 unless
// given.
constexpr internal::Option Alpha(double probability) {
  return internal::MakeNumberOption(internal::Option::Kind::kAlpha, probability);
}

// The effect size to detect, in standard deviations; 0.1 unless given. Halving it takes
// four times the runs.
constexpr internal::Option Detect(double standard_deviations) {
  return internal::MakeNumberOption(internal::Option::Kind::kDetect, standard_deviations);
}

// Detect(Absolute(x)) gives that difference in the output's own unit.
constexpr internal::AbsoluteAmount Absolute(double amount) { return {amount}; }
constexpr internal::Option Detect(internal::AbsoluteAmount difference) {
  return internal::MakeNumberOption(internal::Option::Kind::kDetectAbsolute, difference.amount);
}

// The minimum probability of detecting an effect of size Detect; 0.95 unless given.
constexpr internal::Option Power(double probability) {
  return internal::MakeNumberOption(internal::Option::Kind::kPower, probability);
}

// The maximum sample size for each input. A check that reaches it is undecided.
constexpr internal::Option MaxRuns(internal::Number auto runs) {
  return internal::MakeNumberOption(internal::Option::Kind::kMaxRuns, runs);
}

// Gives the two sides different seeds. Shared ones are as valid, and usually need fewer runs.
constexpr internal::Option IndependentSeeds() {
  return {.kind = internal::Option::Kind::kIndependentSeeds};
}

// A fixed sample size, with the hypothesis tests named in Using.
constexpr internal::Option Runs(internal::Number auto runs) {
  return internal::MakeNumberOption(internal::Option::Kind::kRuns, runs);
}

constexpr internal::Option Using(Method first, std::same_as<Method> auto... more) {
  return {.kind = internal::Option::Kind::kUsing,
          .bits = ((1U << static_cast<int>(first)) | ... | (1U << static_cast<int>(more)))};
}

// Bounds on every number that the relation compares. They make a test of the Mean or Variance
// exact. An output outside them is an error.
constexpr internal::Option OutputRange(internal::Number auto low, internal::Number auto high) {
  return {.kind = internal::Option::Kind::kOutputRange,
          .number = static_cast<double>(low),
          .upper_bound = static_cast<double>(high)};
}

// Fixes the seed, which otherwise comes from the test's name. METAMORPH_SEED overrides it.
constexpr internal::Option Seed(std::integral auto seed) {
  return {.kind = internal::Option::Kind::kSeed, .bits = static_cast<std::uint64_t>(seed)};
}

// Calls the subject, and the check's other functions, from this many threads at once. They must
// be safe to call that way. The result is the same for any number.
constexpr internal::Option Threads(internal::Number auto count) {
  return internal::MakeNumberOption(internal::Option::Kind::kThreads, count);
}

// Runs the subject in this many forked worker processes, each with its own global state. A crash is
// then the verdict "error", and the test program continues.
constexpr internal::Option Processes(internal::Number auto count) {
  return internal::MakeNumberOption(internal::Option::Kind::kProcesses, count);
}

// A run that lasts longer than this std::chrono duration is the verdict "error". It implies
// Processes(1) unless Processes is given.
constexpr internal::Option RunTimeout(internal::Duration auto timeout) {
  return internal::MakeSecondsOption(internal::Option::Kind::kRunTimeout, timeout);
}

// Halves Detect after each pass until this std::chrono duration has elapsed, and reports the value
// reached. The check is undecided if it does not reach an explicit Detect.
constexpr internal::Option TimeBudget(internal::Duration auto budget) {
  return internal::MakeSecondsOption(internal::Option::Kind::kTimeBudget, budget);
}

}  // namespace metamorph

#endif  // METAMORPH_OPTIONS_H_
