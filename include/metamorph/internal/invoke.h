#ifndef METAMORPH_INTERNAL_INVOKE_H_
#define METAMORPH_INTERNAL_INVOKE_H_

// Calling a user's function with whichever generator it asks for, if any.

#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <type_traits>
#include <utility>

#include "metamorph/rng.h"

namespace metamorph::internal {

template <class E>
concept Engine = !std::is_const_v<E> && requires(E engine) {
  typename E::result_type;
  engine();
  engine.seed();
};

// Converts to a newly seeded engine of the type of a function's parameter.
class AnyEngine {
 public:
  explicit AnyEngine(Rng& rng);
  AnyEngine(const AnyEngine&) = delete;
  AnyEngine& operator=(const AnyEngine&) = delete;
  ~AnyEngine();

  template <Engine E>
  operator E&() {  // NOLINT(google-explicit-constructor)
    auto* engine = new E(MakeSeededEngine<E>(seed_));
    engine_ = engine;
    destroy_ = [](void* e) { delete static_cast<E*>(e); };
    if constexpr (std::equality_comparable<E>) {
      is_unused_ = [](const void* e, std::uint64_t seed) {
        return *static_cast<const E*>(e) == MakeSeededEngine<E>(seed);
      };
    }
    return *engine;
  }

  // Seeds a second engine to compare with.
  bool WasUsed() const;

 private:
  template <class E>
  static E MakeSeededEngine(std::uint64_t seed) {
    using Word = typename E::result_type;
    return E(static_cast<std::conditional_t<std::is_integral_v<Word>, Word, std::uint32_t>>(seed));
  }

  std::uint64_t seed_;
  void* engine_ = nullptr;
  void (*destroy_)(void*) = nullptr;
  bool (*is_unused_)(const void*, std::uint64_t) = nullptr;
};

template <class F, class... Args>
concept TakesRng = std::is_invocable_v<F&, Args..., Rng&>;

template <class F, class... Args>
concept TakesEngine = std::is_invocable_v<F&, Args..., AnyEngine&>;

template <class F, class... Args>
concept Callable =
    TakesRng<F, Args...> || std::is_invocable_v<F&, Args...> || TakesEngine<F, Args...>;

template <class F, class... Args>
concept TakesGenerator = TakesRng<F, Args...> || !std::is_invocable_v<F&, Args...>;

// Sets *used_generator, unless it is null, if the function drew from the generator.
template <class F, class... Args>
decltype(auto) InvokeWithRng(F& function, Rng& rng, bool* used_generator, Args&&... args) {
  if constexpr (TakesRng<F, Args...>) {
    struct DrawTracker {
      // Draws from a generator that is passed by value cannot be observed.
      ~DrawTracker() {
        // std::bind accepts and discards extra arguments.
        constexpr bool kMayCopy = std::is_invocable_v<F&, Args..., Rng> &&
                                  !std::is_bind_expression_v<std::remove_cv_t<F>>;
        if (used_generator != nullptr && (rng.used() || kMayCopy)) *used_generator = true;
      }
      Rng& rng;
      bool* used_generator;
    } tracker{rng, used_generator};
    return std::invoke(function, std::forward<Args>(args)..., rng);
  } else if constexpr (std::is_invocable_v<F&, Args...>) {
    return std::invoke(function, std::forward<Args>(args)...);
  } else {
    struct DrawTracker {
      ~DrawTracker() {
        if (used_generator != nullptr && engine.WasUsed()) *used_generator = true;
      }
      AnyEngine engine;
      bool* used_generator;
    } tracker{AnyEngine(rng), used_generator};
    return std::invoke(function, std::forward<Args>(args)..., tracker.engine);
  }
}

template <class F, class... Args>
using CallResult = decltype(InvokeWithRng(std::declval<F&>(), std::declval<Rng&>(), nullptr,
                                          std::declval<Args>()...));

}  // namespace metamorph::internal

#endif  // METAMORPH_INTERNAL_INVOKE_H_
