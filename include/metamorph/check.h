#ifndef METAMORPH_CHECK_H_
#define METAMORPH_CHECK_H_

// Check, CheckStat and CheckDistribution: the assertions as functions. They also work outside a
// test.

#include <cstdint>
#include <type_traits>
#include <utility>

#include "metamorph/composite_sources.h"
#include "metamorph/expectations.h"
#include "metamorph/internal/misuse.h"
#include "metamorph/internal/typed_experiments.h"
#include "metamorph/options.h"
#include "metamorph/relations.h"
#include "metamorph/result.h"
#include "metamorph/sources.h"
#include "metamorph/sweep.h"
#include "metamorph/transformations.h"

namespace metamorph {
namespace internal {

template <class T>
concept LibraryValue = SourceLike<T> || BuiltInTransformation<T> || Relation<T> || kIsOption<T>;

template <class Subject, class SourceType, class TransformationType, class RelationType>
constexpr bool AreArgumentsOutOfOrder() {
  return LibraryValue<Subject> || Quantity<Subject> || Range<Subject> ||
         (LibraryValue<SourceType> && !SourceLike<SourceType>) ||
         (LibraryValue<TransformationType> && !BuiltInTransformation<TransformationType>) ||
         Quantity<TransformationType> || (LibraryValue<RelationType> && !Relation<RelationType>);
}

template <bool kStatistical, class Subject, class SourceType, class TransformationType,
          class RelationType, class... Options>
constexpr Misuse DiagnoseCall() {
  constexpr bool kIsOneSample = std::is_same_v<TransformationType, NoTransformation>;
  if constexpr (AreArgumentsOutOfOrder<std::remove_cv_t<Subject>, std::remove_cv_t<SourceType>,
                                       std::remove_cv_t<TransformationType>, RelationType>()) {
    return kIsOneSample ? Misuse::kDistributionOrder : Misuse::kOrder;
  } else if constexpr (!Relation<RelationType>) {
    return kIsOneSample ? Misuse::kDistributionOrder : Misuse::kNotARelation;
  } else if constexpr (HasListedInputs<SourceFor<SourceType&>> && !Copyable<InputOf<SourceType&>>) {
    return Misuse::kUncopyable;
  } else {
    using In = InputOf<SourceType&>;
    constexpr Misuse kPairMisuse = CheckRunner<Subject, TransformationType,
                                               RelationType>::template Diagnose<kStatistical, In>();
    if constexpr (kPairMisuse == Misuse::kSubjectInput) {
      // If the source is callable with the subject, the two are probably swapped. A valid call must
      // never evaluate this, since it is a hard error with Eigen 5.
      return Callable<SourceType, Subject&> ? Misuse::kOrder : kPairMisuse;
    } else {
      return FindFirstMisuse({kPairMisuse, DiagnoseOption<Options, In>()...});
    }
  }
}

template <class In, class Inputs, class... Options>
void DeclareInputs(Plan& plan, [[maybe_unused]] const Inputs& source, const Options&... options) {
  if constexpr (HasListedInputs<Inputs>)
    plan.listed_input_count = static_cast<std::int64_t>(source.listed.size());
  plan.has_generator = HasGenerator<Inputs>;
  (plan.AddOption(BindOption<In>(options)), ...);
}

// Only referenced by a call that does not compile.
Result MakeUnreachableResult();

template <bool kStatistical, class Subject, class SourceType, class TransformationType,
          class RelationType, class... Options>
Result Assert(Subject&& subject, SourceType&& from, TransformationType&& transformation,
              const RelationType& relation, const Options&... options) {
  using S = std::remove_reference_t<Subject>;
  using T = std::remove_reference_t<TransformationType>;
  constexpr Misuse kMisuse = DiagnoseCall<kStatistical, S, std::remove_reference_t<SourceType>, T,
                                          RelationType, Options...>();
  if constexpr (kMisuse != Misuse::kNone) {
    AssertNoMisuse<kMisuse>();
    return MakeUnreachableResult();
  } else {
    using In = InputOf<SourceType&>;
    using Inputs = SourceFor<SourceType&>;
    const Inputs& source = AsSource(from);
    using Runner = CheckRunner<S, T, RelationType>;
    const Runner runner{subject, transformation, relation};
    Plan plan(kStatistical);
    DeclareInputs<In>(plan, source, options...);
    runner.template Declare<In>(plan);
    std::conditional_t<kStatistical, TypedStatisticalExperiment<Inputs, Runner>,
                       TypedPerRunExperiment<Inputs, Runner>>
        experiment(plan, source, runner);
    plan.SetExperiment(experiment);
    return RunCheckInTest(plan);
  }
}

template <bool kStatistical, class... Arguments>
  requires(sizeof...(Arguments) < 4)
Result Assert(Arguments&&... /*too_few*/) {
  AssertNoMisuse<sizeof...(Arguments) < 4 ? Misuse::kOrder : Misuse::kNone>();
  return MakeUnreachableResult();
}

template <class Subject, class SourceType, class... Arguments>
Result AssertDistribution(Subject&& subject, SourceType&& from, const Arguments&... arguments) {
  if constexpr (sizeof...(Arguments) == 0) {
    AssertNoMisuse<sizeof...(Arguments) == 0 ? Misuse::kDistributionOrder : Misuse::kNone>();
    return MakeUnreachableResult();
  } else {
    return Assert<true>(subject, from, NoTransformation(), arguments...);
  }
}

}  // namespace internal

// Check and CheckStat take (subject, source, transformation, relation, options...). Their arguments
// are checked inside, not by constraints, so that a misuse gets one diagnostic that says how to fix
// it.

// Whether the relation holds in every run.
template <class... Arguments>
Result Check(Arguments&&... arguments) {
  return internal::Assert<false>(arguments...);
}

// Whether the relation holds in distribution.
template <class... Arguments>
Result CheckStat(Arguments&&... arguments) {
  return internal::Assert<true>(arguments...);
}

// Whether the output meets an expectation. It takes (subject, source, expectation, options...).
template <class... Arguments>
Result CheckDistribution(Arguments&&... arguments) {
  return internal::AssertDistribution(arguments...);
}

}  // namespace metamorph

#endif  // METAMORPH_CHECK_H_
