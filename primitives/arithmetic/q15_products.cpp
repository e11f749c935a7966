#include "primitives/arithmetic/q15_products.hpp"

#ifdef WEIR_Q15_PRODUCTS
#include "primitives/arithmetic/elements.hpp"
#include "primitives/math/complex_pack.hpp"

namespace weir::kernels {

template <int Shift> void shifted_products(complex16* out, const complex16* a, const complex16* b, int count) {
  const hn::ScalableTag<std::int32_t> wide;
  const hn::ScalableTag<int16> parts;
  constexpr int lanes = hn::MaxLanes(wide), half = (1 << Shift) / 2;
  const auto all = [&](int value) { return hn::Set(wide, value); };
  const auto load = [&](const complex16* from) { return hn::BitCast(wide, hn::LoadU(parts, &from->re)); };
  // The sum wraps. On x86 the second total is not used.
  const auto add_products = [&](auto x, auto y, auto sum) {
    auto unused = all(0);
    return hn::ReorderWidenMulAccumulate(wide, hn::BitCast(parts, x), hn::BitCast(parts, y), sum, unused);
  };
  int i = 0;
  for (; i + lanes <= count; i += lanes) {
    const auto x = load(a + i), y = load(b + i);
    // -32768 cannot be negated, but -y.im is ~y.im + 1.
    const auto re = add_products(x, y ^ all(~0xFFFF), hn::ShiftRight<16>(x) + all(half));
    // The imaginary part can reach 2^31, so 1 is kept back until it has been limited.
    const auto swapped = hn::BitCast(wide, hn::RotateRight<16>(hn::BitCast(hn::RebindToUnsigned<decltype(wide)>(), y)));
    const auto im = hn::Min(add_products(x, swapped, all(-1)), all(1 << 30)) + all(1 + half);
    const auto first = hn::ShiftRight<Shift>(re), second = hn::ShiftRight<Shift>(im);
    hn::StoreU(
        hn::ReorderDemote2To(parts, hn::InterleaveLower(wide, first, second), hn::InterleaveUpper(wide, first, second)),
        parts, &out[i].re);
  }
  for (; i < count; ++i) out[i] = shifted_product<Shift>(a[i], b[i]);
}

template void shifted_products<0>(complex16*, const complex16*, const complex16*, int);
template void shifted_products<15>(complex16*, const complex16*, const complex16*, int);

}  // namespace weir::kernels
#endif
