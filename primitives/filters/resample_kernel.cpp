#include "primitives/filters/resample_kernel.hpp"

#include <cstddef>

#include "primitives/filters/convolve_kernel.hpp"

namespace weir::kernels {
namespace {

using std::ptrdiff_t;

struct Window {
  int64 first;  ///< The token that meets a row's first tap.
  int phase;
};

Window window_of(const Bank& bank, int64 output) {
  const int64 rest = output % bank.up * bank.down;
  return {output / bank.up * bank.down + rest / bank.up - (bank.length / 2 - 1), static_cast<int>(rest % bank.up)};
}

/// Brings thinned tokens `first` to `end` into the cache, and returns the first.
template <class Real>
const Real* thinned(const Resampler<Real>& resampler, int64 first, int64 end, int64 input, const Real* in) {
  const auto& [plan, taps, cache, held] = resampler;
  const ptrdiff_t width = plan.width;
  if (first < held.first || first >= held.end) {
    held = {first, first};
  } else if (end - held.first > plan.room) {
    __builtin_memmove(cache, cache + (first - held.first) * width, (held.end - first) * width * sizeof(Real));
    held.first = first;
  }
  if (end > held.end) {
    apply_bank(plan.thin, taps + plan.bank.rows() * plan.bank.length, plan.width,
               in + (window_of(plan.thin, held.end).first - input) * width, 0, cache + (held.end - held.first) * width,
               static_cast<int>(end - held.end));
    held.end = end;
  }
  return cache + (first - held.first) * width;
}

}  // namespace

template <class Real> int Resampler<Real>::run(int64 first, const Real* in, int count, Real* out) const {
  const Bank& bank = plan.bank;
  const ptrdiff_t width = plan.width;
  if (plan.up == plan.down) {
    __builtin_memcpy(out, in, count * width * sizeof(Real));
    return count;
  }
  if constexpr (!Q15<Real>) {
    if (plan.convolves) {
      convolve({taps, bank.length * bank.up, bank.up, bank.down, plan.width}, in + bank.length / 2 * width, out,
               count / plan.down);
      return count / plan.down * plan.up;
    }
  }
  const int64 start = plan.outputs_before(first), end = plan.outputs_before(first + count);
  const bool thins = plan.thin.down > 1;
  const int64 most = thins ? int64{plan.room - bank.length - 1} * bank.up / bank.down : end - start;
  for (int64 output = start; output < end; output += most) {
    const int now = static_cast<int>(weir::min(most, end - output));
    const Window window = window_of(bank, output);
    const Real* x = thins
                        ? thinned(*this, window.first, window_of(bank, output + now - 1).first + bank.length, first, in)
                        : in + (window.first - first) * width;
    apply_bank(bank, taps, plan.width, x, window.phase, out + (output - start) * width, now);
  }
  return static_cast<int>(end - start);
}

template struct Resampler<float>;
template struct Resampler<double>;
template struct Resampler<int16>;

}  // namespace weir::kernels
