#include <doctest/doctest.h>

#include <cmath>
#include <complex>
#include <random>
#include <vector>

#include "primitives/math/elementary.hpp"
#include "primitives/math/logarithms.hpp"
#include "primitives/oscillators/oscillator.hpp"
#include "primitives/spectral/fft_kernel.hpp"

namespace weir::kernels {
namespace {

using Exact = std::complex<double>;

double distance(complex a, Exact b) { return std::abs(Exact(a.re, a.im) - b); }

/// The worst error from `low` to `high`, relative to the result or to `least` if that is larger.
double worst_error(float (*ours)(float), double (*exact)(double), double low, double high, double least = 1e-37) {
  double worst = 0;
  for (int i = 0; i <= 20000; ++i) {
    const auto x = static_cast<float>(std::lerp(low, high, i / 20000.0));
    const double error = std::abs(ours(x) - exact(x)) / std::max(std::abs(exact(x)), least);
    if (!(error <= worst)) worst = std::isnan(error) ? INFINITY : error;
  }
  return worst;
}

TEST_CASE("elementary functions agree with the C library") {
  CHECK(worst_error(math::exp, std::exp, -100, 88) < 2e-7);
  CHECK(worst_error(math::exp2, std::exp2, -140, 127) < 2e-7);
  CHECK(worst_error(math::exp10, [](double x) { return std::pow(10, x); }, -40, 38) < 2e-7);
  for (const double high : {1e-38, 3.0, 1e38}) {
    CHECK(worst_error(math::log, std::log, high / 1000, high) < 2e-7);
    CHECK(worst_error(math::log2, std::log2, high / 1000, high) < 3e-7);
    CHECK(worst_error(math::log10, std::log10, high / 1000, high) < 3e-7);
  }
  CHECK(worst_error(math::sin, std::sin, -1e5, 1e5, 1) < 2e-7);
  CHECK(worst_error(math::cos, std::cos, -7, 7, 1) < 2e-7);
  CHECK(worst_error(math::cos, std::cos, -1e5, 1e5, 1) < 2e-7);
  CHECK(worst_error(math::sin, std::sin, -3.2, 3.2) < 2e-7);
  CHECK(worst_error(math::tanh, std::tanh, -12, 12) < 4e-7);
  CHECK(worst_error(math::atan, std::atan, -9, 9) < 3e-7);
  CHECK(worst_error([](float x) { return math::pow(x, 3); }, [](double x) { return x * x * x; }, -9, 9) < 3e-6);
  CHECK(worst_error(math::round, std::nearbyint, -2500, 2500) == 0);
  CHECK(worst_error(math::floor, std::floor, -2500, 2500) == 0);
  CHECK(worst_error(math::ceil, std::ceil, -1e7, 1e7) == 0);
}

TEST_CASE("elementary functions at the ends of their ranges") {
  CHECK(math::exp(-INFINITY) == 0);
  CHECK(math::exp(100) == INFINITY);
  CHECK(math::log(0) == -INFINITY);
  CHECK(math::log(INFINITY) == INFINITY);
  CHECK(std::isnan(math::log(-1)));
  CHECK(math::pow(0, 0) == 1);
  CHECK(math::cos(0) == 1);
  CHECK(std::abs(math::sin(1e30F)) <= 1);
  CHECK(math::tanh(-INFINITY) == -1);
  CHECK(math::atan2(-0.0F, -0.0F) == 0);
  CHECK(math::atan2(0, -1) == static_cast<float>(pi));
  for (const auto function : {math::exp, math::log, math::sin, math::tanh, math::atan})
    CHECK(std::isnan(function(NAN)));
}

#ifdef WEIR_ARRAY_LOGARITHMS
TEST_CASE("logarithms of arrays have the bits of single ones") {
  std::vector<float> x = {0, -0.0F, INFINITY, -INFINITY, NAN, 1, 1.5F, std::nextafter(1.5F, 0.0F)};
  for (int64 bits = 1; bits < int64{1} << 32; bits += 400009) x.push_back(math::detail::from_bits(bits));
  std::vector<float> y(x.size());
  for (const auto& [many, one] :
       {std::pair{&kernels::log, &math::log}, {&kernels::log2, &math::log2}, {&kernels::log10, &math::log10}}) {
    many(y.data(), x.data(), static_cast<int>(x.size()));
    int wrong = 0;
    for (std::size_t i = 0; i < x.size(); ++i) wrong += math::detail::bits(y[i]) != math::detail::bits(one(x[i]));
    CHECK(wrong == 0);
  }
}
#endif

/// Checks some bins of a batch against the definition, and then the way back.
void check_transform(int size, bool real) {
  const int count = size < 300 ? 3 : 1, bins = real ? size / 2 + 1 : size;
  const FftPlan plan = real ? plan_real_fft(size) : plan_fft(size);
  std::vector<complex> tables(plan.table_size), scratch(plan.scratch_size), x(count * size), y(count * bins);
  std::vector<float> reals(x.size());
  fill_fft_tables(plan, tables.data());
  std::minstd_rand random(size);
  std::uniform_real_distribution<float> sample(-1, 1);
  for (int i = 0; i < count * size; ++i) x[i] = {reals[i] = sample(random), real ? 0 : sample(random)};
  if (real) real_fft(plan, tables.data(), scratch.data(), reals.data(), y.data(), count);
  else fft(plan, tables.data(), scratch.data(), x.data(), y.data(), count);

  double worst = 0;
  for (int i = count * bins - 1; i >= 0; i -= 1 + size / 5) {
    Exact sum, root = 1;
    const Exact step = std::polar(1.0, -2 * pi * (i % bins) / size);
    for (int n = i / bins * size, end = n + size; n < end; ++n, root *= step) sum += Exact(x[n].re, x[n].im) * root;
    worst = std::fmax(worst, distance(y[i], sum) / std::sqrt(size));
  }
  const float scale = 1.0F / static_cast<float>(size);
  reals.assign(reals.size(), 0);
  if (real) inverse_real_fft(plan, tables.data(), scratch.data(), y.data(), reals.data(), count, scale);
  else inverse_fft(plan, tables.data(), scratch.data(), y.data(), y.data(), count, scale);
  int wrong = 0;
  for (int i = 0; i < count * size; ++i) wrong += norm((real ? reals[i] : y[i]) - x[i]) < 4e-12F ? 0 : 1;
  CHECK_MESSAGE((worst < 2e-6 && wrong == 0), size, real ? " real" : " complex");
}

TEST_CASE("transforms of every short length and some long ones follow the definition") {
  for (const bool real : {false, true}) {
    for (int size = 1; size <= 260; ++size) check_transform(size, real);
    for (const int size : {1000, 1024, 2187, 3721, 4097, 30030, 65537, 1 << 20}) check_transform(size, real);
  }
}

TEST_CASE("short transforms have the same bits together as one by one") {
  constexpr int count = 19;
  std::minstd_rand random;
  for (int size = 1; size <= 260; ++size) {
    std::vector<complex> x(count * size);
    for (complex& z : x) z = {static_cast<float>(random() % 7) / 3 - 1, static_cast<float>(random() % 3) - 1};
    for (const bool real : {false, true}) {
      const FftPlan plan = real ? plan_real_fft(size) : plan_fft(size);
      std::vector<complex> tables(plan.table_size), scratch(plan.scratch_size);
      fill_fft_tables(plan, tables.data());
      const auto there_and_back = [&](int together) {
        std::vector<complex> y(2 * x.size());
        for (int first = 0; first < count; first += together) {
          complex* const bins = &y[first * (real ? size / 2 + 1 : size)];
          if (real) {
            real_fft(plan, tables.data(), scratch.data(), &x[0].re + first * size, bins, together);
            inverse_real_fft(plan, tables.data(), scratch.data(), bins, &y[x.size()].re + first * size, together, 0.3F);
          } else {
            fft(plan, tables.data(), scratch.data(), &x[first * size], bins, together);
            inverse_fft(plan, tables.data(), scratch.data(), bins, bins + x.size(), together, 0.3F);
          }
        }
        return std::string(reinterpret_cast<const char*>(y.data()), y.size() * sizeof(complex));
      };
      CHECK_MESSAGE((there_and_back(count) == there_and_back(1)), size, real ? " real" : " complex");
    }
  }
}

TEST_CASE("an oscillator is right at any position") {
  std::vector<complex> table(Oscillator::block), y(700);
  for (const int64 frequency : {1LL, -250001LL, 7777777777LL}) {
    constexpr int64 rate = 2400007;
    Oscillator oscillator;
    oscillator.start(static_cast<double>(frequency), rate, 0, table.data());
    for (const int64 position : {0LL, 4294967000LL, 123456789123456789LL, endless - 700}) {
      oscillator.generate(table.data(), position, 1, y.data(), 700);
      int wrong = 0;
      for (int i = 0; i < 700; ++i) {
        const auto phase = static_cast<double>((position + i) % rate * frequency % rate);
        wrong += distance(y[i], std::polar(1.0, 2 * pi * phase / rate)) < 5e-7 ? 0 : 1;
      }
      CHECK(wrong == 0);
    }
  }
}

TEST_CASE("an oscillator keeps its phase when retuned") {
  std::vector<complex> table(Oscillator::block), y(600);
  Oscillator oscillator;
  oscillator.start(100, 8000, 0, table.data());
  oscillator.retune(-333, 8000, 1013, table.data());
  oscillator.generate(table.data(), 1013, 1, y.data(), 600);
  for (int i = 0; i < 600; i += 50)
    CHECK(distance(y[i], std::polar(1.0, 2 * pi * (100 * 1013 - 333 * i) / 8000)) < 5e-7);
}

}  // namespace
}  // namespace weir::kernels
