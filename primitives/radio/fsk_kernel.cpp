#include "primitives/radio/fsk_kernel.hpp"

#include "primitives/math/complex_pack.hpp"

namespace weir::kernels {

void match_tone(const complex* in, const complex* taps, int reach, complex* out, int out_step, int count) {
  for_packs(count, [=]<class P>(P, int n) {
    P even = P::load(in + n) * taps[0].re, odd = P::all({});
    for (int m = 1; m <= reach; ++m) {
      const P later = P::load(in + n + m), earlier = P::load(in + n - m);
      even = even.plus(later + earlier, taps[m].re);
      odd = odd.plus(later - earlier, taps[m].im);
    }
    complex sums[P::width];
    even.plus_i(odd).store(sums);
    for (std::ptrdiff_t i = 0; i < P::width; ++i) __builtin_memcpy(out + (n + i) * out_step, sums + i, sizeof(complex));
  });
}

}  // namespace weir::kernels
