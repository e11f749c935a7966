#include "primitives/spectral/short_fft.hpp"

#include "primitives/spectral/fft_butterflies.hpp"

namespace weir::kernels {
namespace {

// These hold a pack's worth of frames: point n of each is in `v[n]`. In memory, frames start `step` apart.

/// A power of two, which stays in registers.
template <int Size, class P> struct BinaryFrames {
  static constexpr int size = Size;
  P v[Size];

  HWY_INLINE BinaryFrames() {}
  HWY_INLINE void load(const complex* in, int step) {
    complex rows[P::width * Size];
    if (step != Size) {
      for (int i = 0; i < P::width; ++i) __builtin_memcpy(rows + i * Size, in + i * step, Size * sizeof(complex));
      in = rows;
    }
    WEIR_UNROLLED for (int n = 0; n < Size; ++n) v[n] = P::load(in + n * P::width);
    deal_packs<Size, Size>(v);
  }
  HWY_INLINE void store(complex* out, int step) {
    complex rows[P::width * Size];
    deal_packs<Size, P::width>(v);
    WEIR_UNROLLED for (int n = 0; n < Size; ++n) v[n].store((step == Size ? out : rows) + n * P::width);
    if (step != Size)
      for (int i = 0; i < P::width; ++i) __builtin_memcpy(out + i * step, rows + i * Size, Size * sizeof(complex));
  }
  HWY_INLINE void forward(const FftPlan&, const complex* twiddles) {
    constexpr int radix = Size == 16 ? 4 : Size, groups = Size / radix;
    P first[groups][radix];
    WEIR_UNROLLED for (int p = 0; p < groups; ++p) {
      WEIR_UNROLLED for (int j = 0; j < radix; ++j) first[p][j] = v[p + groups * j];
      butterfly<radix>(first[p], radix, nullptr);
      WEIR_UNROLLED for (int k = 1; k < radix; ++k) first[p][k] = first[p][k] * twiddles[(k - 1) * groups + p];
    }
    WEIR_UNROLLED for (int k = 0; k < radix; ++k) {
      if constexpr (groups > 1) butterfly4(first[0][k], first[1][k], first[2][k], first[3][k]);
      WEIR_UNROLLED for (int p = 0; p < groups; ++p) v[k + radix * p] = first[p][k];
    }
  }
};

constexpr int longest = 127;

/// Any other size, which goes through the plan's passes.
template <class P> struct OtherFrames {
  int size;
  P packs[2][longest];
  P* v = packs[0];

  HWY_INLINE explicit OtherFrames(int points) : size(points) {}
  HWY_INLINE void load(const complex* in, int step) {
    if (size >= P::width)
      return turn([&](int n, int i) { return P::load(in + i * step + n); }, [&](int n, int i, P p) { v[n + i] = p; });
    for (int n = 0; n < size; ++n)
      WEIR_UNROLLED for (int i = 0; i < P::width; ++i) __builtin_memcpy(lane(n, i), in + i * step + n, sizeof(complex));
  }
  HWY_INLINE void store(complex* out, int step) {
    if (size >= P::width)
      return turn([&](int n, int i) { return v[n + i]; }, [&](int n, int i, P p) { p.store(out + i * step + n); });
    for (int n = 0; n < size; ++n)
      WEIR_UNROLLED for (int i = 0; i < P::width; ++i)
          __builtin_memcpy(out + i * step + n, lane(n, i), sizeof(complex));
  }
  [[gnu::noinline]] void forward(const FftPlan& plan, const complex* twiddles) {
    for (int index = 0, length = size, stride = 1; index < plan.passes; ++index) {
      const int radix = plan.radices[index], groups = length / radix;
      with_radix(radix, [&](auto most) { pass<most>(twiddles, radix, groups, stride); });
      twiddles += fft_pass_entries(length, radix);
      length = groups;
      stride *= radix;
    }
  }

 private:
  HWY_INLINE complex* lane(int n, int i) { return reinterpret_cast<complex*>(v + n) + i; }

  /// Transposes squares that cover the frames: pack i of the one at point n is `take(n, i)`, and goes to `give`.
  template <class Take, class Give> HWY_INLINE void turn(Take take, Give give) {
    for (int n = 0; n < size; n = next_pack<P>(n, size)) {
      P square[P::width];
      WEIR_UNROLLED for (int i = 0; i < P::width; ++i) square[i] = take(n, i);
      deal_packs<P::width, P::width>(square);
      WEIR_UNROLLED for (int i = 0; i < P::width; ++i) give(n, i, square[i]);
    }
  }

  template <int Most> HWY_INLINE void pass(const complex* twiddles, int given_radix, int groups, int stride) {
    const int radix = Most == largest_fft_radix ? given_radix : Most;
    P* const out = packs[v == packs[0]];
    for (int p = 0; p < groups; ++p)
      for (int q = 0; q < stride; ++q) {
        P legs[Most];
        for (int j = 0; j < radix; ++j) legs[j] = v[q + stride * (p + groups * j)];
        butterfly<Most>(legs, radix, twiddles + (radix - 1) * groups);
        if (stride == 1 || groups > 1)
          for (int k = 1; k < radix; ++k) legs[k] = legs[k] * twiddles[(k - 1) * groups + p];
        for (int k = 0; k < radix; ++k) out[q + stride * (radix * p + k)] = legs[k];
      }
    v = out;
  }
};

template <class Frames>
HWY_INLINE void inverse(Frames& frames, const FftPlan& plan, const complex* tables, float scale) {
  const auto multiply_parts = [&](complex factors) {
    for (int n = 0; n < frames.size; ++n) frames.v[n] = frames.v[n].times_parts(frames.v->all(factors));
  };
  multiply_parts({1, -1});
  frames.forward(plan, tables);
  multiply_parts({scale, -scale});
}

template <bool Forward, class Frames> HWY_INLINE void untangle(Frames& frames, const complex* roots, float scale) {
  for (int k = 1; k <= frames.size / 2; ++k)
    untangle_pair<Forward>(frames.v[k], frames.v[frames.size - k], frames.v->all(roots[k - 1]), scale);
}

/// Calls `step(frames, first)` for each whole pack of frames.
template <class P = Pack<pack_width>, class Step> int for_frames(const FftPlan& plan, int count, Step step) {
  if constexpr (P::width == 1) {
    return 0;
  } else {
    const int size = plan.complex_size, whole = count - count % P::width;
    if (size == 1 || size > longest || plan.smooth_size != size || whole == 0) return 0;
    if (size % 32 == 0 && plan.size == size) return 0;  // The general passes fill vectors, and need no turning.
    const auto run = [&](auto&& frames) {
      for (std::ptrdiff_t first = 0; first < whole; first += P::width) step(frames, first);
      return whole;
    };
    switch (size) {
      case 2: return run(BinaryFrames<2, P>());
      case 4: return run(BinaryFrames<4, P>());
      case 8: return run(BinaryFrames<8, P>());
      case 16: return run(BinaryFrames<16, P>());
      default: return run(OtherFrames<P>(size));
    }
  }
}

}  // namespace

[[gnu::flatten]] int short_fft(const FftPlan& plan, const complex* tables, const complex* in, complex* out, int count) {
  return for_frames(plan, count, [&](auto& frames, std::ptrdiff_t first) {
    frames.load(in + first * frames.size, frames.size);
    frames.forward(plan, tables);
    frames.store(out + first * frames.size, frames.size);
  });
}

[[gnu::flatten]] int short_inverse_fft(const FftPlan& plan, const complex* tables, const complex* in, complex* out,
                                       int count, float scale) {
  return for_frames(plan, count, [&](auto& frames, std::ptrdiff_t first) {
    frames.load(in + first * frames.size, frames.size);
    inverse(frames, plan, tables, scale);
    frames.store(out + first * frames.size, frames.size);
  });
}

[[gnu::flatten]] int short_real_fft(const FftPlan& plan, const complex* tables, const float* in, complex* out,
                                    int count) {
  if (plan.size % 2 == 1) return 0;
  return for_frames(plan, count, [&](auto& frames, std::ptrdiff_t first) {
    frames.load(reinterpret_cast<const complex*>(in) + first * frames.size, frames.size);
    frames.forward(plan, tables);
    untangle<true>(frames, tables + plan.real_roots_at, 0.5F);
    frames.store(out, frames.size + 1);
    for (int i = 0; i < pack_width; ++i, out += frames.size + 1) untangle_ends(out[0], out, frames.size);
  });
}

[[gnu::flatten]] int short_inverse_real_fft(const FftPlan& plan, const complex* tables, const complex* in, float* out,
                                            int count, float scale) {
  if (plan.size % 2 == 1) return 0;
  return for_frames(plan, count, [&](auto& frames, std::ptrdiff_t first) {
    frames.load(in, frames.size + 1);
    complex ends[pack_width];
    for (int i = 0; i < pack_width; ++i, in += frames.size + 1) ends[i] = tangled_ends(in, frames.size);
    frames.v[0] = frames.v->load(ends);
    untangle<false>(frames, tables + plan.real_roots_at, 1);
    inverse(frames, plan, tables, scale);
    frames.store(reinterpret_cast<complex*>(out) + first * frames.size, frames.size);
  });
}

}  // namespace weir::kernels
