#ifndef METAMORPH_EXPECTATIONS_H_
#define METAMORPH_EXPECTATIONS_H_

// Expectations say what is known about the output for one input. They go into EXPECT_DISTRIBUTION,
// and work with Of, All, Pooled and .Within(amount) as relations do.

#include <concepts>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "metamorph/internal/composite_relations.h"
#include "metamorph/internal/expectations.h"

namespace metamorph {

// These three stand inside Mean, Variance, Quantile or LinearCombination. Each takes a number or
// duration, a range with one for each component, or a function of the input that returns either.
template <std::copy_constructible Value = std::vector<double>>
internal::KnownValue<Value> EqualTo(Value value) {
  return {{}, internal::Order::kEqual, std::move(value)};
}
template <std::copy_constructible Value = std::vector<double>>
internal::KnownValue<Value> AtLeast(Value value) {
  return {{}, internal::Order::kDoesNotDecrease, std::move(value)};
}
template <std::copy_constructible Value = std::vector<double>>
internal::KnownValue<Value> AtMost(Value value) {
  return {{}, internal::Order::kDoesNotIncrease, std::move(value)};
}

// Takes a Boost.Math distribution, continuous or discrete, a range with one for each component, or
// a function of the input that returns either.
template <std::copy_constructible Distribution>
internal::KnownDistributionRelation<Distribution> DistributedAs(Distribution distribution) {
  return {{}, std::move(distribution)};
}

// cdf(x) is the distribution function of a continuous distribution.
template <std::copy_constructible Cdf>
internal::KnownDistributionRelation<internal::CdfArgument<Cdf>> HasCdf(Cdf cdf) {
  return {{}, {std::move(cdf)}};
}

// The output has the distribution of the runs that METAMORPH_UPDATE_BASELINES=1 stored at `path`.
// A relative path starts at the directory of the test's source file, or outside a test at that of
// `source_file`.
inline internal::BaselineRelation MatchesBaseline(std::string path,
                                                  const char* source_file = __builtin_FILE()) {
  return {{}, std::move(path), source_file};
}

// The weighted sum of the source output and each follow-up output, in that order, satisfies
// EqualTo, AtLeast or AtMost. A statistical check needs Mean(...) around it.
template <internal::Relation Inner>
internal::Qualified<internal::Qualifier::kCombination, Inner> LinearCombination(
    std::vector<double> weights, Inner expectation) {
  return {{}, std::move(expectation), {}, 0, {}, std::move(weights)};
}

}  // namespace metamorph

#endif  // METAMORPH_EXPECTATIONS_H_
