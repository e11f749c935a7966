// Each processor's vector for Q15 sections, and its `product`: the low 32 bits of (a * b + 2^30) >> 31, where b is
// within ±2^30. `load` widens samples, and `store_rounded` shifts them right and saturates them. Everything else is
// done by the compiler's own vector operators.
#pragma once

#include <cstdint>

#include "primitives/filters/lanes.hpp"

#if defined(__ARM_FEATURE_MVE)
#include <arm_mve.h>
#elif defined(__ARM_NEON)
#include <arm_neon.h>
#elif defined(__HVX__)
#include <hvx_hexagon_protos.h>
#endif

namespace weir::kernels::q31 {

HWY_INLINE unsigned product(unsigned a, unsigned b) {
#if defined(__ARM_FEATURE_DSP) && !defined(__aarch64__)
  unsigned high;
  asm("smmulr %0, %1, %2" : "=r"(high) : "r"(a), "r"(2 * b));
  return high;
#else
  return static_cast<unsigned>((int64{static_cast<int>(a)} * static_cast<int>(b) + (1 << 30)) >> 31);
#endif
}

#if defined(__ARM_FEATURE_MVE) || defined(__ARM_NEON)

using Lane = unsigned;
using Vector [[gnu::vector_size(16)]] = Lane;
HWY_INLINE Vector product(Vector a, Vector b) { return Vector(vqrdmulhq_s32(int32x4_t(a), int32x4_t(b))); }
#if defined(__ARM_FEATURE_MVE)
HWY_INLINE Vector load(const int16* from) { return Vector(vldrhq_s32(from)); }
HWY_INLINE void store_rounded(Vector v, int shift, int16* to) {
  const int32x4_t wide = vrshlq_n_s32(int32x4_t(v), -shift);
  vstrhq_s32(to, int32x4_t(vqmovnbq_s32(int16x8_t(wide), wide)));
}
#else
HWY_INLINE Vector load(const int16* from) { return Vector(vmovl_s16(vld1_s16(from))); }
HWY_INLINE void store_rounded(Vector v, int shift, int16* to) {
  vst1_s16(to, vqmovn_s32(vrshlq_s32(int32x4_t(v), vdupq_n_s32(-shift))));
}
#endif

#elif defined(__HVX__)

using Lane = unsigned;
using Vector [[gnu::vector_size(128)]] = Lane;
HWY_INLINE Vector product(Vector a, Vector b) {
  return Q6_Vw_vmpyoacc_VwVwVh_s1_rnd_sat_shift(Q6_Vw_vmpye_VwVuh(a, b), a, b);
}
HWY_INLINE Vector load(const int16* from) {
  Vector samples{};
  __builtin_memcpy(&samples, from, sizeof samples / 2);
  return Q6_V_lo_W(Q6_Ww_vunpack_Vh(samples));
}
HWY_INLINE void store_rounded(Vector v, int shift, int16* to) {
  const Vector wide = Q6_Vw_vasr_VwR(v + (1 << shift >> 1), shift), samples = Q6_Vh_vpack_VwVw_sat(wide, wide);
  __builtin_memcpy(to, &samples, sizeof samples / 2);
}

#elif HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2

/// Only the low half counts.
using Lane = std::uint64_t;
using Vector [[gnu::vector_size(HWY_MAX_BYTES)]] = Lane;
HWY_INLINE Vector product(Vector a, Vector b) {
  using Ints = hn::Vec<Widest<int> >;
  return (Vector(MulEven(__builtin_bit_cast(Ints, a), __builtin_bit_cast(Ints, b)).raw) + (1 << 30)) >> 31;
}
using Wide = Widest<std::uint64_t>;
HWY_INLINE Vector load(const int16* from) {
  const auto ints = PromoteTo(hn::Rebind<int, Wide>(), LoadU(hn::Rebind<int16, Wide>(), from));
  return Vector(PromoteTo(hn::RebindToSigned<Wide>(), ints).raw);
}
HWY_INLINE void store_rounded(Vector v, int shift, int16* to) {
  const auto low = TruncateTo(hn::Rebind<unsigned, Wide>(), __builtin_bit_cast(hn::Vec<Wide>, v + (1 << shift >> 1)));
  const hn::Rebind<int16, Wide> shorts;
  StoreU(DemoteTo(shorts, ShiftRightSame(BitCast(hn::Rebind<int, Wide>(), low), shift)), shorts, to);
}

#else

using Lane = unsigned;
using Vector = Lane;
Vector load(const int16* from);
void store_rounded(Vector v, int shift, int16* to);

#endif

inline constexpr int lanes = sizeof(Vector) / sizeof(Lane[1]);

}  // namespace weir::kernels::q31
