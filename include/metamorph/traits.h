#ifndef METAMORPH_TRAITS_H_
#define METAMORPH_TRAITS_H_

namespace metamorph {

// Specifies how an input is copied, compared and printed. The defaults suit numbers, strings, plain
// structs, and ranges and tuples of them. Specialise it for a type whose copies share their data,
// and give any of these; they also apply where the type is an element or a member.
//
//   static T Copy(const T&);                // A copy that shares nothing.
//   static bool Equal(const T&, const T&);
//   static std::string Print(const T&);
//   static auto Elements(T&);               // A range for Add, Multiply and Negate to change.
template <class T>
struct InputTraits {};

// Specifies how an output that is not a number, label, range or tuple is read as one. Give either:
//
//   static auto Read(const T&);  // Its components, in a form that relations understand.
//   static auto Own(const T&);   // For a lazy expression: its value, which outlives the operands.
template <class T>
struct OutputTraits {};

}  // namespace metamorph

#endif  // METAMORPH_TRAITS_H_
