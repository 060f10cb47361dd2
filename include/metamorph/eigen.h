#ifndef METAMORPH_EIGEN_H_
#define METAMORPH_EIGEN_H_

// Eigen's dense vectors, matrices, arrays and expressions as inputs and outputs. Link
// metamorph::eigen, and include this header in every file whose checks use them.
//
//   EXPECT_METAMORPHIC([](const Eigen::MatrixXd& m) { return m * m.transpose(); },
//                      mt::MatrixOf<Eigen::MatrixXd>(mt::Uniform(1.0, 2.0), 3, 5),
//                      mt::Multiply(3), mt::ScaledBy(9));
//
// Relations apply to each coefficient, which a failure names by [row][column], or by [index] in a
// type that is a vector. An expression, block or Map is evaluated at once, so it may refer to the
// subject's argument if that is a reference.

#include <Eigen/Core>
#include <concepts>
#include <cstddef>
#include <ranges>
#include <span>
#include <string>
#include <utility>

#include "metamorph/internal/print.h"
#include "metamorph/internal/transform.h"
#include "metamorph/rng.h"
#include "metamorph/sources.h"
#include "metamorph/traits.h"

namespace metamorph {
namespace internal {

// By deduction, because some types, such as VectorBlock, are not their base's template argument.
template <class Derived>
void AcceptDenseBase(const Eigen::DenseBase<Derived>&);
template <class Derived>
void AcceptPlainObjectBase(const Eigen::PlainObjectBase<Derived>&);

template <class T>
concept EigenDense = requires(const T& value) { internal::AcceptDenseBase(value); };

// A Matrix or an Array: it owns its coefficients.
template <class T>
concept EigenPlain =
    EigenDense<T> && requires(const T& value) { internal::AcceptPlainObjectBase(value); };

template <EigenPlain T>
auto MakeRowViews(const T& matrix) {
  const auto indices = [](Eigen::Index size) { return std::views::iota(Eigen::Index{0}, size); };
  return std::views::transform(indices(matrix.rows()), [&matrix, indices](Eigen::Index row) {
    return std::views::transform(indices(matrix.cols()), [&matrix, row](Eigen::Index column) {
      return matrix(row, column);
    });
  });
}

// Eigen's own operator<< prints every coefficient, over many lines.
template <class Coefficients>
std::string PrintCoefficients(const Coefficients& coefficients) {
  ListPrinter list;
  for (const auto& coefficient : coefficients) {
    if (list.ShouldPrintNext()) list.Add(Print(coefficient));
  }
  return list.Finish();
}

template <class T, class Elements, class Rows, class Columns>
struct MatrixSource : SourceOf<T> {
  T Draw(Rng& rng) const {
    const Eigen::Index row_count = DrawSize(rows, rng, "rows", T::RowsAtCompileTime,  //
                                            T::MaxRowsAtCompileTime);
    const Eigen::Index column_count = DrawSize(columns, rng, "columns", T::ColsAtCompileTime,  //
                                               T::MaxColsAtCompileTime);
    T matrix;
    matrix.resize(row_count, column_count);
    for (Eigen::Index row = 0; row < row_count; ++row) {
      for (Eigen::Index column = 0; column < column_count; ++column) {
        matrix(row, column) = ConvertTo<typename T::Scalar>(DrawFrom(elements, rng));
      }
    }
    return matrix;
  }

  // Eigen checks sizes only in a debug build.
  template <class Sizes>
  static Eigen::Index DrawSize(const Sizes& sizes, Rng& rng, const std::string& dimension_name,
                               int fixed_size, int max_size) {
    const auto size = static_cast<Eigen::Index>(DrawFrom(sizes, rng));
    if (size < 0)
      ThrowUsageError("MatrixOf needs a number of " + dimension_name +
                      " that is at least 0, but got " + Print(size) + ".");
    if (size < fixed_size || (max_size != Eigen::Dynamic && size > max_size)) {
      ThrowUsageError("MatrixOf was asked for " + Print(size) + " " + dimension_name +
                      ", but the type has " + (fixed_size == Eigen::Dynamic ? "at most " : "") +
                      Print(max_size) + ".");
    }
    return size;
  }

  Elements elements;
  Rows rows;
  Columns columns;
};

}  // namespace internal

template <internal::EigenPlain T>
struct InputTraits<T> {
  static bool Equal(const T& a, const T& b) {
    return a.rows() == b.rows() && a.cols() == b.cols() && (a.array() == b.array()).all();
  }

  static std::string Print(const T& value) {
    if constexpr (T::IsVectorAtCompileTime) {
      return internal::PrintCoefficients(value);
    } else {
      internal::ListPrinter list;
      for (const auto& row : internal::MakeRowViews(value)) {
        if (list.ShouldPrintNext()) list.Add(internal::PrintCoefficients(row));
      }
      return std::to_string(value.rows()) + "x" + std::to_string(value.cols()) + " " +
             list.Finish();
    }
  }

  static auto Elements(T& value) {
    return std::span(value.data(), static_cast<std::size_t>(value.size()));
  }
};

// A plain vector is a range already. A matrix is read as its rows, whatever its storage order.
template <internal::EigenPlain T>
  requires(!T::IsVectorAtCompileTime)
struct OutputTraits<T> {
  static auto Read(const T& matrix) { return internal::MakeRowViews(matrix); }
};

template <internal::EigenDense T>
  requires(!internal::EigenPlain<T>)
struct OutputTraits<T> {
  static typename T::PlainObject Own(const T& expression) { return expression; }
  // For one inside a tuple or range.
  static typename T::PlainObject Read(const T& expression) { return expression; }
};

// Matrices or arrays of type T, with coefficients drawn from `elements`. Each size is an integer
// or a source of integers, and may be omitted where T fixes it. Unlike Eigen's Random(), it draws
// from the check's seed, so a failure can be replayed.
template <internal::EigenPlain T, class Elements, class Rows = int, class Columns = int>
  requires std::integral<internal::InputOf<Rows>> && std::integral<internal::InputOf<Columns>>
auto MatrixOf(Elements&& elements, Rows&& rows = int{T::RowsAtCompileTime},
              Columns&& columns = int{T::ColsAtCompileTime}) {
  using internal::AsSource, internal::SourceFor;
  return internal::MatrixSource<T, SourceFor<Elements>, SourceFor<Rows>, SourceFor<Columns>>{
      {}, AsSource(elements), AsSource(rows), AsSource(columns)};
}

}  // namespace metamorph

#endif  // METAMORPH_EIGEN_H_
