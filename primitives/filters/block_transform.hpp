// The transforms of a long filter. A vector holds neighbouring samples, so one block alone fills it.
//
// A block's spectrum is its polynomial at the roots of z^block = i, in an order that only the way back needs to know.
// Products of spectra are then products modulo z^block - i, whose imaginary part is the second half of a real
// convolution. So a real block takes a complex transform of its own length, and no more.
#pragma once

#include "primitives/filters/lanes.hpp"

namespace weir::kernels {

/// Complex numbers, a vector of each part.
template <class Real> struct Split {
  using D = Widest<Real>;
  using Vector = decltype(Zero(D()));
  Vector re, im;

  HWY_INLINE Split() {}
  HWY_INLINE Split(Vector real_part, Vector imaginary_part) : re(real_part), im(imaginary_part) {}

  static constexpr std::ptrdiff_t lanes = widest_lanes<Real>, size = 2 * lanes;

  static HWY_INLINE Split load(const Real* at) { return {LoadU(D(), at), LoadU(D(), at + lanes)}; }
  HWY_INLINE void store(Real* at) const { StoreU(re, D(), at), StoreU(im, D(), at + lanes); }
  HWY_INLINE Split operator+(Split b) const { return {Add(re, b.re), Add(im, b.im)}; }
  HWY_INLINE Split operator-(Split b) const { return {Sub(re, b.re), Sub(im, b.im)}; }
  HWY_INLINE Split operator*(Split b) const { return {NegMulAdd(im, b.im, re * b.re), MulAdd(re, b.im, im * b.re)}; }
  HWY_INLINE Split times_conjugate(Split b) const {
    return {MulAdd(im, b.im, re * b.re), NegMulAdd(re, b.im, im * b.re)};
  }
  HWY_INLINE void add_product(Split a, Split b) {
    re = NegMulAdd(a.im, b.im, MulAdd(a.re, b.re, re));
    im = MulAdd(a.im, b.re, MulAdd(a.re, b.im, im));
  }
};

/// A row of samples. Its imaginary parts are `to_im` after its real parts; 0 means that it is real.
template <class Real> struct Strip {
  Real* re;
  std::ptrdiff_t to_im;

  Strip from(std::ptrdiff_t index) const { return {re + index, to_im}; }
  /// i times the conjugate.
  Strip swapped() const { return {re + to_im, -to_im}; }
};

/// Where the spectra of successive blocks go. A spectrum is in cells of two vectors of bins, which are `to_next_cell`
/// apart. The next block's are `to_next_block` earlier, in a ring of `ring` numbers.
template <class Real> struct Spectra {
  static constexpr std::ptrdiff_t cell = 2 * Split<Real>::size;
  Real* first;
  std::ptrdiff_t to_next_cell;
  std::ptrdiff_t to_next_block = 0;
  std::ptrdiff_t ring = 0;
  std::ptrdiff_t place = 0;  ///< In the ring.

  HWY_INLINE void next_block() { place += (place < to_next_block ? ring : 0) - to_next_block; }
};

/// The roots are a binary tree from index 1: a polynomial modulo z^2n - r² parts into those modulo z^n - r and z^n + r.
/// Sizes are powers of two, of two vectors or more. Several blocks go at once, since a small one is a single chain.
template <class Real> struct BlockTransform {
  using Z = Split<Real>;
  static constexpr std::ptrdiff_t lanes = Z::lanes;
  const Real* cosines;
  const Real* sines;

  /// `scratch` holds `2 * size` numbers.
  HWY_NOINLINE void forward(int size, int blocks, Strip<Real> from, const Spectra<Real>& spectra, Real* scratch) const {
    const BlockTransform own = *this;
    Spectra<Real> to = spectra;
    if (size <= leaf * lanes) {
      return each_small(size, blocks, [&]<int Bits, int Blocks>() __attribute__((always_inline)) {
        Z z[Blocks << Bits];
        WEIR_UNROLLED for (int k = 0; k < Blocks; ++k, from.re += size) own.enter<Bits>(z + (k << Bits), from, lanes);
        own.inside<true, Bits>(z, 1);
        WEIR_UNROLLED for (int k = 0; k < Blocks; ++k, to.next_block())
            store_cells<Bits>(z + (k << Bits), to.first + to.place, to.to_next_cell);
      });
    }
    for (; blocks > 0; --blocks, from.re += size, to.next_block()) {
      each_of_first_pass(size, [&]<int Bits>(std::ptrdiff_t at, std::ptrdiff_t leg) __attribute__((always_inline)) {
        Z z[1 << Bits];
        own.enter<Bits>(z, from.from(at), leg);
        store(z, scratch + 2 * at, 2 * leg);
      });
      const int parts = 1 << first_bits(size);
      forward_parts(size / parts, parts, parts, scratch, to.first + to.place, to.to_next_cell);
    }
  }

  /// With y for `size` times the inverse transform of `bins`, this adds -iy to `to`, or only its real part. If `to`
  /// is `empty`, it counts as zero.
  HWY_NOINLINE void add_inverse(int size, int blocks, Real* bins, Strip<Real> to, bool empty) const {
    const BlockTransform own = *this;
    if (size <= leaf * lanes) {
      return each_small(size, blocks, [&]<int Bits, int Blocks>() __attribute__((always_inline)) {
        Z z[Blocks << Bits];
        load(z, bins, Z::size);
        bins += 2 * Blocks * (lanes << Bits);
        own.inside<false, Bits>(z, 1);
        WEIR_UNROLLED for (int k = 0; k < Blocks; ++k) own.butterflies<Bits, false>(z + (k << Bits), 1);
        leave(z, to, lanes, empty);
        to.re += Blocks * size;
      });
    }
    for (; blocks > 0; --blocks, bins += 2 * size, to.re += size) {
      const int parts = 1 << first_bits(size);
      inverse_parts(size / parts, parts, parts, bins);
      each_of_first_pass(size, [&]<int Bits>(std::ptrdiff_t at, std::ptrdiff_t leg) __attribute__((always_inline)) {
        Z z[1 << Bits];
        load(z, bins + 2 * at, 2 * leg);
        own.butterflies<Bits, false>(z, 1);
        leave(z, to.from(at), leg, empty);
      });
    }
  }

 private:
  /// Vectors that are transformed in registers. Larger blocks are first cut down to that by passes over memory.
  static constexpr int leaf = 8;

  /// `group<Bits, Blocks>` does that many blocks of `1 << Bits` vectors.
  template <class Group> static HWY_INLINE void each_small(int size, int blocks, Group group) {
    const auto all = [&]<int Bits>() __attribute__((always_inline)) {
      constexpr int together = has_32_registers<Real> ? leaf >> Bits : 1;
      for (; blocks >= together; blocks -= together) group.template operator()<Bits, together>();
      if (together > 2 && blocks >= 2) group.template operator()<Bits, 2>();
      if (together > 1 && blocks % 2 == 1) group.template operator()<Bits, 1>();
    };
    if (size == 2 * lanes) all.template operator()<1>();
    else if (size == 4 * lanes) all.template operator()<2>();
    else all.template operator()<3>();
  }

  /// Every other pass takes three stages.
  static int first_bits(int size) { return (__builtin_ctz(size / lanes) - 1) % 3 + 1; }

  template <class Pass> static HWY_INLINE void each_of_first_pass(int size, Pass pass) {
    const auto all = [&]<int Bits>() __attribute__((always_inline)) {
      _Pragma("GCC unroll 1") for (int at = 0; at < size >> Bits; at += lanes)
          pass.template operator()<Bits>(at, size >> Bits);
    };
    if (first_bits(size) == 1) all.template operator()<1>();
    else if (first_bits(size) == 2) all.template operator()<2>();
    else all.template operator()<3>();
  }

  /// `count` parts of a block, from `node` on. It goes depth first, to stay in the cache.
  HWY_NOINLINE void forward_parts(std::ptrdiff_t size, int node, int count, Real* at, Real* to,
                                  std::ptrdiff_t to_next_cell) const {
    const BlockTransform own = *this;
    _Pragma("GCC unroll 1") for (; count > 0;
                                 --count, ++node, at += 2 * size, to += size / (2 * lanes) * to_next_cell) {
      if (size > leaf * lanes) {
        own.in_place<true>(size / leaf, at, node);
        forward_parts(size / leaf, leaf * node, leaf, at, to, to_next_cell);
      } else {
        Z z[leaf];
        load(z, at, Z::size);
        own.butterflies<3, true>(z, node);
        own.inside<true, 3>(z, node);
        store_cells<3>(z, to, to_next_cell);
      }
    }
  }

  HWY_NOINLINE void inverse_parts(std::ptrdiff_t size, int node, int count, Real* at) const {
    const BlockTransform own = *this;
    _Pragma("GCC unroll 1") for (; count > 0; --count, ++node, at += 2 * size) {
      if (size > leaf * lanes) {
        inverse_parts(size / leaf, leaf * node, leaf, at);
        own.in_place<false>(size / leaf, at, node);
      } else {
        Z z[leaf];
        load(z, at, Z::size);
        own.inside<false, 3>(z, node);
        own.butterflies<3, false>(z, node);
        store(z, at, Z::size);
      }
    }
  }

  template <bool Forward> static HWY_INLINE void butterfly(Z& a, Z& b, Z root) {
    const Z other = Forward ? b * root : b;
    b = Forward ? a - other : (a - other).times_conjugate(root);
    a = a + other;
  }

  /// `Count` roots, over and over.
  template <int Count> static HWY_INLINE auto repeated(const Real* roots) {
    if constexpr (Count == 1) {
      return Set(d, *roots);
    } else if constexpr (Count == lanes) {
      return LoadU(d, roots);
    } else if constexpr (Count * sizeof(Real) == 8) {
      std::uint64_t pair = 0;
      __builtin_memcpy(&pair, roots, sizeof pair);
      return BitCast(d, Set(hn::Repartition<std::uint64_t, Widest<Real>>(), pair));
    } else if constexpr (Count * sizeof(Real) == 16) {
      return LoadDup128(d, roots);
    } else {
      const auto half = LoadU(hn::Half<Widest<Real>>(), roots);
      return Combine(d, half, half);
    }
  }
  template <int Count = 1> HWY_INLINE Z root(std::ptrdiff_t node) const {
    return {repeated<Count>(cosines + node), repeated<Count>(sines + node)};
  }

  template <int Bits, bool Forward, int First = 0> HWY_INLINE void butterflies(Z* z, std::ptrdiff_t node) const {
    WEIR_UNROLLED for (int stage = First; stage < Bits; ++stage) {
      const int depth = Forward ? stage : Bits - 1 - stage, half = 1 << (Bits - 1 - depth);
      WEIR_UNROLLED for (int pair = 0; pair < 1 << (Bits - 1); ++pair) {
        const int first = pair + pair / half * half;
        butterfly<Forward>(z[first], z[first + half], root((node << depth) + pair / half));
      }
    }
  }

  /// Returns `at` and steps it on, unseen, or GCC keeps a pointer for every leg and runs out of registers.
  static HWY_INLINE Real* walk(Real*& at, std::ptrdiff_t step) {
    if constexpr (has_vectors) asm("" : "+r"(at));
    return (at += step) - step;
  }

  template <int Count> static HWY_INLINE void load(Z (&z)[Count], Real* at, std::ptrdiff_t step) {
    WEIR_UNROLLED for (Z& each : z) each = Z::load(walk(at, step));
  }
  template <int Count> static HWY_INLINE void store(const Z (&z)[Count], Real* at, std::ptrdiff_t step) {
    WEIR_UNROLLED for (const Z& each : z) each.store(walk(at, step));
  }
  template <int Bits> static HWY_INLINE void store_cells(const Z* z, Real* at, std::ptrdiff_t step) {
    WEIR_UNROLLED for (int k = 0; k < 1 << Bits; k += 2) z[k + 1].store(at + Z::size), z[k].store(walk(at, step));
  }

  /// Loads samples, and does the first stages.
  template <int Bits> HWY_INLINE void enter(Z* z, Strip<Real> from, std::ptrdiff_t step) const {
    constexpr int half = 1 << (Bits - 1);
    const Z first = root(1);
    if (from.to_im == 0) {
      WEIR_UNROLLED for (int k = 0; k < 2 * half; ++k) z[k].re = LoadU(d, walk(from.re, step));
      WEIR_UNROLLED for (int k = 0; k < half; ++k) {
        const auto a = z[k].re, b = z[k + half].re * first.re;  // The root's parts are equal.
        z[k] = {Add(a, b), b}, z[k + half] = {Sub(a, b), Sub(Zero(d), b)};
      }
    } else {
      WEIR_UNROLLED for (int k = 0; k < 2 * half; ++k) z[k].im = LoadU(d, from.re + from.to_im),
                                                       z[k].re = LoadU(d, walk(from.re, step));
      WEIR_UNROLLED for (int k = 0; k < half; ++k) butterfly<true>(z[k], z[k + half], first);
    }
    butterflies<Bits, true, 1>(z, 1);
  }

  template <int Count>
  static HWY_INLINE void leave(const Z (&z)[Count], Strip<Real> to, std::ptrdiff_t step, bool empty) {
    const auto add = [&](auto old) __attribute__((always_inline)) {
      Real *re = to.re, *im = to.re + to.to_im;
      WEIR_UNROLLED for (const Z& each : z) StoreU(old(re, each.im), d, re), walk(re, step);
      if (to.to_im != 0)
        WEIR_UNROLLED for (const Z& each : z) StoreU(old(im, Sub(Zero(d), each.re)), d, im), walk(im, step);
    };
    if (empty) add([](const Real*, auto vector) { return vector; });
    else add([](const Real* at, auto vector) { return Add(LoadU(d, at), vector); });
  }

  template <bool Forward> HWY_INLINE void in_place(std::ptrdiff_t leg, Real* at, int node) const {
    _Pragma("GCC unroll 1") for (const Real* end = at + 2 * leg; at != end; at += Z::size) {
      Z z[leaf];
      load(z, at, 2 * leg);
      butterflies<3, Forward>(z, node);
      store(z, at, 2 * leg);
    }
  }

  /// The stages inside vectors, for blocks of `1 << Bits` of them. Zipping a cell's two vectors brings each stage's
  /// partners into the same lane.
  template <bool Forward, int Bits, int Roots = 2, int Count>
  HWY_INLINE void inside(Z (&z)[Count], std::ptrdiff_t node) const {
    if constexpr (Roots <= lanes) {
      using Unit = hwy::MakeUnsigned<Real>;
      if (!Forward) inside<Forward, Bits, 2 * Roots>(z, node);
      WEIR_UNROLLED for (int k = 0; k < Count; k += 2) {
        Z a = z[k], b = z[k + 1];
        if (Forward) z[k] = {zipped<0>(a.re, b.re), zipped<0>(a.im, b.im)};
        if (Forward) z[k + 1] = {zipped<1>(a.re, b.re), zipped<1>(a.im, b.im)};
        butterfly<Forward>(z[k], z[k + 1], root<Roots>(((node << (Bits - 1)) + k % (1 << Bits) / 2) * Roots));
        a = z[k], b = z[k + 1];
        if (!Forward) z[k] = {evens<Unit>(a.re, b.re), evens<Unit>(a.im, b.im)};
        if (!Forward) z[k + 1] = {odds<Unit>(a.re, b.re), odds<Unit>(a.im, b.im)};
      }
      if (Forward) inside<Forward, Bits, 2 * Roots>(z, node);
    }
  }

  static constexpr Widest<Real> d{};
};

}  // namespace weir::kernels
