// Chooses a resampler's ratio and stages, and designs their filters.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "primitives/design/kaiser.hpp"
#include "primitives/filters/fir_costs.hpp"
#include "primitives/filters/resample.hpp"

namespace weir::boxes {
namespace {

using namespace kernels;

constexpr double largest_ratio = 1e6;
constexpr double largest_table = 1 << 25;
/// A bank with a row for each phase is quicker than a blended one while it stays in the cache.
constexpr double largest_exact_bank = 48 << 10;

/// The simplest fraction that is `ratio` to within rounding, or the nearest whose terms fit an int.
void choose_ratio(long double ratio, ResamplePlan& plan) {
  int64 up = 1, down = 0, last_up = 0, last_down = 1;
  long double rest = ratio;
  while (rest <= INT32_MAX) {
    const auto whole = static_cast<int64>(rest);
    const int64 next_up = whole * up + last_up, next_down = whole * down + last_down;
    if (std::max(next_up, next_down) > INT32_MAX) break;
    last_up = up, last_down = down, up = next_up, down = next_down;
    if (std::abs(up - ratio * down) <= 1e-15 * up) break;
    rest = 1 / (rest - whole);
  }
  plan.up = static_cast<int>(up);
  plan.down = static_cast<int>(down);
}

/// Band edges in cycles a sample of the input.
struct Bands {
  double pass, stop, attenuation;

  Bands thinned(int by) const { return {pass * by, stop * by, attenuation}; }
  /// What must go before thinning is what would fold below `stop`. Short Kaiser filters need the margin.
  Bands for_thinning(int by) const { return {pass, 1.0 / by - stop, attenuation + 12}; }
  int length() const {
    const double taps = std::min(design::kaiser_order(attenuation, stop - pass), 2 * largest_table);
    return round_up(static_cast<int>(std::ceil(taps)), bank_row_multiple);
  }
  design::KaiserSinc filter() const { return {(pass + stop) / 2, length() / 2.0, design::kaiser_beta(attenuation)}; }
};

ResamplePlan with_thinning(ResamplePlan plan, const Bands& bands, int by) {
  if (by > 1) plan.thin = {bands.for_thinning(by).length(), 1, by};
  const int common = std::gcd(by, plan.down);
  plan.bank = {bands.thinned(by).length(), plan.up * (by / common), plan.down / common};
  // A straight line between rows errs by the square of the cycles that they are apart.
  const double steps = std::ceil(1.5 * bands.thinned(by).stop * std::pow(10, bands.attenuation / 40));
  if (plan.bank.up > std::max(steps, largest_exact_bank / plan.bank.length)) plan.bank.steps = static_cast<int>(steps);
  return plan;
}

/// Of an output. `floats` is a token's size.
double cost_of(const ResamplePlan& plan, int floats) {
  const Bank& bank = plan.bank;
  if (plan.convolves) return convolve_cost(1.0 * bank.length * bank.up, bank.up, bank.down, floats) / bank.up;
  const double thinning = plan.thin.down > 1 ? bank_cost(plan.thin, floats) * bank.down / bank.up : 0;
  return thinning + bank_cost(bank, floats);
}

ResamplePlan quickest_plan(const ResamplePlan& rates, const Bands& bands, int floats, bool in_periods) {
  ResamplePlan best = with_thinning(rates, bands, 1), convolving = best;
  const auto consider = [&](const ResamplePlan& plan) {
    if (cost_of(plan, floats) < cost_of(best, floats)) best = plan;
  };
  convolving.convolves = true;
  if (in_periods && best.bank.steps == 0) consider(convolving);
  const int most = static_cast<int>(0.5 * rates.down / rates.up);
  for (int by = std::max(2, most / 8); by <= most; by += 1 + most / 2000) consider(with_thinning(rates, bands, by));
  return best;
}

template <class Tap> void fill_rows(const Bank& bank, const design::KaiserSinc& filter, bool convolves, Tap* taps) {
  for (int row = 0; row < bank.rows(); ++row) {
    const double offset = static_cast<double>(row) / (bank.steps == 0 ? bank.up : bank.steps);
    for (int k = 0, half = bank.length / 2; k < bank.length; ++k) {
      const int at = convolves ? row + (bank.length - 1 - k) * bank.up : row * bank.length + k;
      const double tap = filter(offset + half - 1 - k);
      taps[at] = static_cast<Tap>(std::is_integral_v<Tap> ? std::round(std::ldexp(tap, bank_tap_bits)) : tap);
    }
  }
}

}  // namespace

template <class T> void resample<T>::Configure(Setup& setup) {
  const double rate = setup.sample_rate(), nyquist = std::min(rate, *to) / 2;
  setup.require(to >= rate / largest_ratio && to <= rate * largest_ratio, to,
                "must be within a factor of a million of the input's rate, %g", rate);
  const double stop = setup.given(stopband) ? *stopband : nyquist;
  const double pass = setup.given(passband) ? *passband : 0.8 * std::min(nyquist, stop);
  setup.require(stop > 0, stopband, "must be above 0");
  setup.require(pass > 0 && pass < std::min(nyquist, stop), passband, "must be above 0 and below %g",
                std::min(nyquist, stop));
  setup.require(attenuation >= 20 && attenuation <= 180, attenuation, "must be from 20 to 180");
  // From this frequency on, aliases and images would fall in the passband.
  const Bands bands{pass / rate, std::min(stop, 2 * nyquist - pass) / rate, attenuation};

  const int64 width = setup[in].token.shape.elements() * parts_in<T>;
  setup.require(width <= 1 << 24, in, "has too many channels");
  plan.width = static_cast<int>(width);
  choose_ratio(static_cast<long double>(to) / rate, plan);
  const auto [fewer, more] = std::minmax({plan.up, plan.down});
  varies = fewer > 1 && (fewer > 512 || more > 1 << 16);
  setup[out].sample_rate = to;
  setup.conduct.fills_outputs = !varies;
  setup.conduct.only_delays = more == 1;
  if (more == 1) return;

  const int floats = plan.width * (std::is_same_v<Part, float> ? 1 : 2);
  plan = quickest_plan(plan, bands, floats, !varies && !Q15<T>);
  const int64 in_rows = int64{plan.bank.rows()} * plan.bank.length;
  setup.require(in_rows + plan.thin.length <= largest_table && plan.reach() <= 1 << 28, passband,
                "is too near the stopband for these rates");
  auto* table = setup.fill(taps, in_rows + plan.thin.length);
  fill_rows(plan.bank, bands.thinned(plan.thin.down).filter(), plan.convolves, table);
  if (plan.thin.down > 1) {
    fill_rows(plan.thin, bands.for_thinning(plan.thin.down).filter(), false, table + in_rows);
    plan.room = 2 * plan.bank.length + 32 * divide_up(plan.bank.down / plan.bank.up + 1, 2);
    setup.reserve(cache, plan.room * width);
  }

  in.rate = varies ? 1 : plan.down;
  out.rate = varies ? static_cast<int>(plan.outputs_before(1)) : plan.up;
  in.history = static_cast<int>(plan.reach());
  in.lookahead = in.history + (varies ? 0 : 1 - divide_up(plan.down, plan.up));
  setup.conduct.cost = cost_of(plan, floats) * plan.up / plan.down * in.rate;
  if (plan.convolves) setup.conduct.batch = std::max(256 / floats, 16);
  // Enough for a block of outputs, and to repay a replica for thinning its history again.
  if (plan.thin.down > 1) setup.conduct.batch = std::min(4 * in.history, 1 << 18) / in.rate;
}

template struct resample<float>;
template struct resample<complex>;
template struct resample<double>;
template struct resample<int16>;
template struct resample<complex16>;

}  // namespace weir::boxes
