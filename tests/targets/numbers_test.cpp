// What boards have in place of a C library, against the host's.
#include <doctest/doctest.h>

#include <bit>
#include <cmath>
#include <random>
#include <string>
#include <weir/phase.hpp>

#include "targets/board/decimal.hpp"
#include "targets/hexagon/soft_arithmetic.hpp"

namespace {

bool same(double a, double b) {
  return std::isnan(a) ? std::isnan(b) : std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b);
}

template <class Real> std::string spelt(Real number) {
  char text[weir::board::longest_number];
  return {text, weir::board::spell_real(text, number)};
}

}  // namespace

TEST_CASE("Hexagon's doubles are rounded as the host's are") {
  std::mt19937_64 random(1);
  std::vector<double> numbers{0.0, -0.0, 1, -1, 2, 3, 4, 0.1, 1e300, -1e300, INFINITY, -INFINITY, NAN};
  for (int i = 0; i < 300; ++i)
    numbers.push_back(
        std::ldexp(static_cast<double>(static_cast<std::int64_t>(random())), static_cast<int>(random() % 200) - 160));
  int wrong = 0;
  const auto expect = [&](double ours, double exact) {
    wrong += std::fpclassify(exact) != FP_SUBNORMAL && !same(ours, exact);
  };
  for (const double a : numbers) {
    expect(weir::hexagon::root(a), std::sqrt(a));
    for (const double b : numbers) {
      expect(weir::hexagon::product(a, b), a * b);
      expect(weir::hexagon::quotient(a, b), a / b);
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("Hexagon's whole numbers divide") {
  std::mt19937_64 random(2);
  int wrong = 0;
  for (int i = 0; i < 10000; ++i) {
    const std::uint64_t a = random() >> i % 64, b = (random() >> i / 64 % 64) | 1;
    const auto wide = weir::hexagon::divide(a, b);
    const auto narrow = weir::hexagon::divide<std::uint32_t>(a, b);
    wrong += wide.quotient != a / b || wide.remainder != a % b;
    wrong += narrow.quotient != static_cast<std::uint32_t>(a) / static_cast<std::uint32_t>(b);
  }
  CHECK(wrong == 0);
}

TEST_CASE("a board prints a float in the fewest digits that give it back") {
  CHECK(spelt(0.1F) == "0.1");
  CHECK(spelt(-2500.0F) == "-2500");
  CHECK(spelt(0.00025F) == "0.00025");
  CHECK(spelt(1.5e-7F) == "1.5e-07");
  CHECK(spelt(3e20F) == "3e+20");
  CHECK(spelt(-0.0F) == "-0");
  CHECK(spelt(1 / 3.0) == "0.333333333333333");
  std::mt19937 random(3);
  int wrong = 0;
  for (int i = 0; i < 20000; ++i) {
    const auto number = std::bit_cast<float>(static_cast<std::uint32_t>(random()));
    wrong += !same(std::strtof(spelt(number).c_str(), nullptr), number);
  }
  CHECK(wrong == 0);
}

TEST_CASE("a phase found in 32 bits holds past 2^32 firings") {
  for (const weir::int64 position : {0LL, 7LL, (1LL << 32) - 1, 1LL << 32, (1LL << 32) + 5, 987654321987654321LL})
    for (const int period : {1, 3, 64, 441, 65535, INT32_MAX})
      CHECK(weir::phase_in_halves(position, period) == position % period);
}
