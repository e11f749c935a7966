// Neighbouring complex numbers in one vector register. It includes Highway, so only kernel sources include it.
// Every width does the same arithmetic, so a pack of one can finish what wider packs began.
#pragma once

#ifndef HWY_COMPILE_ONLY_STATIC
#define HWY_COMPILE_ONLY_STATIC
#endif
// Highway marks its NEON operations so, and GCC inlines them only into code that is marked alike. None of the extra
// instructions is used.
#if defined(__aarch64__) && !defined(__clang__)
#pragma GCC target("+crypto")
#endif
#include <hwy/highway.h>

#include <weir/numbers.hpp>

#define WEIR_UNROLLED _Pragma("GCC unroll 32")

namespace weir::kernels {

namespace hn = hwy::HWY_NAMESPACE;

#if HWY_TARGET == HWY_SCALAR
// Highway's own forget that a float is aligned, so each would pass through an integer register.
HWY_INLINE hn::Vec1<float> LoadU(hn::Sisd<float>, const float* from) { return hn::Vec1<float>(*from); }
HWY_INLINE void StoreU(hn::Vec1<float> number, hn::Sisd<float>, float* to) { *to = number.raw; }
#endif

/// Complex numbers in the widest pack. Vectors serve only where their multiply-add is fused, as a pack of one's is.
#if defined(__FMA__) || (HWY_ARCH_ARM_A64 && !HWY_HAVE_SCALABLE)
inline constexpr int pack_width = weir::max<int>(HWY_LANES(float) / 2, 1);
#else
inline constexpr int pack_width = 1;
#endif

template <int Width> struct Pack {
  using Tag = hn::FixedTag<float, 2 * Width>;
  using Pairs = hn::Repartition<std::uint64_t, Tag>;
  using Vector = hn::Vec<Tag>;
  static constexpr int width = Width;
  Vector lanes;

  // Implicit constructors would not take the target that is set above.
  HWY_INLINE Pack() {}
  HWY_INLINE Pack(Vector parts) : lanes(parts) {}

  static HWY_INLINE Pack load(const complex* from) { return {hn::LoadU(Tag(), &from->re)}; }
  /// Real numbers, each as both parts.
  static HWY_INLINE Pack load_twice(const float* from) {
    const hn::Half<Tag> half;
    const auto bits = hn::BitCast(hn::RebindToUnsigned<decltype(half)>(), hn::LoadU(half, from));
    return {DupEven(hn::BitCast(Tag(), hn::PromoteTo(Pairs(), bits)))};
  }
  static HWY_INLINE Pack all(complex z) {
    return {hn::BitCast(Tag(), hn::Set(Pairs(), __builtin_bit_cast(std::uint64_t, z)))};
  }
  HWY_INLINE void store(complex* to) const { hn::StoreU(lanes, Tag(), &to->re); }

  HWY_INLINE Pack operator+(Pack b) const { return {hn::Add(lanes, b.lanes)}; }
  HWY_INLINE Pack operator-(Pack b) const { return {hn::Sub(lanes, b.lanes)}; }
  HWY_INLINE Pack operator*(float b) const { return {hn::Mul(lanes, hn::Set(Tag(), b))}; }
  HWY_INLINE Pack operator*(Pack b) const { return times(DupEven(b.lanes), DupOdd(b.lanes)); }
  HWY_INLINE Pack operator*(const complex& b) const { return times(hn::Set(Tag(), b.re), hn::Set(Tag(), b.im)); }
  /// Real parts times real parts, and imaginary times imaginary.
  HWY_INLINE Pack times_parts(Pack b) const { return {hn::Mul(lanes, b.lanes)}; }
  /// this + b * factor
  HWY_INLINE Pack plus(Pack b, float factor) const { return {hn::MulAdd(b.lanes, hn::Set(Tag(), factor), lanes)}; }
  /// this + i * b
  HWY_INLINE Pack plus_i(Pack b) const { return {hn::NegMulAdd(b.swapped(), all({1, -1}).lanes, lanes)}; }
  /// this - i * b
  HWY_INLINE Pack minus_i(Pack b) const { return {hn::MulAdd(b.swapped(), all({1, -1}).lanes, lanes)}; }
  HWY_INLINE Pack conjugate() const { return {hn::Xor(lanes, all({0.0F, -0.0F}).lanes)}; }
  HWY_INLINE Pack reversed() const { return {hn::BitCast(Tag(), hn::Reverse(Pairs(), pairs()))}; }
  /// The even-numbered members of this pack and then of `next`.
  HWY_INLINE Pack evens(Pack next) const { return {hn::BitCast(Tag(), ConcatEven(Pairs(), next.pairs(), pairs()))}; }
  HWY_INLINE Pack odds(Pack next) const { return {hn::BitCast(Tag(), ConcatOdd(Pairs(), next.pairs(), pairs()))}; }

 private:
  HWY_INLINE auto pairs() const { return hn::BitCast(Pairs(), lanes); }
  HWY_INLINE Vector swapped() const { return Reverse2(Tag(), lanes); }
  HWY_INLINE Pack times(Vector re, Vector im) const {
    const Vector cross = hn::Mul(swapped(), im);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2  // Highway 1.0 has no name for this instruction.
    if constexpr (Width == 8) return Vector{_mm512_fmaddsub_ps(lanes.raw, re.raw, cross.raw)};
    if constexpr (Width == 4) return Vector{_mm256_fmaddsub_ps(lanes.raw, re.raw, cross.raw)};
#endif
    return {hn::MulAdd(lanes, re, hn::Xor(cross, all({-0.0F, 0.0F}).lanes))};
  }
};

template <> struct Pack<1> {
  static constexpr int width = 1;
  complex z;

  static Pack load(const complex* from) { return {*from}; }
  static Pack load_twice(const float* from) { return {{*from, *from}}; }
  static Pack all(complex value) { return {value}; }
  void store(complex* to) const { *to = z; }

  Pack operator+(Pack b) const { return {z + b.z}; }
  Pack operator-(Pack b) const { return {z - b.z}; }
  Pack operator*(float b) const { return {z * b}; }
  Pack operator*(Pack b) const { return {b.z * z}; }
  Pack operator*(const complex& b) const { return {b * z}; }
  Pack times_parts(Pack b) const { return {{z.re * b.z.re, z.im * b.z.im}}; }
  Pack plus(Pack b, float factor) const {
    return {{__builtin_fmaf(b.z.re, factor, z.re), __builtin_fmaf(b.z.im, factor, z.im)}};
  }
  Pack plus_i(Pack b) const { return {{z.re - b.z.im, z.im + b.z.re}}; }
  Pack minus_i(Pack b) const { return {{z.re + b.z.im, z.im - b.z.re}}; }
  Pack conjugate() const { return {conj(z)}; }
  Pack reversed() const { return *this; }
};

/// Calls `step(pack, index)` over `count` numbers: with the widest packs, and then with packs of one.
template <class Step> HWY_INLINE void for_packs(int count, Step step) {
  int index = 0;
  if constexpr (pack_width > 1)
    for (; index + pack_width <= count; index += pack_width) step(Pack<pack_width>(), index);
  for (; index < count; ++index) step(Pack<1>(), index);
}

}  // namespace weir::kernels
