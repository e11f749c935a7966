#include "primitives/filters/channelize_kernel.hpp"

#include "primitives/filters/lanes.hpp"
#include "primitives/filters/sample.hpp"

namespace weir::kernels {
namespace {

using std::ptrdiff_t;

constexpr int unrelated_together = 4;

/// Sums for `Count` firings, in the order of their windows. Firing r weighs `load(r, k)` by the weights at k.
template <int Count, class D, class Load> HWY_INLINE void sum_column(const Folding& folding, int first, Load load) {
  const D d;
  const ptrdiff_t row = 2 * folding.channels;
  hn::Vec<D> sums[Count];
  WEIR_UNROLLED for (auto& sum : sums) sum = Zero(d);
  for (ptrdiff_t k = first; k < 2 * folding.length; k += row) {
    const auto h = LoadU(d, parts(folding.weights) + k);
    WEIR_UNROLLED for (int r = 0; r < Count; ++r) sums[r] = MulAdd(h, load(r, k), sums[r]);
  }
  WEIR_UNROLLED for (int r = 0; r < Count; ++r) StoreU(sums[r], d, parts(folding.scratch) + r * row + first);
}

/// Does some of `firings`, and says how many.
template <class D> int sum_windows(const Folding& folding, const float* oldest, int firings) {
  const int row = 2 * folding.channels;
  if (has_vectors && folding.down == folding.channels && firings >= folded_together) {
    // Each window is a row later than the last, so a vector of inputs is loaded once and handed down.
    cover(row, lanes_of<D>, [&](int first) {
      hn::Vec<D> x[folded_together];
      WEIR_UNROLLED for (int r = 1; r < folded_together; ++r) x[r] = LoadU(D(), oldest + first + (r - 1) * row);
      sum_column<folded_together, D>(folding, first, [&](int r, ptrdiff_t k) __attribute__((always_inline)) {
        return x[r] = r + 1 < folded_together ? x[r + 1] : LoadU(D(), oldest + k + r * row);
      });
    });
    return folded_together;
  }
  const int count = weir::min(firings, unrelated_together);
  const float* windows[unrelated_together];  // The last is repeated to make up the number.
  for (int r = 0; r < unrelated_together; ++r)
    windows[r] = oldest + ptrdiff_t{2} * weir::min(r, count - 1) * folding.down;
  cover(row, lanes_of<D>, [&](int first) {
    sum_column<unrelated_together, D>(folding, first, [&](int r, ptrdiff_t k) { return LoadU(D(), windows[r] + k); });
  });
  return count;
}

template <int Lanes = widest_lanes<float>> int sum_widest(const Folding& folding, const float* oldest, int firings) {
  if constexpr (Lanes > 4)
    if (2 * folding.channels < Lanes) return sum_widest<Lanes / 2>(folding, oldest, firings);
  return sum_windows<Capped<float, Lanes>>(folding, oldest, firings);
}

}  // namespace

void fold(const Folding& folding, int64 position, const complex* in, complex* out, int firings) {
  const int channels = folding.channels, step = folding.down % channels;
  int turn = static_cast<int>((position % channels * step + 1) % channels);  // Of the window's oldest input.
  for (int done = 0, count = 0; done < firings; done += count) {
    count = sum_widest(folding, parts(in + ptrdiff_t{done} * folding.down - (folding.length - 1)), firings - done);
    const complex *sums = folding.scratch, *const end = sums + count * channels;
    if (step == 0) {  // Every turn is by one, so one copy moves all but each token's last sum.
      __builtin_memcpy(out + 1, sums, (end - sums - 1) * sizeof(complex));
      for (; sums != end; sums += channels, out += channels) *out = sums[channels - 1];
    }
    for (; sums != end; sums += channels, out += channels) {
      __builtin_memcpy(out + turn, sums, (channels - turn) * sizeof(complex));
      __builtin_memcpy(out, sums + channels - turn, turn * sizeof(complex));
      turn += step - (turn + step >= channels ? channels : 0);
    }
  }
}

}  // namespace weir::kernels
