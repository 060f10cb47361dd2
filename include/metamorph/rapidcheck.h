#ifndef METAMORPH_RAPIDCHECK_H_
#define METAMORPH_RAPIDCHECK_H_

// RapidCheck generators as sources. Link metamorph::rapidcheck.
//
// When a per-run check fails, its first failing input is shrunk to a small one. The seed is the
// assertion's own, so the replay command finds the same input again, and RC_PARAMS has no effect.

#include <rapidcheck.h>

#include <cstdint>
#include <mutex>
#include <optional>
#include <utility>

#include "metamorph/metamorph.h"

namespace metamorph::internal {

// RapidCheck's generators share unguarded global state.
inline std::mutex rapidcheck_mutex;

template <class T>
struct RapidCheckSource : SourceOf<T> {
  static constexpr bool kShrinks = true;

  T Draw(Rng& rng) const {
    const std::lock_guard lock(rapidcheck_mutex);
    return Tree(rng).value();
  }

  // Steps to the first smaller input that still fails, until there is none.
  template <class StillFails>
  void Shrink(Rng& rng, StillFails still_fails) const {
    // A generator may offer smaller inputs without end.
    constexpr std::int64_t kMostTries = 100'000;
    rc::Seq<rc::Shrinkable<T>> candidates = Tree(rng).shrinks();
    for (std::int64_t tries = 0; tries < kMostTries; ++tries) {
      const rc::Maybe<rc::Shrinkable<T>> candidate = candidates.next();
      if (!candidate) break;
      if (const std::optional<T> value = ValueOf(*candidate); value && still_fails(*value)) {
        candidates = candidate->shrinks();
      }
    }
  }

  rc::Gen<T> generator;

 private:
  rc::Shrinkable<T> Tree(Rng& rng) const {
    const auto size = static_cast<int>(DrawUpTo(rng, rc::kNominalSize));
    return generator(rc::Random(rng()), size);
  }

  static std::optional<T> ValueOf(const rc::Shrinkable<T>& candidate) {
    try {
      return candidate.value();
    } catch (const rc::GenerationFailure&) {
      return std::nullopt;
    }
  }
};

template <class T>
struct SourceAdapter<rc::Gen<T>> {
  static RapidCheckSource<T> Adapt(const rc::Gen<T>& generator) { return {{}, generator}; }
};

}  // namespace metamorph::internal

#endif  // METAMORPH_RAPIDCHECK_H_
