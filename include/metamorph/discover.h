#ifndef METAMORPH_DISCOVER_H_
#define METAMORPH_DISCOVER_H_

// Finds the metamorphic relations of a subject, and writes them as tests.
//
//   const mt::Discovery discovery = METAMORPH_DISCOVER(Simulate, configs);
//   std::cout << discovery.report << discovery.test_code;
//
// The relations describe what the subject does now, bugs included. See docs/discovery.md.

#include <concepts>
#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

#include "metamorph/discovery/result.h"
#include "metamorph/discovery/typed_subject.h"
#include "metamorph/metamorph.h"

// Takes (subject, source, options...), and returns a Discovery. The tests spell the arguments as
// they stand here.
#define METAMORPH_DISCOVER(...) \
  ::metamorph::internal::Discover({#__VA_ARGS__, __FILE__, __LINE__}, __VA_ARGS__)

namespace metamorph {

// Thrown for an invalid option, and if the subject throws or crashes on an input of the source.
class DiscoveryError : public std::runtime_error {
 public:
  DiscoveryError(const std::string& message, internal::CheckError error)
      : std::runtime_error(message),
        error_(std::make_shared<internal::CheckError>(std::move(error))) {}

  const internal::CheckError& error() const { return *error_; }

 private:
  std::shared_ptr<const internal::CheckError> error_;  // Shared, so that copying cannot throw.
};

namespace internal {

template <class T>
struct TransformationOption {
  template <class In>
  static constexpr Misuse Diagnose() {
    static_assert(!NeedsOutput<T>, "metamorph: TryTransformation does not take FromOutput(...).");
    return DiagnoseTransformation<T, In, std::nullptr_t>();
  }

  template <class In>
  static void Apply(const void* option, void* erased, Rng& rng) {
    In& input = *static_cast<In*>(erased);
    input = ApplyTransformation(static_cast<const TransformationOption*>(option)->transformation,
                                std::move(input), nullptr, rng);
  }

  std::string name;
  mutable T transformation;
};

template <class T>
inline constexpr bool kIsTransformationOption = false;
template <class T>
inline constexpr bool kIsTransformationOption<TransformationOption<T>> = true;

template <class T, class In>
constexpr Misuse DiagnoseDiscoveryOption() {
  if constexpr (kIsTransformationOption<T>) {
    return T::template Diagnose<In>();
  } else {
    return DiagnoseOption<T, In>();
  }
}

template <class Subject, class In, class... Options>
constexpr Misuse DiagnoseDiscovery() {
  if constexpr (!Copyable<In>) {
    return Misuse::kUncopyable;
  } else if constexpr (!Callable<Subject, ArgumentOf<Subject, In>>) {
    return Misuse::kSubjectInput;
  } else if constexpr (!ReturnsOutput<Subject, In>) {
    return Misuse::kSubjectVoid;
  } else {
    using Out = OutputOf<Subject, In>;
    static_assert(Flattenable<Out> || HasNamedFields<Out>,
                  "metamorph: a discovery cannot read this output; make the subject return "
                  "numbers, ranges or a plain struct of them, or define OutputTraits::Read.");
    return FindFirstMisuse({DiagnoseDiscoveryOption<Options, In>()...});
  }
}

template <class Subject, class SourceType, class... Options>
Discovery Discover(const CallSite& call_site, Subject&& subject, SourceType&& from,
                   const Options&... options) {
  using S = std::remove_reference_t<Subject>;
  using Inputs = SourceFor<SourceType&>;
  using In = InputOf<SourceType&>;
  static_assert(HasGenerator<Inputs>,
                "metamorph: METAMORPH_DISCOVER takes a subject and then a source that generates "
                "inputs, such as Uniform(...), VectorOf(...) or StructOf(...).");
  if constexpr (!HasGenerator<Inputs>) {
    return {};
  } else if constexpr (constexpr Misuse kMisuse = DiagnoseDiscovery<S, In, Options...>();
                       kMisuse != Misuse::kNone) {
    AssertNoMisuse<kMisuse>();
    return {};
  } else {
    const Inputs& source = AsSource(from);
    Plan plan(/*is_statistical=*/true);
    plan.call_site = {.file = call_site.file, .line = call_site.line};
    plan.subject_takes_generator = TakesGenerator<S, ArgumentOf<S, In>>;
    DeclareInputs<In>(plan, source);
    TypedDiscoverySubject<S, Inputs> typed_subject(plan, subject, source);
    std::size_t argument_index = 2;
    [[maybe_unused]] const auto add_option = [&]<class T>(const T& option) {
      if constexpr (kIsTransformationOption<T>) {
        typed_subject.custom_transformations.push_back(
            {option.name, argument_index, std::addressof(option), T::template Apply<In>});
      } else {
        plan.AddOption(BindOption<In>(option));
        typed_subject.option_argument_indices.push_back(argument_index);
      }
      ++argument_index;
    };
    (add_option(options), ...);
    return RunDiscoveryInTest(plan, typed_subject, call_site.arguments);
  }
}

}  // namespace internal

// An option of METAMORPH_DISCOVER: also tries this transformation. `name` describes it in the
// report, as in "reversing the route".
template <std::move_constructible Transformation>
internal::TransformationOption<Transformation> TryTransformation(std::string name,
                                                                 Transformation transformation) {
  return {std::move(name), std::move(transformation)};
}

}  // namespace metamorph

#endif  // METAMORPH_DISCOVER_H_
