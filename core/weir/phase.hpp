// Where a position falls in a period, without the library's long division on a 32-bit processor.
#pragma once

#include <cstdint>

#include "weir/numbers.hpp"

namespace weir {

[[gnu::noinline]] inline int phase_in_halves(int64 position, std::uint32_t period) {
  auto high = static_cast<std::uint32_t>(position >> 32);
  for (int bit = 0; bit < 32 && high != 0; ++bit) high = high % period * 2;
  return static_cast<int>((high % period + static_cast<std::uint32_t>(position) % period) % period);
}

/// `position % period`, where the position is not negative.
inline int phase_of(int64 position, int period) {
  return sizeof(void*) == 8 ? static_cast<int>(position % period) : phase_in_halves(position, period);
}

}  // namespace weir
