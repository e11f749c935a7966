// What a scheduler that is built for one graph on a microcontroller can leave out. Elsewhere it has everything.
#pragma once

#include <weir/needs.hpp>

namespace weir::run {

/// Bits of WEIR_NEEDS.
enum class Ability : unsigned short {
  loops = 1 << 5,
  padding = 1 << 6,
  host = 1 << 7,        ///< Observers, steering, queues that grow, and bridges to other parts.
  suspicion = 1 << 8,   ///< Checks on what a user's box does with its ports.
  amounts = 1 << 9,     ///< Nondet inputs.
  waiting = 1 << 10,    ///< Boxes that suspend, or that wait and must be put back or retried smaller.
  limits = 1 << 11,     ///< Boxes that end after a stated number of firings.
  windows = 1 << 12,    ///< History, lookahead and delays.
  oversight = 1 << 13,  ///< The analysis of waits that cycles, suspended boxes and endless discards need.
  flushing = 1 << 14,
  straight = 1 << 15,  ///< A generated firing loop takes the ordinary steps.
  bridges = host | straight,
};

constexpr bool has(Ability ability) { return needs(static_cast<int>(ability)); }

/// A member that takes no memory and always reads as its preset, so that the code which tests it folds away.
template <class T, T Preset> struct LeftOut {
  constexpr LeftOut(T /*ignored*/ = Preset) {}
  constexpr operator T() const { return Preset; }
  constexpr T operator->() const { return Preset; }
};

template <Ability Needed, class T, T Preset> using With = std::conditional_t<has(Needed), T, LeftOut<T, Preset>>;

}  // namespace weir::run

/// Declares a member that only a scheduler with that ability has.
#define WEIR_WITH(ability, type, name, preset) \
  [[no_unique_address]] ::weir::run::With<::weir::run::Ability::ability, type, preset> name = preset
