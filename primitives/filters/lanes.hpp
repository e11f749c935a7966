// What the filters' kernel sources share of Highway.
#pragma once

#include <cstddef>
#include <utility>

#include "primitives/math/complex_pack.hpp"

// GCC would unroll a short loop first, and then fail to vectorise it.
#ifdef __clang__
#define WEIR_AS_VECTORS
#else
#define WEIR_AS_VECTORS _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif

namespace weir::kernels {

/// Stands in for Highway's tag where it has no doubles, as on 32-bit ARM.
struct PlainDouble {
  struct Lane {
    double value;

    friend Lane operator*(Lane a, Lane b) { return {a.value * b.value}; }
    friend double GetLane(Lane a) { return a.value; }
    friend Lane Add(Lane a, Lane b) { return {a.value + b.value}; }
    friend Lane Sub(Lane a, Lane b) { return {a.value - b.value}; }
    friend Lane MulAdd(Lane a, Lane b, Lane c) { return {c.value + a.value * b.value}; }
    friend Lane NegMulAdd(Lane a, Lane b, Lane c) { return {c.value - a.value * b.value}; }
  };

  friend Lane Zero(PlainDouble) { return {0}; }
  friend Lane Set(PlainDouble, double value) { return {value}; }
  friend Lane LoadU(PlainDouble, const double* from) { return {*from}; }
  friend void StoreU(Lane lane, PlainDouble, double* to) { *to = lane.value; }
};

template <class T, int Most>
using Capped = std::conditional_t<std::is_same_v<T, double> && !HWY_HAVE_FLOAT64, PlainDouble, hn::CappedTag<T, Most>>;
template <class T> using Widest = Capped<T, HWY_TARGET == HWY_EMU128 ? 1 : 64 / sizeof(T)>;
template <class T> using Single = Capped<T, 1>;
template <class D> inline constexpr int lanes_of = hn::MaxLanes(D());
template <> inline constexpr int lanes_of<PlainDouble> = 1;
template <class T> inline constexpr int widest_lanes = lanes_of<Widest<T>>;
/// False on a microcontroller, where code and stack should stay small.
inline constexpr bool has_vectors = widest_lanes<float> > 1;
template <class T> inline constexpr bool has_32_registers = HWY_ARCH_ARM_A64 || widest_lanes<T> * sizeof(T) == 64;

/// Stops GCC from loading a vector again for each instruction that uses it.
template <class V> HWY_INLINE V in_register(V vector) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  asm("" : "+v"(vector.raw));
#endif
  return vector;
}

/// The even members of `low` and then of `high`, where a member is a `Unit`.
template <class Unit, class V> HWY_INLINE V evens(V low, V high) {
  const hn::Repartition<Unit, hn::DFromV<V>> units;
  return BitCast(hn::DFromV<V>(), ConcatEven(units, BitCast(units, high), BitCast(units, low)));
}

template <class Unit, class V> HWY_INLINE V odds(V low, V high) {
  const hn::Repartition<Unit, hn::DFromV<V>> units;
  return BitCast(hn::DFromV<V>(), ConcatOdd(units, BitCast(units, high), BitCast(units, low)));
}

/// Adds up each vector's units, by the same tree wherever it stands, and leaves the totals in order in the first ones.
template <class Unit, int Count, class V> HWY_INLINE void total(V* sums) {
  int vectors = Count;
  WEIR_UNROLLED for (int spread = widest_lanes<Unit>; spread > 1; spread /= 2) {
    const int partner = vectors > 1 ? 1 : 0;
    vectors >>= partner;
    WEIR_UNROLLED for (int i = 0; i < vectors; ++i) {
      const V low = sums[2 * i], high = sums[2 * i + partner];
      sums[i] = Add(evens<Unit>(low, high), odds<Unit>(low, high));
    }
  }
}

/// Lane i is lane `Index(i)` of `low` followed by `high`.
template <auto Index, class V> HWY_INLINE V picked(V low, V high) {
  return [&]<int... Lane>(std::integer_sequence<int, Lane...>) __attribute__((always_inline)) {
    return V{__builtin_shufflevector(low.raw, high.raw, Index(Lane)...)};
  }(std::make_integer_sequence<int, lanes_of<hn::DFromV<V>>>());
}

/// Takes lanes from `a` and `b` in turn, from the lower halves (0) or the upper (1).
template <int Half, class V> HWY_INLINE V zipped(V a, V b) {
  constexpr int lanes = lanes_of<hn::DFromV<V>>;
  return picked<[](int i) { return i % 2 * lanes + (Half * lanes + i) / 2; }>(a, b);
}

/// The vector that starts at lane `First` of `low`, and runs on into `high`.
template <int First, class V> HWY_INLINE V slid(V low, V high) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  // GCC would load a vector of indices.
  constexpr int words = First * sizeof(hn::TFromV<V>) / 4;
  if constexpr (sizeof(V) == 64)
    return V{decltype(low.raw)(_mm512_alignr_epi32(__m512i(high.raw), __m512i(low.raw), words))};
#endif
  return picked<[](int i) { return First + i; }>(low, high);
}

/// Transposes a square of units: `row(i)` gives row i, and `column(i, vector)` takes column i.
template <class Unit, int Size, class Row, class Column> HWY_INLINE void transpose(Row row, Column column) {
  decltype(row(0)) rows[Size];
  WEIR_UNROLLED for (int i = 0; i < Size; ++i) rows[i] = in_register(row(i));
  if constexpr (Size > 1) {
    WEIR_UNROLLED for (int span = Size; span > 1; span /= 2) {
      decltype(row(0)) next[Size];
      WEIR_UNROLLED for (int i = 0; i < Size / 2; ++i) {
        next[i] = evens<Unit>(rows[2 * i], rows[2 * i + 1]);
        next[i + Size / 2] = odds<Unit>(rows[2 * i], rows[2 * i + 1]);
      }
      WEIR_UNROLLED for (int i = 0; i < Size; ++i) rows[i] = next[i];
    }
  }
  WEIR_UNROLLED for (int i = 0; i < Size; ++i) column(i, rows[i]);
}

/// Calls `step(first)` for groups of `size` that cover `count`, which is no less. The last overlaps, so there is no
/// tail.
template <class Step> HWY_INLINE void cover(int count, int size, Step step) {
  for (int first = 0; first < count; first += size) step(weir::min(first, count - size));
}

}  // namespace weir::kernels
