#ifndef METAMORPH_STUDY_CASES_H_
#define METAMORPH_STUDY_CASES_H_

// A study's subjects and relations with their types erased, and the runs of one input.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "metamorph/internal/typed_experiments.h"
#include "metamorph/study/design.h"
#include "metamorph/sweep.h"

namespace metamorph::internal {

// It takes the input and a seed.
template <class In, class Out>
using StudySubject = std::function<Out(const In&, std::uint64_t)>;

template <class In, class Out>
class StudyRelation {
 public:
  virtual ~StudyRelation() = default;

  virtual void CreateFollowUp(std::size_t strength_index, const In& input, const Out& output,
                              const InputSeeds& seeds, std::optional<In>& follow_up,
                              RunResult& result) = 0;
  virtual void RecordSource(const Out& output, RunResult& result) = 0;
  // Runs the follow-up, and records both outputs for the claims.
  virtual Out RunFollowUp(std::size_t strength_index, const StudySubject<In, Out>& subject,
                          const In& input, const Out& output, const In& follow_up,
                          const InputSeeds& seeds, RunResult& result) = 0;
};

template <class In, class Out, class TransformationType, class RelationType>
class TypedStudyRelation final : public StudyRelation<In, Out> {
 public:
  TypedStudyRelation(std::vector<TransformationType> transformations, RelationType relation)
      : transformations_(std::move(transformations)), relation_(std::move(relation)) {}

  void CreateFollowUp(std::size_t strength_index, const In& input, const Out& output,
                      const InputSeeds& seeds, std::optional<In>& follow_up,
                      RunResult& result) override {
    MakeRunner(strength_index)
        .CreateFollowUp(ImmutableInput<In>{input}, output, seeds, follow_up, result);
  }

  void RecordSource(const Out& output, RunResult& result) override {
    relation_.Record(kSourceArm, output, result.claims.data());
  }

  Out RunFollowUp(std::size_t strength_index, const StudySubject<In, Out>& subject, const In& input,
                  const Out& output, const In& follow_up, const InputSeeds& seeds,
                  RunResult& result) override {
    EnterStage(Stage::kFollowUpRun, result);
    const ScopedTrackedInput tracked_input(follow_up);
    const std::uint64_t seed = seeds.GetSubjectSeed(0, kFirstFollowUpArm);
    Out observed = [&]() -> Out {
      if constexpr (IsAgainst<TransformationType>) {
        return RunSubject(transformations_[strength_index].other, ImmutableInput<In>{follow_up},
                          seed);
      } else {
        return subject(follow_up, seed);
      }
    }();
    EnterStage(Stage::kRelation, result);
    RecordSource(output, result);
    relation_.Record(kFirstFollowUpArm, observed, result.claims.data());
    MakeRunner(strength_index).CompareTyped(output, observed, input, follow_up, result);
    return observed;
  }

 private:
  // The study runs the subjects itself, so that each source output is computed once.
  struct NoSubject {};

  PairRunner<NoSubject, TransformationType, RelationType> MakeRunner(std::size_t strength_index) {
    return {no_subject_, transformations_[strength_index], relation_};
  }

  NoSubject no_subject_;
  std::vector<TransformationType> transformations_;
  RelationType relation_;
};

template <class In, class Out>
struct StudyFunctions {
  std::vector<StudySubject<In, Out>> subjects;
  std::vector<std::shared_ptr<StudyRelation<In, Out>>> relations;
  std::function<bool(const Out&, const In&)> is_correct;
  std::function<double(const Out&, const Out&)> distance;
};

// 1 - |A and B| / |A or B|, where A and B are the sets of the first k items of two lists.
template <class List>
double ComputeJaccardDistance(const List& a, const List& b, int k) {
  struct Item {
    ElementOf<List> value;
    unsigned lists;  // One bit for each.
  };
  std::vector<Item> items;
  const auto add = [&](const List& list, unsigned bit) {
    int item_count = 0;
    for (const auto& value : list) {
      if (item_count++ == k) break;
      std::size_t item_index = 0;
      while (item_index < items.size() && !(items[item_index].value == value)) ++item_index;
      if (item_index == items.size()) items.push_back({value, 0});
      items[item_index].lists |= bit;
    }
  };
  add(a, 1);
  add(b, 2);
  double difference_count = 0;
  for (const Item& item : items) difference_count += item.lists == 3 ? 0 : 1;
  return items.empty() ? 0 : difference_count / static_cast<double>(items.size());
}

template <class In, class Out>
class TypedStudyCase final : public StudyCase {
 public:
  TypedStudyCase(const StudyFunctions<In, Out>& parts, const InputSeeds& seeds, In input)
      : functions_(parts), seeds_(seeds), input_(std::move(input)) {
    outputs_.reserve(parts.subjects.size());
  }

  void RunSource(std::size_t subject_index, RunResult& result) override {
    EnterStage(Stage::kSourceRun, result);
    const ScopedTrackedInput tracked_input(input_);
    outputs_.push_back(
        functions_.subjects[subject_index](input_, seeds_.GetSubjectSeed(0, kSourceArm)));
    EnterStage(Stage::kRelation, result);
    result.is_correct = functions_.is_correct && functions_.is_correct(outputs_.back(), input_);
  }

  void MakeFollowUp(const FollowUpIndex& index, RunResult& result) override {
    functions_.relations[index.relation]->CreateFollowUp(
        index.strength, input_, outputs_[index.subject], seeds_, follow_up_, result);
  }

  void RepeatSource(const FollowUpIndex& index, RunResult& result) override {
    EnterStage(Stage::kSourceRun, result);
    const Out output =
        functions_.subjects[index.subject](input_, seeds_.GetSubjectSeed(0, kSourceArm));
    functions_.relations[index.relation]->RecordSource(output, result);
  }

  void RunFollowUp(const FollowUpIndex& index, RunResult& result) override {
    const Out& output = outputs_[index.subject];
    const Out observed = functions_.relations[index.relation]->RunFollowUp(
        index.strength, functions_.subjects[index.subject], input_, output, *follow_up_, seeds_,
        result);
    result.is_correct = functions_.is_correct && functions_.is_correct(observed, *follow_up_);
    if (functions_.distance) result.top_k_distance = functions_.distance(output, observed);
  }

  std::string FormatSourceInput(const Plan& plan) const override {
    return FormatInput(plan, input_);
  }

 private:
  const StudyFunctions<In, Out>& functions_;
  InputSeeds seeds_;
  In input_;
  std::vector<Out> outputs_;
  std::optional<In> follow_up_;
};

template <class SourceType, class Out>
class TypedStudyExperiment final : public StudyExperiment {
 public:
  using In = typename SourceType::MetamorphInput;

  TypedStudyExperiment(const Plan& plan, const SourceType& source,
                       const StudyFunctions<In, Out>& parts)
      : plan_(plan), source_(source), functions_(parts) {}

  std::unique_ptr<StudyCase> MakeCase(const InputSeeds& seeds, RunResult& result) const override {
    std::optional<In> input;
    if (!InputFactory<SourceType>{&source_, seeds}.FindAcceptedInput(plan_, input, result))
      return nullptr;
    return std::make_unique<TypedStudyCase<In, Out>>(functions_, seeds, *std::move(input));
  }

 private:
  const Plan& plan_;
  const SourceType& source_;
  const StudyFunctions<In, Out>& functions_;
};

}  // namespace metamorph::internal

#endif  // METAMORPH_STUDY_CASES_H_
