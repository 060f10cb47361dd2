#ifndef METAMORPH_STUDY_H_
#define METAMORPH_STUDY_H_

// A study runs subjects under named relations on many inputs. Instead of a verdict it gives rates:
// which relation breaks, how often, on which inputs and for which subject.
//
//   mt::Study<Ranking(Photo)> study;
//   study.AddSubject("colour", by_colour).AddSubject("texture", by_texture);
//   study.AddRelation("lighting", mt::opencv::Lighting(), mt::Of(First, mt::Unchanged()));
//   const mt::StudyResult result = study.Run(mt::InputsIn(photos));
//   EXPECT_LT(result.subject("texture").relation("lighting").violations.high, 0.15) << result;

#include <concepts>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "metamorph/check.h"
#include "metamorph/study/cases.h"
#include "metamorph/study/record.h"
#include "metamorph/study/result.h"
#include "metamorph/sweep.h"

namespace metamorph {

// Thrown where a check would give the verdict "error", such as on a NaN or an exception in a
// subject. It names the subject, the relation and the input.
class StudyError : public std::runtime_error {
 public:
  StudyError(const std::string& message, internal::CheckError error)
      : std::runtime_error(message),
        error_(std::make_shared<internal::CheckError>(std::move(error))) {}

  const internal::CheckError& error() const { return *error_; }

 private:
  std::shared_ptr<const internal::CheckError> error_;  // Shared, so that copying cannot throw.
};

template <class GetSignature>
class Study;

// It keeps copies of the functions that it is given; pass std::ref(model) to share one.
template <class Out, class Argument>
class Study<Out(Argument)> {
 public:
  using In = std::remove_cvref_t<Argument>;

  // clang-format off
  static_assert(internal::Copyable<In>, "metamorph: a study's input must be copyable; define InputTraits::Copy.");
  static_assert(std::is_same_v<Out, internal::Owned<Out>>, "metamorph: a study keeps outputs, so name a type that owns its value, such as std::string or std::vector.");
  // clang-format on

  // Any subject that a check takes, with or without a generator.
  template <std::move_constructible Subject>
  Study& AddSubject(std::string name, Subject subject) {
    if constexpr (constexpr auto kMisuse = DiagnoseSubject<Subject>();
                  kMisuse != internal::Misuse::kNone) {
      internal::AssertNoMisuse<kMisuse>();
    } else {
      design_.subjects.push_back(std::move(name));
      functions_.subjects.emplace_back([shared_subject = std::make_shared<Subject>(std::move(
                                            subject))](const In& input, std::uint64_t seed) -> Out {
        return internal::RunSubject(*shared_subject, internal::ImmutableInput<In>{input}, seed);
      });
    }
    return *this;
  }

  // Any transformation and relation that a per-run check takes. Each strength of a sweep gives one
  // follow-up for each input.
  template <std::move_constructible TransformationType, class RelationType>
  Study& AddRelation(std::string name, TransformationType transformation, RelationType relation) {
    using SingleTransformation = typename internal::SingleStrength<TransformationType>::type;
    if constexpr (constexpr auto kMisuse = DiagnoseRelation<SingleTransformation, RelationType>();
                  kMisuse != internal::Misuse::kNone) {
      internal::AssertNoMisuse<kMisuse>();
    } else {
      auto plan = std::make_shared<internal::Plan>(false);
      relation.template Declare<
          Out, internal::OutputOf<
                   internal::FollowUpSubjectOf<Out (*)(const In&), SingleTransformation>, In>>(
          *plan, internal::Scope());
      plan->transformation_may_modify_source =
          internal::MayModifySource<SingleTransformation, In>();
      plan->FinishDeclaration();
      design_.relations.push_back({std::move(name),
                                   {},
                                   internal::IsSweep<TransformationType>,
                                   internal::NeedsOutput<SingleTransformation>,
                                   std::move(plan)});
      std::vector<SingleTransformation> changes;
      if constexpr (internal::IsSweep<TransformationType>) {
        design_.relations.back().strengths = std::move(transformation.strengths);
        changes = std::move(transformation.changes);
      } else {
        changes.push_back(std::move(transformation));
      }
      functions_.relations.push_back(
          std::make_shared<
              internal::TypedStudyRelation<In, Out, SingleTransformation, RelationType>>(
              std::move(changes), std::move(relation)));
    }
    return *this;
  }

  // Also measures accuracy, by is_correct(output, input). A follow-up output is evaluated with the
  // follow-up input, so a transformation that changes the correct answer should record that there.
  template <std::predicate<const Out&, const In&> CorrectnessPredicate>
  Study& Truth(CorrectnessPredicate is_correct) {
    design_.has_ground_truth = true;
    functions_.is_correct = std::move(is_correct);
    return *this;
  }

  // Also measures how far the first k items of a ranking move, as a set. The ranking is the output,
  // or what `member_or_function` picks from it.
  template <std::invocable<const Out&> Selector = std::identity>
    requires internal::ConstRange<std::remove_cvref_t<std::invoke_result_t<Selector&, const Out&>>>
  Study& TopK(int k, Selector member_or_function = {}) {
    design_.top_k = k;
    functions_.distance = [k, selector = std::move(member_or_function)](const Out& a,
                                                                        const Out& b) {
      return internal::ComputeJaccardDistance(std::invoke(selector, a), std::invoke(selector, b),
                                              k);
    };
    return *this;
  }

  // Takes any source, and the options of a per-run check except AllowViolations. Each subject runs
  // once on each input and once on each follow-up, which is then dropped. Throws StudyError.
  template <class SourceType, class... Options>
  [[nodiscard]] StudyResult Run(SourceType&& source_argument, const Options&... options) const {
    using Inputs = internal::SourceFor<SourceType&>;
    constexpr internal::Misuse kMisuse = internal::FindFirstMisuse(
        {internal::Require(std::is_same_v<internal::InputOf<SourceType&>, In>,
                           internal::Misuse::kStudyInput),
         internal::DiagnoseOption<Options, In>()...});
    if constexpr (kMisuse != internal::Misuse::kNone) {
      internal::AssertNoMisuse<kMisuse>();
      return {};
    } else {
      const Inputs& source = internal::AsSource(source_argument);
      internal::Plan plan(false);
      internal::DeclareInputs<In>(plan, source, options...);
      return internal::RunStudyInTest(
          plan, design_, internal::TypedStudyExperiment<Inputs, Out>(plan, source, functions_));
    }
  }

 private:
  template <class Subject>
  static constexpr internal::Misuse DiagnoseSubject() {
    using ArgumentType = internal::ArgumentOf<Subject, In>;
    if constexpr (!internal::Callable<Subject, ArgumentType>) {
      return internal::Misuse::kSubjectInput;
    } else if constexpr (std::is_void_v<internal::CallResult<Subject, ArgumentType>>) {
      return internal::Misuse::kSubjectVoid;
    } else {
      return internal::Require(std::is_convertible_v<internal::OutputOf<Subject, In>, Out>,
                               internal::Misuse::kStudyOutput);
    }
  }

  template <class TransformationType, class RelationType>
  static constexpr internal::Misuse DiagnoseRelation() {
    if constexpr (internal::Relation<RelationType>) {
      if (RelationType::kHasOracle) return internal::Misuse::kStudyExpectation;
      return internal::DiagnosePair<internal::RelationContext{}, Out (*)(const In&), In,
                                    TransformationType, RelationType>();
    } else {
      return internal::Misuse::kStudyRelation;
    }
  }

  internal::StudyDesign design_;
  internal::StudyFunctions<In, Out> functions_;
};

}  // namespace metamorph

#endif  // METAMORPH_STUDY_H_
