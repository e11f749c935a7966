// Stockham's self-sorting FFT, decimated in frequency. Only forward passes exist: an inverse conjugates what the first
// pass loads and what the last one stores.
#include "primitives/spectral/fft_kernel.hpp"

#include "primitives/spectral/fft_butterflies.hpp"
#include "primitives/spectral/short_fft.hpp"

namespace weir::kernels {
namespace {

/// out[q + stride * (radix * p + k)] = twiddle(k, p) * sum(in[q + stride * (p + groups * j)] * root(j * k))
struct Pass {
  const complex* in;
  complex* out;
  const complex* twiddles;  ///< Row k - 1, column p.
  int radix;
  int groups;
  int stride;
  int count;
  complex factors;  ///< For the real and imaginary parts: of the first pass's input, or the last one's output.
};

template <int Most> constexpr bool any_radix = Most == largest_fft_radix;

/// Calls `step(k)` for each leg of a butterfly, unrolled where the radix is known.
template <int Most, class Step> HWY_INLINE void for_legs(int first, int radix, Step step) {
  if constexpr (any_radix<Most>) {
    for (int k = first; k < radix; ++k) step(k);
  } else {
    WEIR_UNROLLED for (int k = first; k < Most; ++k) step(k);
  }
}

/// Returns `at` and steps it on. Left to see the steps, GCC keeps a pointer for every leg and runs out of registers.
template <class T> HWY_INLINE T* walk(T*& at, std::ptrdiff_t step) {
  asm volatile("" : "+r"(at));
  T* const here = at;
  at += step;
  return here;
}

template <int Most, class P> HWY_INLINE void store_transposed(P* v, int radix, complex* out) {
  if constexpr (Most % 2 == 0) {
    deal_packs<Most, P::width>(v);
    WEIR_UNROLLED for (int k = 0; k < Most; ++k) v[k].store(out + k * P::width);
  } else {
    for_legs<Most>(0, radix, [&](int k) {
      complex row[P::width];
      v[k].store(row);
      for (int p = 0; p < P::width; ++p) __builtin_memcpy(out + p * radix + k, row + p, sizeof(complex));
    });
  }
}

/// The stride is 1, so packs lie across groups.
template <int Most, class P> [[gnu::flatten]] void first_pass(const Pass& pass) {
  const int radix = any_radix<Most> ? pass.radix : Most;
  const std::ptrdiff_t groups = pass.groups;
  const complex* twiddles = pass.twiddles;
  const complex* in = pass.in;
  complex* out = pass.out;
  const P factors = P::all(pass.factors);
  const bool scales = pass.factors != complex(1, 1);
  for (int left = pass.count; left > 0; --left, in += radix * groups, out += radix * groups) {
    for (int p = 0; p < groups; p = next_pack<P>(p, groups)) {
      P v[Most];
      const complex *from = in + p, *twiddle = twiddles + p;
      for_legs<Most>(0, radix, [&](int j) { v[j] = P::load(walk(from, groups)); });
      if (scales) for_legs<Most>(0, radix, [&](int j) { v[j] = v[j].times_parts(factors); });
      butterfly<Most>(v, radix, twiddles + (radix - 1) * groups);
      for_legs<Most>(1, radix, [&](int k) { v[k] = v[k] * P::load(walk(twiddle, groups)); });
      if constexpr (P::width == 1) for_legs<Most>(0, radix, [&](int k) { v[k].store(out + radix * p + k); });
      else store_transposed<Most>(v, radix, out + radix * p);
    }
  }
}

/// Packs lie along the stride, and share their twiddles. The last pass has one group, and needs none.
template <int Most, class P> [[gnu::flatten]] void later_pass(const Pass& pass) {
  const int radix = any_radix<Most> ? pass.radix : Most;
  const std::ptrdiff_t groups = pass.groups, stride = pass.stride, leg = groups * stride;
  const complex* twiddles = pass.twiddles;
  const complex* in = pass.in;
  complex* out = pass.out;
  const P factors = P::all(pass.factors);
  const bool scales = pass.factors != complex(1, 1);
  for (int left = pass.count; left > 0; --left, in += leg * (radix - 1)) {
    for (int p = 0; p < groups; ++p, in += stride, out += radix * stride) {
      for (int q = 0; q < stride; q = next_pack<P>(q, stride)) {
        P v[Most];
        const complex *from = in + q, *twiddle = twiddles + p;
        complex* to = out + q;
        for_legs<Most>(0, radix, [&](int j) { v[j] = P::load(walk(from, leg)); });
        butterfly<Most>(v, radix, twiddles + (radix - 1) * groups);
        if (groups > 1) for_legs<Most>(1, radix, [&](int k) { v[k] = v[k] * *walk(twiddle, groups); });
        else if (scales) for_legs<Most>(0, radix, [&](int k) { v[k] = v[k].times_parts(factors); });
        for_legs<Most>(0, radix, [&](int k) { v[k].store(walk(to, stride)); });
      }
    }
  }
}

template <int Most, int Width = pack_width> void run_widest(const Pass& pass, bool first) {
  if constexpr (Width > 1) {
    constexpr int narrower = Width == pack_width ? Width / 2 : 1;
    if ((first ? pass.groups : pass.stride) < Width) return run_widest<Most, narrower>(pass, first);
  }
  if (first) first_pass<Most, Pack<Width>>(pass);
  else later_pass<Most, Pack<Width>>(pass);
}

void run(const Pass& pass, bool first) {
  with_radix(pass.radix, [&](auto most) { run_widest<most>(pass, first); });
}

/// Factors for the real and imaginary parts of a transform's input and output.
struct Ends {
  complex before{1, 1};
  complex after{1, 1};
};

Ends inverse_ends(float scale) { return {{1, -1}, {scale, -scale}}; }

void multiply_parts(const complex* in, complex factors, complex* out, int count) {
  for_packs(count, [&]<class P>(P, int i) { P::load(in + i).times_parts(P::all(factors)).store(out + i); });
}

/// Passes go to and fro between `scratch` and `out`.
void smooth_transform(const FftPlan& plan, const complex* tables, complex* scratch, const complex* in, complex* out,
                      int count, Ends ends) {
  const int total = plan.smooth_size * count;
  if (plan.passes == 0) return multiply_parts(in, {ends.after.re, ends.before.im * ends.after.im}, out, total);
  const bool odd = plan.passes % 2 == 1;
  // The last pass can work in place unless its packs overlap.
  const bool ends_in_place = odd && plan.smooth_size / plan.radices[plan.passes - 1] % pack_width == 0;
  if (odd && !ends_in_place && in == out) {
    __builtin_memcpy(scratch, in, total * sizeof(complex));
    in = scratch;
  }
  Pass pass{in, odd && !ends_in_place ? out : scratch, tables, 0, plan.smooth_size, 1, count, ends.before};
  for (int index = 0; index < plan.passes; ++index) {
    const int length = pass.groups;
    pass.radix = plan.radices[index];
    pass.groups = static_cast<unsigned>(length) / pass.radix;
    if (pass.groups == 1) pass.out = out;
    run(pass, index == 0);
    pass.in = pass.out;
    pass.out = pass.out == out ? scratch : out;
    pass.twiddles += fft_pass_entries(length, pass.radix);
    pass.stride *= pass.radix;
    pass.factors = ends.after;
  }
  if (plan.passes == 1) multiply_parts(out, ends.after, out, total);
}

/// Bluestein: kn = (k² + n² - (k - n)²) / 2 makes the transform a convolution with a chirp.
void chirp_transform(const FftPlan& plan, const complex* tables, complex* scratch, const complex* in, complex* out,
                     Ends ends) {
  const int size = plan.complex_size;
  const complex* spectrum = tables + plan.chirp_at;
  const complex* chirp = spectrum + plan.smooth_size;
  complex* padded = scratch + plan.smooth_size;
  for_packs(size, [&]<class P>(P, int i) {
    (P::load(in + i).times_parts(P::all(ends.before)) * P::load(chirp + i)).store(padded + i);
  });
  __builtin_memset(static_cast<void*>(padded + size), 0, (plan.smooth_size - size) * sizeof(complex));
  smooth_transform(plan, tables, scratch, padded, padded, 1, {});
  for_packs(plan.smooth_size,
            [&]<class P>(P, int i) { (P::load(padded + i) * P::load(spectrum + i)).store(padded + i); });
  smooth_transform(plan, tables, scratch, padded, padded, 1, inverse_ends(1));
  for_packs(size, [&]<class P>(P, int i) {
    (P::load(padded + i) * P::load(chirp + i)).times_parts(P::all(ends.after)).store(out + i);
  });
}

void transform(const FftPlan& plan, const complex* tables, complex* scratch, const complex* in, complex* out, int count,
               Ends ends) {
  const std::ptrdiff_t step = plan.batch * plan.complex_size;
  for (; count > 0; count -= plan.batch, in += step, out += step) {
    if (plan.smooth_size > plan.complex_size) chirp_transform(plan, tables, scratch, in, out, ends);
    else smooth_transform(plan, tables, scratch, in, out, weir::min(count, plan.batch), ends);
  }
}

/// Bins 0 and `half` are the caller's.
template <bool Forward, class P = Pack<pack_width>>
void untangle(const complex* in, complex* out, int half, const complex* roots, float scale) {
  const int pairs = half / 2;
  if constexpr (P::width > 1)
    if (pairs < P::width) return untangle<Forward, Pack<1>>(in, out, half, roots, scale);
  for (int i = 0; i < pairs; i = next_pack<P>(i, pairs)) {
    const int low = i + 1, high = half - i - P::width;
    P a = P::load(in + low), b = P::load(in + high).reversed();
    untangle_pair<Forward>(a, b, P::load(roots + i), scale);
    a.store(out + low);
    b.reversed().store(out + high);
  }
}

/// A real transform keeps its complex arrays at the end of the scratch.
complex* staging(const FftPlan& plan, complex* scratch) {
  return scratch + plan.scratch_size - round_up(plan.batch * plan.complex_size, 8);
}

}  // namespace

void fft(const FftPlan& plan, const complex* tables, complex* scratch, const complex* in, complex* out, int count) {
  const std::ptrdiff_t done = short_fft(plan, tables, in, out, count);
  transform(plan, tables, scratch, in + done * plan.size, out + done * plan.size, count - done, {});
}

void inverse_fft(const FftPlan& plan, const complex* tables, complex* scratch, const complex* in, complex* out,
                 int count, float scale) {
  const std::ptrdiff_t done = short_inverse_fft(plan, tables, in, out, count, scale);
  transform(plan, tables, scratch, in + done * plan.size, out + done * plan.size, count - done, inverse_ends(scale));
}

void real_fft(const FftPlan& plan, const complex* tables, complex* scratch, const float* in, complex* out, int count) {
  const int half = plan.size / 2;
  const bool paired = plan.size % 2 == 0;
  complex* const staged = staging(plan, scratch);
  const std::ptrdiff_t done = short_real_fft(plan, tables, in, out, count);
  in += done * plan.size, out += done * (half + 1), count -= done;
  for (; count > 0; count -= plan.batch, in += plan.batch * plan.size) {
    const int batch = weir::min(count, plan.batch);
    if (!paired)
      for (int i = 0; i < batch * plan.size; ++i) staged[i] = in[i];
    transform(plan, tables, scratch, paired ? reinterpret_cast<const complex*>(in) : staged, staged, batch, {});
    for (const complex* z = staged; z < staged + batch * plan.complex_size; z += plan.complex_size, out += half + 1) {
      if (paired) {
        untangle<true>(z, out, half, tables + plan.real_roots_at, 0.5F);
        untangle_ends(*z, out, half);
      } else {
        __builtin_memcpy(out, z, (half + 1) * sizeof(complex));
        out->im = 0;
      }
    }
  }
}

void inverse_real_fft(const FftPlan& plan, const complex* tables, complex* scratch, const complex* in, float* out,
                      int count, float scale) {
  const int half = plan.size / 2;
  const bool paired = plan.size % 2 == 0;
  complex* const staged = staging(plan, scratch);
  const std::ptrdiff_t done = short_inverse_real_fft(plan, tables, in, out, count, scale);
  in += done * (half + 1), out += done * plan.size, count -= done;
  for (; count > 0; count -= plan.batch, out += plan.batch * plan.size) {
    const int batch = weir::min(count, plan.batch);
    for (complex* z = staged; z < staged + batch * plan.complex_size; z += plan.complex_size, in += half + 1) {
      if (paired) {
        untangle<false>(in, z, half, tables + plan.real_roots_at, 1);
        z[0] = tangled_ends(in, half);
      } else {
        z[0] = in[0].re;
        for (int k = 1; k <= half; ++k) z[k] = in[k], z[plan.size - k] = conj(in[k]);
      }
    }
    transform(plan, tables, scratch, staged, paired ? reinterpret_cast<complex*>(out) : staged, batch,
              inverse_ends(scale));
    if (!paired)
      for (int i = 0; i < batch * plan.size; ++i) out[i] = staged[i].re;
  }
}

}  // namespace weir::kernels
