// Estimates, in nanoseconds, by which a filter's form is chosen. They do not look at the processor, so a graph has the
// same plan everywhere.
#pragma once

#include "primitives/filters/bank_kernel.hpp"
#include "primitives/filters/convolve_kernel.hpp"

namespace weir::kernels {

/// One multiply-add on full vectors, for each number in them.
inline constexpr double multiply_add_cost = 1.0 / 125;

/// One firing of `convolve`. `width` counts floats, and a double as two.
inline double convolve_cost(double taps, int up, int down, int width) {
  const double products = taps * multiply_add_cost;
  if (width >= 16) return products * round_up(width, 16);
  if (up == 1 && down == 1) return products * width;
  const int units = width % 2 == 0 ? width / 2 : width;
  const double history = taps / up, firings = (1.0 * convolution_rows / units - history) / (up + down);
  if (firings < 1) return (products * 16 + up) * width;
  const double transposed = up + down + history / weir::min(firings, 32.0);
  return width * (products * weir::max(1.15, 8 / firings) + 0.06 * transposed);
}

/// One firing of `q15_products`, for all its phases.
inline double q15_cost(double taps, int up, int down, int width) {
  if (up == 1 && down == 1) return (width <= 2 ? 0.005 : 0.009) * taps * width;
  return (0.009 * taps + (width <= 2 ? 0.6 * up : 0.3 * down)) * width;
}

/// One output of `apply_bank`.
inline double bank_cost(const Bank& bank, int width) {
  const double loads = bank.steps > 0 ? 4.5 : bank.up > 1 ? 3.2 : 2.1;
  const int idle_lanes = width <= 2 || width >= 16 ? 1 : width == 3 ? 6 : 4;
  return 0.6 + bank.length * multiply_add_cost * loads * width * idle_lanes;
}

}  // namespace weir::kernels
