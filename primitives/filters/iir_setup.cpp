// Chooses the numbers that a cascade is computed in.
#include <algorithm>
#include <cmath>
#include <complex>
#include <utility>
#include <valarray>
#include <vector>

#include "primitives/filters/iir_box.hpp"

namespace weir::boxes {
namespace {

using namespace kernels;
using Sections = std::vector<Section<double>>;

/// The pole of the larger magnitude.
std::complex<double> outer_pole(const Section<double>& section) {
  const auto root = std::sqrt(std::complex<double>(section.a1 * section.a1 - 4 * section.a2));
  return (section.a1 < 0 ? root - section.a1 : -root - section.a1) / 2.0;
}

template <class Real> Section<Real> rounded(const Section<double>& s) {
  return {Real(s.b0), Real(s.b1), Real(s.b2), Real(s.a1), Real(s.a2)};
}

template <class Real> std::vector<float> respond(const Sections& sections, std::vector<float> x) {
  std::vector<Section<Real>> stages;
  for (const auto& section : sections) stages.push_back(rounded<Real>(section));
  std::vector<Real> state(section_state * stages.size());
  cascade<float, Real>({stages.data(), static_cast<int>(stages.size())}, state.data(), 1, x.data(), x.data(), x.size());
  return x;
}

/// Poles well inside the circle settle within a short trial, which then shows what order and scaling do to rounding.
bool floats_are_true(const Sections& sections) {
  constexpr double largest_radius = 0.98, tolerance = 1e-6, least_gain = 1e-15;
  double gain = 1;
  for (const auto& s : sections) {
    gain *= std::abs(s.b0) + std::abs(s.b1) + std::abs(s.b2);
    if (std::abs(outer_pole(s)) > largest_radius || gain < least_gain || gain > 1 / least_gain) return false;
  }
  std::vector<float> noise(1024);
  std::uint32_t seed = 1;
  for (float& x : noise) x = static_cast<float>((seed = seed * 1664525 + 1013904223) >> 8) * 0x1p-23F - 0.75F;
  const auto rough = respond<float>(sections, noise), exact = respond<double>(sections, noise);
  float peak = 0;
  for (const float y : exact) peak = std::max(peak, std::abs(y));
  return std::ranges::equal(rough, exact, [&](float a, float b) { return std::abs(a - b) <= tolerance * peak; });
}

/// A first-order section, with the same factor above and below, so that no output waits for the one before it.
Section<double> in_two_chains(const Section<double>& s) {
  return {s.b0, s.b1 - s.a1 * s.b0, -s.a1 * s.b1, 0, -s.a1 * s.a1};
}

/// How much of the range of Q15 sections any input may fill. The rest is for rounding.
constexpr double fullest = 0.98;
/// Beyond this, more fractional bits would be of no use.
constexpr int longest_shift = 24;

int to_q31(double value) { return static_cast<int>(std::clamp(std::round(value * 0x1p31), -0x1p31 + 1, 0x1p31 - 1)); }

/// The fractional bits that a result of at most `largest` times the input can have beyond Q15; -1 if it cannot fit.
int spare_bits(double largest) {
  const double bits = q15_input_shift + std::floor(std::log2(fullest / largest));
  return bits >= 0 ? static_cast<int>(std::min<double>(bits, longest_shift)) : -1;
}

StateSpace<double> in_state_space(const Section<double>& s) {
  const double decay = -s.a1 / 2, coupling = decay * decay - s.a2, x_to_s = s.b1 - s.a1 * s.b0;
  const double t_to_s = std::max(std::sqrt(std::abs(coupling)), (1 - std::abs(outer_pole(s))) / 2);
  return {decay, t_to_s, coupling / t_to_s, x_to_s, (s.b2 - s.a2 * s.b0 + decay * x_to_s) / t_to_s, s.b0, 0};
}

/// The most that any input can make a section's output and its states. Each is the sum of magnitudes in its response.
struct Reach {
  double y = 0, s = 0, t = 0;
};

/// Passes an impulse response through a section, and lengthens it until that has died away.
Reach pass_through(const StateSpace<double>& c, double radius, std::vector<double>& response) {
  Reach reach;
  double s = 0, t = 0;
  for (std::size_t n = 0; n < response.size(); ++n) {
    const double x = response[n], y = response[n] = s + c.x_to_y * x;
    t = c.decay * t + c.s_to_t * std::exchange(s, c.decay * s + c.t_to_s * t + c.x_to_s * x) + c.x_to_t * x;
    reach.y += std::abs(y), reach.s += std::abs(s), reach.t += std::abs(t);
    if (n + 1 == response.size() && std::abs(s) + std::abs(t) > 1e-7 * (1 - radius) * reach.y) response.push_back(0);
  }
  return reach;
}

/// Rounding between two sections is as loud as the peak gain before them times that after. Each next section is the one
/// that keeps this least.
Sections in_quiet_order(const Sections& sections) {
  constexpr int grid = 128;
  std::vector<std::complex<double>> delays;
  for (int k = 0; k <= grid; ++k) delays.push_back(std::polar(1.0, pi * k / grid));
  for (std::size_t k = 0; k < sections.size(); k += 1 + sections.size() / grid)
    delays.push_back(std::polar(1.0, std::arg(outer_pole(sections[k]))));

  using LogGains = std::valarray<double>;
  LogGains before(delays.size()), after = before;
  std::vector<std::pair<Section<double>, LogGains>> left;
  for (const auto& s : sections) {
    LogGains& gains = left.emplace_back(s, before).second;
    std::ranges::transform(delays, std::begin(gains), [&](auto z) {
      return std::log(std::abs((s.b0 + (s.b1 + s.b2 * z) * z) / (1.0 + (s.a1 + s.a2 * z) * z)) + 1e-100);
    });
    after += gains;
  }
  Sections ordered;
  while (!left.empty()) {
    const auto next = std::ranges::min_element(
        left, {}, [&](const auto& each) { return (before + each.second).max() + (after - each.second).max(); });
    before += next->second, after -= next->second;
    ordered.push_back(next->first);
    left.erase(next);
  }
  return ordered;
}

/// Shares out the gain so that each section's numbers can just fill their range, whatever the rows were.
void quantise(const Sections& sections, Q15Section* stages) {
  std::vector<double> response{1};
  double owed = 1;
  for (const auto& section : sections) {
    const StateSpace<double> c = in_state_space(section);
    const Reach reach = pass_through(c, std::abs(outer_pole(section)), response);
    const double largest =
        std::max({reach.y, reach.s, reach.t, std::abs(c.x_to_s), std::abs(c.x_to_t), std::abs(c.x_to_y), 1e-100});
    const bool is_last = &section == &sections.back();
    const int shift =
        is_last ? spare_bits(largest * owed) : std::min(std::ilogb(largest / std::max(reach.y, 1e-100)), longest_shift);
    const double scale = is_last ? std::ldexp(owed, shift - q15_input_shift) : fullest / largest;
    *stages++ = {to_q31(c.decay),
                 to_q31(c.t_to_s),
                 to_q31(c.s_to_t),
                 to_q31(c.x_to_s * scale),
                 to_q31(c.x_to_t * scale),
                 to_q31(c.x_to_y * scale),
                 shift};
    const double gain = std::ldexp(scale, shift);
    for (double& x : response) x *= gain;
    owed /= gain;
  }
}

Q15Pole quantised_pole(const Section<double>& section) {
  // With this few bits in the pole, the taps of a very narrow filter are whole, and cancel the three poles it gains.
  const double pole = std::clamp(std::round(-section.a1 * 0x1p29), 1 - 0x1p29, 0x1p29 - 1) * 0x1p-29;
  const double tail = (section.b1 - section.a1 * section.b0) / (1 - std::abs(section.a1));
  const double feedback = std::pow(pole, Q15Pole::stride);
  Q15Pole fixed{{}, to_q31(feedback), spare_bits(std::abs(section.b0) + std::abs(tail) + 1e-100)};
  // Running totals are rounded, so that the taps add up to what they should.
  double total = 0, rounded_total = 0;
  for (int k = 0; k <= Q15Pole::stride; ++k) {
    total += k == 0 ? section.b0 : tail * (1 - std::abs(pole)) * std::pow(pole, k - 1);
    if (k == Q15Pole::stride) total -= section.b0 * feedback;
    fixed.taps[k] = to_q31(std::ldexp(total, fixed.shift - q15_input_shift) - rounded_total);
    rounded_total += fixed.taps[k] * 0x1p-31;
  }
  return fixed;
}

}  // namespace

template <class T> void IirBox<T>::prepare(Setup& setup, const double* rows, int count) {
  Sections sections;
  for (const double* row = rows; row != rows + 6 * count; row += 6)
    sections.push_back({row[0] / row[3], row[1] / row[3], row[2] / row[3], row[4] / row[3], row[5] / row[3]});
  const int64 width = setup[in].token.shape.elements() * parts_in<T>;
  const bool first_order = count == 1 && sections[0].b2 == 0 && sections[0].a2 == 0;
  if constexpr (Q15<T>) {
    setup.require(count <= 1024, in, "is Q15, which takes at most 1024 sections");
    for (const auto& section : sections)
      setup.require(std::abs(outer_pole(section)) < 1, in, "is Q15, so every pole must be inside the unit circle");
    if (first_order) {
      *setup.fill(precise_stages, 1) = quantised_pole(sections[0]);
      setup.reserve(precise_state, Q15Pole::stride * width);
      in.history = Q15Pole::stride;
      out.in_place = false;
    } else {
      double memory = 0;
      for (const auto& section : sections) memory += 1 / (1 - std::abs(outer_pole(section)));
      setup.require(memory <= 1e6, in,
                    "is Q15, so the sections' time constants cannot add up to over a million samples");
      quantise(in_quiet_order(sections), setup.fill(stages, count));
      setup.reserve(state, q15_section_state * count * width);
    }
    setup.require((first_order ? precise_stages[0].shift : stages[count - 1].shift) >= 0, in,
                  "is Q15, and the filter's gain is too high for that");
    setup.conduct.cost =
        first_order ? 0.3 * static_cast<double>(width) : 3.0 * static_cast<double>(divide_up<int64>(count * width, 8));
  } else {
    if (first_order && std::abs(sections[0].a1) < 1) sections[0] = in_two_chains(sections[0]);
    if (std::is_same_v<Part, float> && !floats_are_true(sections)) {
      std::ranges::copy(sections, setup.fill(precise_stages, count));
      setup.reserve(precise_state, section_state * count * width);
    } else {
      std::ranges::transform(sections, setup.fill(stages, count), rounded<Part>);
      setup.reserve(state, section_state * count * width);
    }
    setup.conduct.cost = 1.1 * static_cast<double>(divide_up<int64>(count * width, 8));
  }
}

template struct IirBox<float>;
template struct IirBox<complex>;
template struct IirBox<double>;
template struct IirBox<int16>;
template struct IirBox<complex16>;

}  // namespace weir::boxes
