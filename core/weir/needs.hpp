// Firmware is built with just what its graphs need: WEIR_NEEDS has a bit for each thing. Elsewhere all are set.
#pragma once

#include <cstdint>
#include <type_traits>

#ifndef WEIR_NEEDS
#define WEIR_NEEDS (~0)
#endif

// Bits 0 to 3 are numbers of 1, 2, 4 and 8 bytes, and the scheduler's start at 5.
#define WEIR_WIDE_COUNTS 16

// A bit-field is still an int to the code that uses it.
#if (WEIR_NEEDS) & WEIR_WIDE_COUNTS
#define WEIR_COUNT_BITS
#else
#define WEIR_COUNT_BITS : 16
#endif

namespace weir {

constexpr bool needs(int bit) { return ((WEIR_NEEDS)&bit) != 0; }

/// There are few boxes, and queues are short.
inline constexpr bool is_small = !needs(WEIR_WIDE_COUNTS);

/// Tokens, items or firings, as they are stored.
using Count = std::conditional_t<is_small, std::uint16_t, int>;
/// The number of a node, a port or a queue, as it is stored.
using Id = std::conditional_t<is_small, std::uint8_t, int>;

}  // namespace weir
