#include "primitives/filters/fir_kernel.hpp"

#include "primitives/filters/bank_kernel.hpp"
#include "primitives/filters/convolve_kernel.hpp"
#include "primitives/filters/q15_kernel.hpp"

namespace weir::kernels {
namespace {

using std::ptrdiff_t;

// A microcontroller has no vectors for the bank to fill, and little flash for an FFT: it convolves all taps directly.
#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
constexpr bool all_forms = false;
#else
constexpr bool all_forms = true;
#endif

// Q15 has the same bits in either form, and the long one pays only with vectors of doubles.
#if defined(__x86_64__) || defined(__aarch64__)
template <class T> constexpr bool may_be_long = true;
#else
template <class T> constexpr bool may_be_long = all_forms && !Q15<T>;
#endif

/// Writes a row for each phase, oldest input first.
template <class Part, class Tap> void arrange(const FirPlan& plan, Part* rows, Tap tap) {
  for (int phase = 0; phase < plan.up; ++phase)
    for (int k = plan.row - 1; k >= 0; --k) *rows++ = k * plan.up + phase < plan.taps ? tap(k * plan.up + phase) : 0;
}

/// To the nearest, halves away from zero, for magnitudes up to 65536.
int nearest(float x) {
  const int halves = static_cast<int>(2 * x);
  return (halves + (halves < 0 ? -1 : 1)) / 2;
}

bool sums_fit(const int16* row, int length, int run) {
  for (int k = 0, in_run = 0, weight = 0; k < length; ++k) {
    weight += row[k] < 0 ? -row[k] : row[k];
    if (weight > 65535) return false;
    if (++in_run == run) in_run = weight = 0;
  }
  return true;
}

void load_q15(FirPlan& plan, const float* taps, int16* rows) {
  const auto bounded = [&](int k) { return taps[k] < 32768.0F ? weir::max(taps[k], -32768.0F) : 32768.0F; };
  float lowest = 0, highest = 0;
  bool whole = true;
  for (int k = 0; k < plan.taps; ++k) {
    lowest = weir::min(lowest, bounded(k));
    highest = weir::max(highest, bounded(k));
    whole = whole && bounded(k) == static_cast<float>(nearest(bounded(k)));
  }
  const bool counts = whole && (highest > 1 || lowest < -1);
  float scale = counts ? 1 : 32768;
  for (plan.shift = 15; !counts && plan.shift > 0; --plan.shift, scale /= 2)
    if (highest * scale < 32767.5F && lowest * scale > -32768.5F) break;
  arrange(plan, rows, [&](int k) { return saturate16(nearest(bounded(k) * scale)); });
  plan.run = plan.row;
  for (int phase = 0; phase < plan.up;) {
    if (sums_fit(rows + phase * plan.row, plan.row, plan.run)) {
      ++phase;
    } else {
      plan.run = plan.run > 2 ? 1 << (31 - __builtin_clz(plan.run - 1)) : 1;
      phase = 0;
    }
  }
}

void filter_q15(const FirPlan& plan, const int16* rows, const int16* in, int16* out, int firings) {
  const int width = plan.width, up = plan.up, down = plan.down;
  Q15Products products{rows, plan.row, plan.shift, plan.run, width, 1, 1, 1};
  in -= ptrdiff_t{plan.row - 1} * width;
  if (up == 1 && down == 1) return q15_products(products, in, out, firings * width);
  const bool by_tokens = width >= 32;
  if (!by_tokens) products.x_step = down * width, products.y_step = up * width, products.channels = width;
  for (int output = 0, phase = 0; output < up; ++output, out += width) {
    products.taps = rows + phase * plan.row;
    if (by_tokens)
      for (ptrdiff_t n = 0; n < firings; ++n)
        q15_products(products, in + n * down * width, out + n * up * width, width);
    else q15_products(products, in, out, firings);
    phase += down;
    in += ptrdiff_t{phase / up} * width;
    phase %= up;
  }
}

/// The direct taps' real part (0) or imaginary part (1), on each part of the input.
template <class T>
void filter_part(const FirPlan& plan, const Fir<T>& fir, int part, const T* in, T* out, int firings) {
  if constexpr (all_forms)
    if (plan.row > 0)
      return apply_bank({plan.row, plan.up, plan.down}, fir.work + part * plan.up * plan.row, plan.width,
                        parts(in) - ptrdiff_t{plan.row - 1} * plan.width, 0, parts(out), firings * plan.up);
  convolve({parts(fir.taps) + part, plan.taps, plan.up, plan.down, plan.width, parts_in<T>}, parts(in), parts(out),
           firings);
}

void add_imaginary(const FirPlan& plan, const Fir<complex>& fir, const complex* in, complex* out, int firings) {
  constexpr int room = all_forms ? 2048 : 32;
  alignas(all_forms ? 64 : 4) float on_stack[2 * room];
  const ptrdiff_t channels = plan.width / 2, a_firing = plan.up * channels;
  auto* share = reinterpret_cast<complex*>(a_firing <= room ? on_stack : fir.work + plan.spare_at);
  for (int now = 0; firings > 0; firings -= now, in += channels * now * plan.down, out += now * a_firing) {
    now = weir::clamp<int>(room / a_firing, 1, firings);
    filter_part(plan, fir, 1, in, share, now);
    for (int i = 0; i < now * a_firing; ++i) out[i] += complex(-share[i].im, share[i].re);
  }
}

}  // namespace

template <class T> void load_taps(FirPlan& plan, const Fir<T>& fir) {
  if (may_be_long<T> && !fir.forms.empty()) {
    // A replica is reset for each of its jobs.
    const std::size_t bytes = plan.taps * sizeof *fir.taps;
    fir.state = {};
    if (plan.loaded && __builtin_memcmp(fir.tiles, fir.taps, bytes) == 0) return;
    __builtin_memcpy(fir.tiles, fir.taps, bytes);
    plan.loaded = true;
  }
  if constexpr (Q15<T>) {
    load_q15(plan, fir.taps, fir.work);
  } else {
    plan.imaginary = has_imaginary(fir.taps, plan.taps);
    for (int part = 0; all_forms && part < parts_in<T>; ++part)
      arrange(plan, fir.work + part * plan.up * plan.row, [&](int k) { return parts(fir.taps + k)[part]; });
  }
  if constexpr (may_be_long<T>)
    for (const LongFirPlan& form : fir.forms) load_long(plan, form, fir);
}

template <class T>
void filter(const FirPlan& plan, const Fir<T>& fir, int64 position, const T* in, T* out, int firings) {
  if constexpr (may_be_long<T>) {
    for (int k = fir.forms.size() - 1; k >= 0; --k) {
      // What would fill too little of a tile is left to the form before.
      const LongFirPlan& form = fir.forms[k];
      const int rest = form.least_call > 0 ? firings % form.hop() : 0,
                now = firings - (rest < form.least_call ? rest : 0);
      if (now > 0) filter_long(plan, form, fir, position, in, out, now);
      if (now == firings) return;
      const ptrdiff_t samples = ptrdiff_t{now} * plan.width / parts_in<T>;
      position += now, firings -= now, in += samples * plan.down, out += samples * plan.up;
    }
  }
  if constexpr (Q15<T>) {
    filter_q15(plan, fir.work, parts(in), parts(out), firings);
  } else {
    filter_part(plan, fir, 0, in, out, firings);
    if constexpr (parts_in<T> == 2)
      if (plan.imaginary) add_imaginary(plan, fir, in, out, firings);
  }
}

void load_taps(FirPlan& plan, const complex* taps, const Fir<float> (&filters)[2]) {
  for (int part = 0; part < 2; ++part) {
    float* own = filters[part].work + plan.own_taps_at();
    for (int k = 0; k < plan.taps; ++k) own[k] = parts(taps + k)[part];
    load_taps(plan, filters[part]);
  }
}

void filter(const FirPlan& plan, const Fir<float> (&filters)[2], int64 position, const float* in, complex* out,
            int firings) {
  const float *re = filters[0].work + plan.spare_at, *im = filters[1].work + plan.spare_at;
  for (int now = 0; firings > 0; firings -= now, position += now, in += ptrdiff_t{now} * plan.down * plan.width) {
    now = weir::min(firings, plan.chunk - static_cast<int>(position & (plan.chunk - 1)));
    for (const Fir<float>& fir : filters) filter(plan, fir, position, in, fir.work + plan.spare_at, now);
    const int count = now * plan.up * plan.width;
    for (int i = 0; i < count; ++i) out[i].re = re[i], out[i].im = im[i];
    out += count;
  }
}

#define WEIR_FIR_FOR(T)                             \
  template void load_taps(FirPlan&, const Fir<T>&); \
  template void filter(const FirPlan&, const Fir<T>&, int64, const T*, T*, int)
WEIR_FIR_FOR(float);
WEIR_FIR_FOR(complex);
WEIR_FIR_FOR(double);
WEIR_FIR_FOR(int16);
WEIR_FIR_FOR(complex16);

}  // namespace weir::kernels
