#ifndef METAMORPH_DISCOVERY_TYPED_SUBJECT_H_
#define METAMORPH_DISCOVERY_TYPED_SUBJECT_H_

// Describes the user's input and output types to the compiled core of a discovery. Internal.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "metamorph/check.h"
#include "metamorph/discovery/subject.h"

namespace metamorph::internal {

template <class T>
concept Measurable = Quantity<T> && !std::is_same_v<T, bool>;

template <class T>
concept EditableSequence = ConstRange<T> && Permutable<T>;

// The standard name of a common duration, which the compiler would spell out.
template <class T>
std::string GetNumberTypeName() {
  if (std::is_same_v<T, std::chrono::milliseconds>) return "std::chrono::milliseconds";
  if (std::is_same_v<T, std::chrono::seconds>) return "std::chrono::seconds";
  if (std::is_same_v<T, std::chrono::minutes>) return "std::chrono::minutes";
  if (std::is_same_v<T, std::chrono::hours>) return "std::chrono::hours";
  return GetTypeName<T>();
}

// The functions of an InputMember. They call the public transformations where there are any, so
// that the emitted tests create the same follow-up inputs.
template <class Field>
struct FieldEditor {
  using Element = typename decltype([] {
    if constexpr (EditableSequence<Field>) {
      return std::type_identity<ElementOf<Field>>();
    } else {
      return std::type_identity<Field>();
    }
  }())::type;

  static constexpr bool kIsResizable =
      EditableSequence<Field> && std::copy_constructible<Element> &&
      requires(Field field) { field.insert(field.end(), field.begin(), field.end()); };

  static void ReadNumbers([[maybe_unused]] const void* erased,
                          [[maybe_unused]] std::vector<double>& numbers) {
    if constexpr (Measurable<Field>) {
      numbers.push_back(static_cast<double>(GetCount(*static_cast<const Field*>(erased))));
    } else if constexpr (Measurable<Element>) {
      for (const Element& element : *static_cast<const Field*>(erased))
        numbers.push_back(static_cast<double>(GetCount(element)));
    }
  }

  static void Edit(void* erased, EditOperation operation, [[maybe_unused]] double operand,
                   void* other_field, Rng& rng) {
    using enum EditOperation;
    Field& field = *static_cast<Field*>(erased);
    [[maybe_unused]] const auto apply = [&](auto transformation) {
      field = ApplyTransformation(transformation, std::move(field), nullptr, rng);
    };
    if (operation == kSwap) std::swap(field, *static_cast<Field*>(other_field));
    if (operation == kAssign) field = internal::DeepCopy(*static_cast<const Field*>(other_field));
    if constexpr (Measurable<Element>) {
      if (operation == kMultiply) apply(Multiply(operand));
      if constexpr (Duration<Element>) {
        if (operation == kAdd) apply(Add(ConvertExactly<Element>(operand)));
      } else {
        if (operation == kAdd) apply(Add(operand));
      }
      if constexpr (kIsResizable) {
        if (operation == kAppend) apply(Append(ConvertExactly<Element>(operand)));
      }
    }
    if constexpr (std::is_floating_point_v<Field>) {
      if (operation == kReciprocal) field = 1 / field;
      if (operation == kSquare) field = field * field;
    }
    if constexpr (EditableSequence<Field>) {
      if (operation == kPermute) apply(Permute());
      if (operation == kReverse) apply(Reverse());
    }
    if constexpr (kIsResizable) {
      if (operation == kDuplicate) apply(Duplicate());
    }
  }

  static std::string PrintFieldCode(const void* field) {
    std::string code;
    return internal::AppendInitializer<4>(*static_cast<const Field*>(field), code) ? code : "";
  }

  static InputMember Describe(InputMember member) {
    member.type_name = GetTypeName<Field>();
    if constexpr (Measurable<Element>) {
      constexpr bool kIsInteger = std::is_integral_v<decltype(GetCount(Element()))>;
      member.number_kind =
          kIsInteger ? InputMember::NumberKind::kInteger : InputMember::NumberKind::kReal;
      member.number_type_name = GetNumberTypeName<Element>();
      member.is_duration = Duration<Element>;
    }
    member.is_sequence = EditableSequence<Field>;
    member.is_resizable = kIsResizable;
    member.read_numbers = ReadNumbers;
    member.edit = Edit;
    member.print_code = PrintFieldCode;
    return member;
  }
};

// `location` has the path and the offset of the Field that `source` generates.
template <class Field, class SourceType>
void ListInputMembers(const SourceType& /*source*/, const InputMember& location,
                      std::vector<InputMember>& members) {
  members.push_back(FieldEditor<Field>::Describe(location));
}

template <class Field, class... Members>
void ListInputMembers(const StructSource<Field, Members...>& source, const InputMember& location,
                      std::vector<InputMember>& members) {
  const auto list = [&]<class Class, class Inner, class InnerSource>(
                        const MemberSource<Class, Inner, InnerSource>& each) {
    InputMember inner = location;
    inner.path.push_back({GetTypeName<Class>(), std::string(GetMemberName(each.member))});
    inner.offset += static_cast<std::size_t>(
        reinterpret_cast<const char*>(std::addressof(source.base.*each.member)) -
        reinterpret_cast<const char*>(std::addressof(source.base)));
    ListInputMembers<Inner>(each.source, inner, members);
  };
  std::apply([&](const auto&... each) { (list(each), ...); }, source.members);
}

// Each element of a std::array up to this size is an output of its own.
inline constexpr std::size_t kMaxSplitArraySize = 8;

template <class T>
concept SplitArray = ConstRange<T> && requires {
  requires std::tuple_size<T>::value > 0 && std::tuple_size<T>::value <= kMaxSplitArraySize;
};

template <class T>
concept HasNamedFields = !HasReadTrait<T> && !HasFlattenTrait<T> && (Struct<T> || Tuple<T>);

// kDepth bounds the recursion for recursive types.
template <class T, int kDepth = 4>
OutputNode DescribeOutputType() {
  using enum OutputNode::Kind;
  constexpr OutputTypeInfo kInfo = GetOutputTypeInfo<T>();
  OutputNode node;
  node.has_durations = kInfo.tick != 0;
  node.has_labels = kInfo.labels;
  node.has_structs = kInfo.structs;
  node.is_indexed = IndexedRow<T>;
  if constexpr (HasNamedFields<T> && kDepth > 0) {
    node.kind = Tuple<T> ? kTuple : kStruct;
    node.type_name = GetTypeName<T>();
    [&node]<class... Fields>(Types<Fields...>) {
      (node.children.push_back(DescribeOutputType<Fields, kDepth - 1>()), ...);
    }(FieldTypes<T>());
    for (std::size_t i = 0; i < node.children.size(); ++i)
      node.children[i].member_name = GetFieldName<T>(i);
  } else if constexpr (!Flattenable<T>) {
    node.kind = kOpaque;
  } else if constexpr (HasReadTrait<T>) {
    // Only a table keeps its structure, since Of cannot name a member of what Read returns.
    if constexpr (ConstRange<ReadAs<T>> && !SplitArray<ReadAs<T>>)
      return DescribeOutputType<ReadAs<T>, kDepth>();
    node.kind = kOther;
  } else if constexpr (ConstRange<T> && !Dictionary<T> && !HasFlattenTrait<T> && kDepth > 0) {
    node.kind = SplitArray<T> ? kTuple : kRange;
    node.children.push_back(DescribeOutputType<ElementOf<T>, kDepth - 1>());
    if constexpr (SplitArray<T>) node.children.resize(std::tuple_size_v<T>, node.children.front());
  } else {
    node.kind = Quantity<T> ? kNumber : kOther;
  }
  return node;
}

// Like Flatten, but it also takes a struct with members that cannot be flattened.
template <int kDepth = 4, class T>
void FlattenKnownParts([[maybe_unused]] const T& value, Output& output) {
  if constexpr (Flattenable<T>) {
    Flatten(value, output);
  } else {
    const std::size_t list = output.OpenList();
    if constexpr (HasNamedFields<T> && kDepth > 0) {
      output.CloseList(list, VisitFields(value, [&output](const auto&... fields) {
                         (FlattenKnownParts<kDepth - 1>(fields, output), ...);
                         return sizeof...(fields);
                       }));
    } else {
      output.CloseList(list, 0);
    }
  }
}

template <class Subject, class SourceType>
class TypedDiscoverySubject final : public DiscoverySubject {
 public:
  using In = typename SourceType::MetamorphInput;

  TypedDiscoverySubject(const Plan& plan, Subject& subject, const SourceType& source)
      : plan_(plan), subject_(subject), source_(source) {
    input_type_name = GetTypeName<In>();
    print_input = PrintErasedInput<In>;
    ListInputMembers<In>(source, {}, members);
    output = DescribeOutputType<OutputOf<Subject, In>>();
  }

  ErasedInput CreateInput(const InputSeeds& seeds, RunResult& result) const override {
    std::optional<In> input;
    if (!InputFactory<SourceType>{&source_, seeds}.FindAcceptedInput(plan_, input, result))
      return nullptr;
    return std::make_shared<In>(*std::move(input));
  }

  ErasedInput CopyInput(const void* input) const override {
    return std::make_shared<In>(internal::DeepCopy(*static_cast<const In*>(input)));
  }

  bool AreEqual(const void* input, const void* other) const override {
    return IsKnownEqual(*static_cast<const In*>(input), *static_cast<const In*>(other));
  }

  void Run(const void* erased, std::uint64_t seed, Output& flattened,
           bool* used_generator) const override {
    const In& input = *static_cast<const In*>(erased);
    const ScopedTrackedInput tracked_input(input);
    FlattenKnownParts(RunSubject(subject_, ImmutableInput<In>{input}, seed, used_generator),
                      flattened);
  }

 private:
  const Plan& plan_;
  Subject& subject_;
  const SourceType& source_;
};

}  // namespace metamorph::internal

#endif  // METAMORPH_DISCOVERY_TYPED_SUBJECT_H_
