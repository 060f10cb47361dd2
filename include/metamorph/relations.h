#ifndef METAMORPH_RELATIONS_H_
#define METAMORPH_RELATIONS_H_

// Relations specify how the follow-up output compares with the source output. In a statistical
// check a bare relation applies to the whole distribution. On a range or tuple it applies to each
// component. Each takes .Within(amount) and .WithinRelative(share), which replace the rounding
// tolerance.

#include <concepts>
#include <string>
#include <type_traits>
#include <utility>

#include "metamorph/internal/column_selector.h"
#include "metamorph/internal/composite_relations.h"
#include "metamorph/internal/leaf_relations.h"

namespace metamorph {

inline internal::Comparison<false> Unchanged() { return {}; }

inline internal::Comparison<true> ScaledBy(internal::Number auto factor) {
  internal::Comparison<true> relation;
  relation.claim.scale = static_cast<long double>(factor);
  return relation;
}

// The shift is a number in the output's own unit, or a duration.
inline internal::Comparison<true> ShiftedBy(internal::Amount shift) {
  internal::Comparison<true> relation;
  relation.shift = shift;
  return relation;
}

// The follow-up output is map(output), map(output, input) or map(output, input, follow_up_input).
template <std::copy_constructible Map>
internal::Mapping<Map> MappedBy(Map map) {
  return {{}, std::move(map)};
}

// On a range, no component moves the other way, and at least one moves this way.
inline internal::Comparison<true> Increases() {
  return internal::MakeOrderComparison(internal::Order::kIncreases);
}
inline internal::Comparison<true> Decreases() {
  return internal::MakeOrderComparison(internal::Order::kDecreases);
}

inline internal::Comparison<true> DoesNotIncrease() {
  return internal::MakeOrderComparison(internal::Order::kDoesNotIncrease);
}
inline internal::Comparison<true> DoesNotDecrease() {
  return internal::MakeOrderComparison(internal::Order::kDoesNotDecrease);
}

// Per run only: predicate(output, follow_up_output), which may also take (input, follow_up_input).
template <std::copy_constructible Test>
internal::Predicate<Test> Satisfies(Test predicate) {
  return {{}, std::move(predicate)};
}

// The relation holds for a member of the output, or for a function of it.
template <std::copy_constructible Selector, internal::Relation Inner>
internal::Projection<Selector, Inner> Of(Selector member_or_function, Inner relation) {
  return {{}, std::move(member_or_function), std::move(relation)};
}

// The relation holds for one column of a table. That is a matrix or a range of ranges, whose column
// is an index, or a range of structs, whose column is a data member.
template <class Key, internal::Relation Inner>
  requires std::integral<Key> || std::is_member_object_pointer_v<Key>
auto OfColumn(Key index_or_member, Inner relation) {
  return Of(internal::ColumnSelector<Key>(index_or_member), std::move(relation));
}

// All the relations hold, on the same runs and under one Alpha.
template <internal::Relation First, internal::Relation... Rest>
auto All(First first, Rest... remainder) {
  if constexpr (sizeof...(Rest) == 0) {
    return first;
  } else {
    auto second = All(std::move(remainder)...);
    return internal::Conjunction<First, decltype(second)>{{}, std::move(first), std::move(second)};
  }
}

// Names the part of the output that a relation applies to: Named("the mean stay", Of(...)).
template <internal::Relation Inner>
internal::Qualified<internal::Qualifier::kName, Inner> Named(std::string name, Inner relation) {
  return {{}, std::move(relation), {}, 0, std::move(name)};
}

// These three claim one statistic, and the relation applies to it: the variance of a tenfold
// output is Variance(ScaledBy(100)).
template <internal::Relation Inner>
internal::Qualified<internal::Qualifier::kStatistic, Inner> Mean(Inner relation) {
  return {{}, std::move(relation), internal::Statistic::kMean, 0.5, {}};
}
template <internal::Relation Inner>
internal::Qualified<internal::Qualifier::kStatistic, Inner> Variance(Inner relation) {
  return {{}, std::move(relation), internal::Statistic::kVariance, 0.5, {}};
}
template <internal::Relation Inner>
internal::Qualified<internal::Qualifier::kStatistic, Inner> Quantile(double q, Inner relation) {
  return {{}, std::move(relation), internal::Statistic::kQuantile, q, {}};
}

// Each component satisfies the relation, and the dependence between components may change.
template <internal::Relation Inner>
internal::Qualified<internal::Qualifier::kMarginals, Inner> Marginals(Inner relation) {
  return {{}, std::move(relation), {}, 0, {}};
}

// The output is a batch of values of one kind, of any length. Only the runs must be independent.
template <internal::Relation Inner>
internal::Qualified<internal::Qualifier::kPooled, Inner> Pooled(Inner relation) {
  return {{}, std::move(relation), {}, 0, {}};
}

}  // namespace metamorph

#endif  // METAMORPH_RELATIONS_H_
