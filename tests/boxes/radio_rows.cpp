#include <doctest/doctest.h>

#include <algorithm>

#include "tests/boxes/jig.hpp"

namespace {

using namespace weir;
using namespace weir::jig;

Number turn(double turns) { return std::polar(1.0, 2 * pi * turns); }
double step_for(double seconds) { return 1 - std::exp(-1 / (48000 * seconds)); }
double sign_of(Number bit) { return 2 * bit.real() - 1; }

/// Checks elements `first` to `last` of `out`, for boxes that take time to settle.
auto settles_to(int first, int last, double tolerance, const std::function<Number(int)>& expected) {
  return [=](const Signals& outputs) {
    const Numbers got = outputs.at("out").numbers();
    REQUIRE(std::ssize(got) >= last);
    double worst = 0;
    for (int i = first; i < last; ++i) worst = std::max(worst, std::abs(got[i] - expected(i)));
    CHECK(worst <= tolerance);
  };
}

void add_levels(std::vector<Row>& rows) {
  const Numbers z = complex_noise(3000);
  const Numbers swelling = generate(3000, [&](int i) { return z[i] * (i / 500 % 2 == i % 2 ? 1.0 : 0.01); });
  for (const Signal& in : {complexes(swelling), floats(swelling)}) {
    const Numbers x = in.numbers();
    double powers[2] = {};
    const Numbers held = generate(3000, [&](int i) {
      double& p = powers[i % 2];
      p += (std::norm(x[i]) - p) * step_for(std::norm(x[i]) > p ? 1e-4 : 1e-3);
      return x[i] * std::min(0.5 / std::sqrt(p), 30.0);
    });
    rows.push_back({"agc",
                    "{level: 0.5, attack: 1e-4, decay: 1e-3, max_gain: 30}",
                    {{"in", in.shaped({2})}},
                    {{"out", held}},
                    1e-5});

    double p[2] = {};
    bool open[2] = {};
    const Numbers gated = generate(3000, [&](int i) {
      p[i % 2] += (std::norm(x[i]) - p[i % 2]) * step_for(5e-4);
      open[i % 2] = 10 * std::log10(p[i % 2]) > (open[i % 2] ? -16 : -10);
      return open[i % 2] ? x[i] : 0;
    });
    rows.push_back({"squelch", "{level: -10, hysteresis: 6, time: 5e-4}", {{"in", in.shaped({2})}}, {{"out", gated}}});
    const auto first_channel = [](const Numbers& both) { return generate(1500, [&](int i) { return both[2 * i]; }); };
    rows.push_back({"squelch",
                    "{level: -10, hysteresis: 6, time: 5e-4}",
                    {{"in", signal(in.stream.token.element, first_channel(x))}},
                    {{"out", first_channel(gated)}}});
  }
  const Numbers uneven = generate(900, [](int i) { return (i % 3 + 1) / 1024.0; });
  rows.push_back({"squelch",
                  "{level: 8, relative: true, time: 1e-3}",
                  {{"in", floats(uneven).shaped({3})}},
                  {},
                  0,
                  settles_to(150, 900, 0, [=](int i) { return i % 3 == 2 ? uneven[i] : 0; })});

  const Numbers padded = generate(3050, [&](int i) { return i < 3000 ? z[i] : 0; });
  rows.push_back({"trail", "{tokens: 25}", {{"in", complexes(z).shaped({2})}}, {{"out", padded}}});
}

void add_analogue(std::vector<Row>& rows) {
  const Numbers x = noise(1000);
  rows.push_back({"am_mod",
                  "{depth: 0.5}",
                  {{"in", floats(x)}},
                  {{"out", each(x, [](Number v) { return 1.0 + 0.5 * v; })}},
                  1e-7});
  const auto voice = [](int n) { return 0.5 * turn(n / 16.0).imag(); };
  const Numbers am = generate(4000, [&](int n) { return 0.01 * (1 + voice(n)) * turn(0.013 * n); });
  rows.push_back({"am_demod", "{}", {{"in", complexes(am)}}, {}, 0, settles_to(500, 4000, 0.01, voice)});
  double sum = 0;
  const Numbers fm = generate(1000, [&](int n) { return turn(0.75 * (sum += x[n].real())); });
  rows.push_back({"fm_mod", "{deviation: 36000}", {{"in", floats(x)}}, {{"out", fm}}, 2e-5});

  const auto carrier = [](int n) { return turn(0.3 - n * 200.0 / 48000); };
  const Numbers hiss = complex_noise(4000);
  const Numbers weak = generate(4000, [&](int n) { return 1e-3 * (carrier(n) + 0.1 * hiss[n]); });
  rows.push_back({"pll", "{bandwidth: 300}", {{"in", complexes(weak)}}, {}, 0, settles_to(2000, 4000, 0.03, carrier)});
}

void add_psk(std::vector<Row>& rows) {
  for (const int size : {1, 2, 3}) {
    const int order = 1 << size;
    const std::string named = "{order: " + std::to_string(order);
    const Numbers steps = whole_noise(3000, 0, order - 1), hiss = complex_noise(3000);
    const Numbers bits = generate(3000 * size, [&](int i) {
      const int k = static_cast<int>(steps[i / size].real());
      return (k ^ k >> 1) >> (size - 1 - i % size) & 1;
    });
    for (const bool differential : {true, false}) {
      double k = 0;
      const Numbers points = generate(3000, [&](int n) {
        k = steps[n].real() + (differential ? k : 0);
        return turn(k / order + (order == 4 ? 0.125 : 0));
      });
      const std::string parameters = named + (differential ? ", differential: true}" : "}");
      rows.push_back({"psk_mod", parameters, {{"in", ints(bits)}}, {{"out", points}}, 1e-6});
      const Numbers heard = generate(3000, [&](int n) { return 3.0 * points[n] + 0.3 * hiss[n]; });
      rows.push_back({"psk_demod", parameters, {{"in", complexes(heard)}}, {{"out", bits}}});
      if (differential) continue;
      const Numbers turning = generate(3000, [&](int n) { return points[n] * turn(0.03 + n * 20.0 / 48000); });
      rows.push_back({"costas",
                      named + ", bandwidth: 500}",
                      {{"in", complexes(turning)}},
                      {},
                      0,
                      settles_to(1000, 3000, 1e-3, [=](int n) { return points[n]; })});
    }
  }
}

void add_symbols(std::vector<Row>& rows) {
  const Numbers bits = whole_noise(1001, 0, 1);
  // Raised-cosine steps between symbols, from a clock that is 1% fast. Symbol k is centred on t = k + 0.5.
  const auto wave = [&](int n) {
    const double t = std::max(0.0, n * 1.01 * 9000 / 48000 - 0.5);
    const int k = static_cast<int>(t);
    return sign_of(bits[k]) + (sign_of(bits[k + 1]) - sign_of(bits[k])) * (1 - std::cos(pi * (t - k))) / 2;
  };
  rows.push_back({"symbol_sync",
                  "{baud: 9000}",
                  {{"in", floats(generate(5200, [&](int n) { return wave(n) + 3; }))}},
                  {},
                  0,
                  settles_to(40, 950, 0.05, [=](int k) { return sign_of(bits[k]) + 3; })});
  rows.push_back(
      {"symbol_sync",
       "{baud: 9000}",
       {{"in", complexes(generate(10400, [&](int i) { return wave(i / 2) * turn(i % 2 / 3.0); })).shaped({2})}},
       {},
       0,
       settles_to(80, 1900, 0.05, [=](int i) { return sign_of(bits[i / 2]) * turn(i % 2 / 3.0); })});

  const auto level = [=](int k) { return sign_of(bits[k]); };
  const Numbers offset = generate(1000, [&](int k) { return level(k) + 5; });
  rows.push_back({"level_slicer",
                  "{spans: [32], sharpen: [0, 0.125]}",
                  {{"in", floats(offset)}},
                  {},
                  0,
                  settles_to(1400, 1990, 0.15,
                             [=](int i) { return level(i / 2) - i % 2 * (level(i / 2 - 1) + level(i / 2 + 1)) / 8; })});

  const Numbers z = complex_noise(500);
  const Numbers filtered = generate(1000, [&](int i) {
    Number sum;
    for (int m = std::max(-4, -(i / 2)); m <= std::min(4, 499 - i / 2); ++m)
      sum += z[i / 2 + m] * turn((i % 2 == 0 ? 2000.0 : -3000.0) * m / 48000) * (std::abs(m) == 4 ? 0.5 : 1.0);
    return sum / 8.0;
  });
  rows.push_back(
      {"fsk_filters", "{tones: [-2000, 3000], baud: 6000}", {{"in", complexes(z)}}, {{"out", filtered}}, 1e-6});

  // In every ninth symbol the wrong tone is the stronger, in the opposite phase: only a slicer with memory is right.
  Numbers tones(2000);
  double phase = 0;
  const auto misleads = [](int k) { return k % 9 == 8 && k < 990; };
  for (int k = 0; k < 1000; ++k) {
    const int bit = static_cast<int>(bits[k].real());
    tones[2 * k + bit] = turn(phase + sign_of(bits[k]) * 5 / 24);
    tones[2 * k + 1 - bit] = misleads(k) ? -1.1 * turn(phase - sign_of(bits[k]) * 5 / 24) : 0;
    phase += sign_of(bits[k]) * 5 / 12;
  }
  const Numbers guesses =
      generate(2000, [&](int i) { return i % 2 == 0 && misleads(i / 2) ? 1.0 - bits[i / 2] : bits[i / 2]; });
  rows.push_back({"fsk_slicer",
                  "{tones: [-500, 500], memories: [0, 0.7]}",
                  {{"in", complexes(tones).shaped({2}).at(1200)}},
                  {{"out", guesses}}});
}

void add_bursts(std::vector<Row>& rows) {
  const std::string burst = "1010000101000000100110010110";
  Numbers envelope(1500 + 2 * burst.size(), 0.125);
  const auto between = [&](double t) {
    const auto at = [&](std::size_t n) { return n < envelope.size() ? envelope[n].real() : 0.0; };
    return std::lerp(at(static_cast<std::size_t>(t)), at(static_cast<std::size_t>(t) + 1), t - std::floor(t));
  };
  Numbers cut;
  for (const int start : {61, 700, 1500}) {
    for (std::size_t chip = 0; chip < burst.size(); ++chip)
      if (burst[chip] == '1') envelope[start + 2 * chip] = 1;
    for (int i = 0; i < 12 * 8; ++i) cut.emplace_back(between(start + 2 * (16 + (i >> 3)) + 1.1 * (i % 8 / 3.5 - 1)));
  }
  rows.push_back({"burst_search",
                  "{pattern: '10100001 01000000', chip_rate: 24000, skip: 16, chips: 12, contrast: 3}",
                  {{"in", floats(envelope)}},
                  {{"out", cut}},
                  1e-6});

  const Numbers x = each(noise(10 * 12 * 8), [](Number v) { return std::abs(v); });
  const Numbers soft = generate(10 * 6 * 8, [&](int i) {
    const auto chip = [&](int n) { return x[i / 48 * 96 + 8 * n + i % 8].real(); };
    double limit = 0, forward = 0, backward = 0;
    for (int n = 0; n < 12; ++n) limit += 0.3 * chip(n) / 12;
    const int bit = i / 8 % 6;
    for (int n = 0; n < bit; ++n) forward = std::clamp(forward + chip(2 * n) - chip(2 * n + 1), -limit, limit);
    for (int n = 5; n > bit; --n) backward = std::clamp(backward + chip(2 * n) - chip(2 * n + 1), -limit, limit);
    return forward + backward + chip(2 * bit) - chip(2 * bit + 1);
  });
  rows.push_back({"manchester_slicer", "{leak: 0.3}", {{"in", floats(x).shaped({12, 8})}}, {{"out", soft}}, 1e-6});
}

}  // namespace

JIG_ROWS(rows) {
  add_levels(rows);
  add_analogue(rows);
  add_psk(rows);
  add_symbols(rows);
  add_bursts(rows);
}
