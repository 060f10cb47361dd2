#ifndef METAMORPH_INTERNAL_MISUSE_H_
#define METAMORPH_INTERNAL_MISUSE_H_

// Misuses of the API. Each is computed as a value, so that the compiler prints one diagnostic and
// no follow-on errors.

#include <initializer_list>

#include "metamorph/internal/require_cxx20.h"

namespace metamorph::internal {

enum class Misuse {
  kNone,
  kOrder,
  kNotAnOption,
  kNotARelation,
  kSubjectInput,
  kSubjectVoid,
  kUncopyable,
  kTransformationInput,
  kTransformationResult,
  kTransformationByValue,
  kOnMember,
  kArithmetic,
  kNotASequence,
  kFromOutput,
  kAgainstNested,
  kAgainstInput,
  kOpaqueOutput,
  kEigenOutput,
  kNeedsNumbers,
  kUnits,
  kOfMember,
  kMappedBy,
  kSatisfies,
  kPerRunOnly,
  kStatisticalOnly,
  kMappedStatistic,
  kNestedStatistic,
  kPooled,
  kAssume,
  kDescribe,
  kSweepNested,
  kFollowUpsNested,
  kDistributionOrder,
  kExpectationAsRelation,
  kRelationAsExpectation,
  kMissingStatistic,
  kKnownValue,
  kKnownDistribution,
  kDistributionInStatistic,
  kCombination,
  kCombinationPosition,
  kStudyExpectation,
  kStudyInput,
  kStudyOutput,
  kStudyRelation,
};

constexpr Misuse FindFirstMisuse(std::initializer_list<Misuse> found) {
  for (const Misuse misuse : found) {
    if (misuse != Misuse::kNone) return misuse;
  }
  return Misuse::kNone;
}

constexpr Misuse Require(bool condition, Misuse misuse) {
  return condition ? Misuse::kNone : misuse;
}

// Fails to compile with the diagnostic for `kFound`, unless that is kNone.
template <Misuse kFound>
constexpr void AssertNoMisuse() {
  using enum Misuse;
  // clang-format off
  static_assert(kFound != kOrder, "metamorph: the arguments go in this order: subject, source, transformation, relation, options.");
  static_assert(kFound != kNotAnOption, "metamorph: only options, such as Cases(n), may follow the relation; join several relations with All(...).");
  static_assert(kFound != kNotARelation, "metamorph: the fourth argument must be a relation, such as Unchanged(); wrap a predicate in Satisfies(...).");
  static_assert(kFound != kSubjectInput, "metamorph: the subject cannot take this input; it must be callable as subject(input) or subject(input, engine). Wrap any other in a lambda that takes (input, mt::Rng& rng); rng() is a seed.");
  static_assert(kFound != kSubjectVoid, "metamorph: the subject returns nothing; make it return the output to compare.");
  static_assert(kFound != kUncopyable, "metamorph: a listed input must be copyable; make it with Generate(...), or define InputTraits::Copy.");
  static_assert(kFound != kTransformationInput, "metamorph: the transformation cannot take this input; write it as In(In) or void(In&).");
  static_assert(kFound != kTransformationResult, "metamorph: the transformation must return the same type as the input.");
  static_assert(kFound != kTransformationByValue, "metamorph: the transformation changes only its own copy; take the input by reference, or return it.");
  static_assert(kFound != kOnMember, "metamorph: On(...) must name a member of the input that can be assigned to.");
  static_assert(kFound != kArithmetic, "metamorph: Add, Multiply and Negate need numbers or durations of a matching kind; select a member of a struct with On(&Type::member, ...).");
  static_assert(kFound != kNotASequence, "metamorph: Permute, Reverse, Append and RemoveOne need a sequence that allows it, such as a std::vector.");
  static_assert(kFound != kFromOutput, "metamorph: the function in FromOutput(...) must take the input and the source output, and return the new input.");
  static_assert(kFound != kAgainstNested, "metamorph: Against(...) replaces the whole transformation, and cannot be inside On or Then.");
  static_assert(kFound != kAgainstInput, "metamorph: the function in Against(...) must take the same input as the subject, and return an output.");
  static_assert(kFound != kOpaqueOutput, "metamorph: the relation cannot apply to this output; select a member with Of(&Type::member, relation), or get numbers from it with Of(function, relation).");
  static_assert(kFound != kEigenOutput, "metamorph: an Eigen output needs #include <metamorph/eigen.h>, and must be dense; convert any other to a Matrix.");
  static_assert(kFound != kNeedsNumbers, "metamorph: this relation needs numbers, but the output holds strings or enums; use Unchanged(), or Of(...) to turn it into a number.");
  static_assert(kFound != kUnits, "metamorph: the two sides give durations in different units; convert one of them.");
  static_assert(kFound != kOfMember, "metamorph: the member or function in Of(...) does not apply to the subject's output.");
  static_assert(kFound != kMappedBy, "metamorph: the function in MappedBy(...) must take (output), (output, input) or (output, input, follow_up_input), and return the expected output.");
  static_assert(kFound != kSatisfies, "metamorph: the predicate in Satisfies(...) must take (output, follow_up_output), optionally followed by (input, follow_up_input), and return bool.");
  static_assert(kFound != kPerRunOnly, "metamorph: Satisfies(...) evaluates single runs; use it with EXPECT_METAMORPHIC.");
  static_assert(kFound != kStatisticalOnly, "metamorph: Mean, Variance, Quantile, Pooled and Marginals are statistics of many runs; use them with EXPECT_STAT_METAMORPHIC.");
  static_assert(kFound != kMappedStatistic, "metamorph: MappedBy cannot go inside Mean, Variance or Quantile; use ScaledBy or ShiftedBy, or leave the statistic out.");
  static_assert(kFound != kNestedStatistic, "metamorph: Mean, Variance and Quantile cannot go inside one another; join them with All(...).");
  static_assert(kFound != kPooled, "metamorph: Pooled(...) needs an output that is a batch of values of one kind, such as a std::vector of numbers.");
  static_assert(kFound != kAssume, "metamorph: the predicate in Assume(...) must take the input and return bool.");
  static_assert(kFound != kDescribe, "metamorph: the function in Describe(...) must take the input and return a string.");
  static_assert(kFound != kSweepNested, "metamorph: a sweep must be the whole transformation, or inside On; put Then and Named inside the function given to Sweep.");
  static_assert(kFound != kFollowUpsNested, "metamorph: FollowUps(...) must be the whole transformation of a check; put On, Then and Named inside it.");
  static_assert(kFound != kDistributionOrder, "metamorph: EXPECT_DISTRIBUTION takes subject, source, expectation, options; an expectation is, for example, DistributedAs(...) or Mean(EqualTo(...)).");
  static_assert(kFound != kExpectationAsRelation, "metamorph: an expectation describes one input; use it with EXPECT_DISTRIBUTION, or put EqualTo, AtLeast or AtMost inside LinearCombination.");
  static_assert(kFound != kRelationAsExpectation, "metamorph: EXPECT_DISTRIBUTION has no follow-up to compare with; use EqualTo, AtLeast, AtMost, DistributedAs, HasCdf or MatchesBaseline.");
  static_assert(kFound != kMissingStatistic, "metamorph: a statistical check must name the statistic that is known; write Mean(EqualTo(...)) or Mean(LinearCombination(...)), or use Variance or Quantile.");
  static_assert(kFound != kKnownValue, "metamorph: EqualTo, AtLeast and AtMost take a number, a range of numbers, or a function of the input that returns either; a duration needs an output that is a duration.");
  static_assert(kFound != kKnownDistribution, "metamorph: DistributedAs takes a Boost.Math distribution, a range of them, or a function of the input that returns either; HasCdf takes a function from double to double.");
  static_assert(kFound != kDistributionInStatistic, "metamorph: DistributedAs and HasCdf cannot go inside Mean, Variance or Quantile; use EqualTo there.");
  static_assert(kFound != kCombination, "metamorph: the second argument of LinearCombination must be EqualTo, AtLeast or AtMost; put Mean(...) around the LinearCombination.");
  static_assert(kFound != kCombinationPosition, "metamorph: LinearCombination needs follow-up outputs of one shape, so it cannot be in EXPECT_DISTRIBUTION or inside Pooled.");
  static_assert(kFound != kStudyExpectation, "metamorph: a study compares two outputs, so it takes neither LinearCombination nor an expectation; use MappedBy or Satisfies.");
  static_assert(kFound != kStudyInput, "metamorph: the source must give the input type of Study<Out(In)>; list several inputs with InputsIn(...).");
  static_assert(kFound != kStudyOutput, "metamorph: the subject must return the output type of Study<Out(In)>.");
  static_assert(kFound != kStudyRelation, "metamorph: AddRelation takes a name, a transformation and a relation, such as Unchanged(); wrap a predicate in Satisfies(...).");
  // clang-format on
}

}  // namespace metamorph::internal

#endif  // METAMORPH_INTERNAL_MISUSE_H_
