#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "tests/boxes/jig.hpp"

namespace {

using namespace weir;
using namespace weir::jig;
using Rows = std::vector<Row>;
using Sections = std::vector<std::array<double, 6>>;

std::string listed(const Numbers& values) {
  std::string text;
  for (const Number value : values)
    text +=
        value.imag() == 0 ? fmt::format("{}, ", value.real()) : fmt::format("{}{:+}j, ", value.real(), value.imag());
  return "[" + text + "]";
}

bool is_q15(Element element) { return element == Element::i16 || element == Element::complex16; }

/// Noise that `element` holds exactly.
Numbers samples(Element element, int count) {
  const bool has_two_parts = element == Element::complex || element == Element::complex16;
  Numbers x = has_two_parts ? complex_noise(count) : noise(count);
  if (!is_q15(element)) return x;
  return each(x, [](Number v) { return Number(std::floor(v.real() * 32768), std::floor(v.imag() * 32768)); });
}

Signals input(Element element, const Numbers& x, int channels, double rate = 48000) {
  const Signal stream = signal(element, x).at(rate);
  return {{"in", channels > 1 ? stream.shaped({channels}) : stream}};
}

Numbers upfirdn(const Numbers& taps, const Numbers& x, int up = 1, int down = 1, int channels = 1) {
  const int tokens = static_cast<int>(x.size()) / channels;
  return generate(divide_up(tokens * up, down) * channels, [&](int i) {
    const int time = i / channels * down, end = std::min<int>(taps.size(), time + 1);
    const Number *h = taps.data(), *newest = x.data() + time / up * channels + i % channels;
    Number sum;
    for (int k = time % up; k < end; k += up, newest -= channels) sum += h[k] * *newest;
    return sum;
  });
}

Numbers to_q15(const Numbers& x, double divisor) {
  const auto part = [&](double v) { return std::clamp(std::floor(v / divisor + 0.5), -32768.0, 32767.0); };
  return each(x, [&](Number v) { return Number(part(v.real()), part(v.imag())); });
}

struct FirShape {
  int taps, up, down, channels, tokens;
};

Row fir_row(Element element, FirShape shape, const Numbers& taps) {
  const auto [count, up, down, channels, tokens] = shape;
  const Numbers x = samples(element, tokens * channels), y = upfirdn(taps, x, up, down, channels);
  return {"fir",
          fmt::format("{{up: {}, down: {}, taps: {}}}", up, down, listed(taps)),
          input(element, x, channels),
          {{"out", is_q15(element) ? to_q15(y, 32768) : y}},
          is_q15(element)           ? 0
          : element == Element::f64 ? 1e-13
                                    : 2e-6};
}

void add_fir(Rows& rows) {
  const FirShape shapes[] = {
      {1, 1, 1, 1, 100},     {3, 1, 1, 1, 531},       {67, 1, 1, 1, 700},    {21, 1, 1, 3, 200},
      {9, 1, 1, 37, 40},     {128, 1, 10, 1, 3001},   {47, 3, 2, 1, 601},    {160, 5, 7, 1, 1500},
      {2, 5, 1, 1, 90},      {40, 2, 3, 3, 400},      {19, 4, 6, 35, 50},    {400, 1, 97, 1, 2500},
      {90, 1, 61, 5, 900},   {700, 160, 147, 1, 500}, {1100, 1, 1, 1, 1500}, {500, 1, 1, 2, 2300},
      {1500, 2, 3, 1, 7000}, {75, 1, 3, 1, 1000},     {301, 1, 1, 1, 4500},  {1300, 3, 5, 2, 1500}};
  for (const FirShape shape : shapes) {
    for (const Element element : {Element::f32, Element::complex, Element::f64})
      rows.push_back(fir_row(element, shape, noise(shape.taps, 2)));
    for (const Element element : {Element::f32, Element::complex})
      rows.push_back(fir_row(element, shape, complex_noise(shape.taps, 2)));
    rows.push_back(fir_row(Element::i16, shape, whole_noise(shape.taps, -32768, 32767)));
    rows.push_back(fir_row(Element::complex16, shape, whole_noise(shape.taps, -900, 900)));
  }
  for (const FirShape shape : {FirShape{2000, 1, 1, 3, 700}, {3001, 2, 3, 1, 2000}, {9000, 1, 1, 1, 3000}})
    rows.push_back(fir_row(Element::f32, shape, noise(shape.taps, 2)));

  for (const Element element : {Element::i16, Element::complex16})
    for (const int down : {1, 2, 3, 4, 5})
      for (const int largest : {100, 1500, 9000})
        rows.push_back(fir_row(element, {99, 1, down, 1, 700}, whole_noise(99, -largest, largest)));

  const Numbers x = samples(Element::i16, 300);
  for (const Numbers& taps : {Numbers{1}, {1, -1}, {0.25, 0.5, 0.25}, {2.5, -0.125}})
    rows.push_back(
        {"fir", "{taps: " + listed(taps) + "}", input(Element::i16, x, 1), {{"out", to_q15(upfirdn(taps, x), 1)}}});
  rows.push_back(
      {"fir", "{taps: [-32768, -32768]}", input(Element::i16, Numbers(70, -32768), 1), {{"out", Numbers(70, 32767)}}});
}

Numbers sosfilt(const Sections& sections, Numbers x, int channels) {
  for (const auto& [b0, b1, b2, a0, a1, a2] : sections) {
    Numbers first(channels), second(channels);
    for (std::size_t i = 0; i < x.size(); ++i) {
      const Number in = x[i], out = b0 / a0 * in + first[i % channels];
      first[i % channels] = (b1 * in - a1 * out) / a0 + second[i % channels];
      second[i % channels] = (b2 * in - a2 * out) / a0;
      x[i] = out;
    }
  }
  return x;
}

void add_iir(Rows& rows) {
  const Sections one_pole{{0.108, 0, 0, 2, -1.892, 0}}, three(3, {0.2, 0.4, 0.2, 1, -0.4, 0.2});
  const Sections narrow(2, {1e-5, 2e-5, 1e-5, 1, -1.99396, 0.994});
  Sections many;
  for (int k = 0; k < 19; ++k) many.push_back({0.8, 0.01 * k, 0.1, 1, -0.02 * k, 0.15});
  for (const Sections& sections : {one_pole, three, narrow, many}) {
    std::string text;
    for (const auto& section : sections) text += listed({section.begin(), section.end()}) + ", ";
    for (const auto& [element, channels] : {std::pair{Element::f32, 1},
                                            {Element::complex, 1},
                                            {Element::f32, 23},
                                            {Element::f64, 3},
                                            {Element::i16, 1},
                                            {Element::i16, 19},
                                            {Element::complex16, 1},
                                            {Element::complex16, 2}}) {
      const Numbers x = samples(element, channels > 3 ? 150 * channels : 2400), y = sosfilt(sections, x, channels);
      Row row{"iir",
              "{sections: [" + text + "]}",
              input(element, x, channels),
              {{"out", y}},
              element == Element::f64 ? 1e-10 : 2e-6};
      if (is_q15(element)) {
        double peak = 0;
        for (const Number value : row.expected["out"] = to_q15(y, 1)) peak = std::max(peak, std::abs(value));
        row.tolerance = 1.5 / peak;
      }
      rows.push_back(row);
    }
  }
  const Numbers x = complex_noise(900);
  for (const auto& [parameters, r] :
       {std::pair{"{length: 20}", std::exp(-0.05)}, {"{cutoff: 24}", std::exp(-pi / 1000)}})
    rows.push_back({"dc_block",
                    parameters,
                    {{"in", complexes(x)}},
                    {{"out", sosfilt({{(1 + r) / 2, -(1 + r) / 2, 0, 1, -r, 0}}, x, 1)}},
                    2e-6});
}

/// A slow tone that fades in and out, which is nearly band-limited, so it can be sampled at either rate.
void add_resample(Rows& rows) {
  struct Case {
    double rate, to;
    Element element;
    int channels;
  };
  for (const Case& c : {Case{48000, 48000, Element::f32, 1},
                        {44100, 48000, Element::f32, 2},
                        {48000, 32000, Element::f64, 1},
                        {8000, 48000, Element::complex, 1},
                        {44100, 48001, Element::f32, 1},
                        {48001, 20000, Element::f32, 6},
                        {2.4e6, 48000, Element::complex, 1},
                        {1e6, 44100, Element::f32, 3},
                        {1e6, 3e4 * pi, Element::f32, 17},
                        {44100, 48000, Element::i16, 1},
                        {44100, 48001, Element::complex16, 1},
                        {48001, 20000, Element::i16, 3},
                        {1e6, 44100, Element::complex16, 2}}) {
    const double lower = std::min(c.rate, c.to);
    const int count = static_cast<int>(200 * c.rate / lower) + 1;
    const auto sampled = [&](double rate, int tokens) {
      return generate(tokens * c.channels, [&](int i) {
        const int token = i / c.channels;
        const double time = token * lower / rate;
        const Number z = std::polar(std::exp(-std::pow((time - 100) / 25, 2)), 2 * time + i % c.channels);
        return (c.element == Element::complex || c.element == Element::complex16 ? z : z.real()) *
               (is_q15(c.element) ? 32000.0 : 1);
      });
    };
    const Numbers x = sampled(c.rate, count);
    rows.push_back({"resample",
                    fmt::format("{{to: {}}}", c.to),
                    input(c.element, is_q15(c.element) ? to_q15(x, 1) : x, c.channels, c.rate),
                    {{"out", sampled(c.to, static_cast<int>(std::ceil(count * c.to / c.rate)))}},
                    1e-4});
  }
}

void add_matched_filters(Rows& rows) {
  const Numbers x = complex_noise(900), pattern = complex_noise(13, 2);
  const Numbers taps = each({pattern.rbegin(), pattern.rend()}, [](Number v) { return std::conj(v); });
  rows.push_back(
      {"correlate", "{pattern: " + listed(pattern) + "}", {{"in", complexes(x)}}, {{"out", upfirdn(taps, x)}}, 1e-6});
  const Numbers compressed = generate(900, [&](int i) {
    Number sum;
    for (int k = 0; k < 13 && i % 50 + k < 50; ++k) sum += std::conj(pattern[k]) * x[i + k];
    return sum;
  });
  rows.push_back({"pulse_compress",
                  "{pulse: " + listed(pattern) + "}",
                  {{"in", complexes(x).shaped({2, 50})}},
                  {{"out", compressed}},
                  1e-6});
}

void add_moving_average(Rows& rows) {
  for (const auto& [count, channels] : {std::pair{1, 1}, {7, 1}, {150, 1}, {101, 2}, {70, 3}, {40, 11}})
    for (const Element element : {Element::f32, Element::complex, Element::f64}) {
      const Numbers x = samples(element, 500 * channels);
      rows.push_back({"moving_average",
                      fmt::format("{{seconds: {}}}", count / 48000.0),
                      input(element, x, channels),
                      {{"out", upfirdn(Numbers(count, 1.0 / count), x, 1, 1, channels)}},
                      1e-6});
    }
}

void add_channelize(Rows& rows) {
  const Numbers x = complex_noise(703), taps = noise(50, 2);
  for (const auto& [channels, down] : {std::pair{16, 16}, {3, 2}, {10, 13}, {2, 2}, {5, 5}, {11, 11}, {4, 8}}) {
    Numbers y(divide_up(703, down) * channels);
    for (int k = 0; k < channels; ++k) {
      const double step = -2 * pi * k / channels;
      const Numbers band =
          upfirdn(taps, generate(703, [&](int n) { return x[n] * std::polar(1.0, step * n); }), 1, down);
      for (std::size_t n = 0; n < band.size(); ++n) y[n * channels + k] = band[n];
    }
    rows.push_back({"channelize",
                    fmt::format("{{channels: {}, down: {}, taps: {}}}", channels, down, listed(taps)),
                    {{"in", complexes(x)}},
                    {{"out", y}},
                    1e-6});
  }
}

}  // namespace

JIG_ROWS(rows) {
  for (const auto add : {add_fir, add_iir, add_resample, add_matched_filters, add_moving_average, add_channelize})
    add(rows);
}
