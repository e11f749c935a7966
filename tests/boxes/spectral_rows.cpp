#include <algorithm>

#include "tests/boxes/jig.hpp"

namespace weir::jig {
namespace {

/// The first `bins` of each frame's transform, by its definition.
Numbers dft(const Numbers& x, int size, int bins, double sign = -1, double scale = 1) {
  const Numbers roots = generate(size, [&](int k) { return std::polar(scale, sign * 2 * pi * k / size); });
  return generate(static_cast<int>(x.size()) / size * bins, [&](int i) {
    Number sum;
    for (int n = 0; n < size; ++n) sum += x[i / bins * size + n] * roots[n * (i % bins) % size];
    return sum;
  });
}

void add_windows(std::vector<Row>& rows) {
  // scipy.signal.get_window(kind, 7)[:5]; the last two points mirror these.
  const std::map<std::string, Numbers> windows = {
      {"hann", {0, 0.1882551, 0.6112605, 0.9504844, 0.9504844}},
      {"hamming", {0.08, 0.2531947, 0.6423596, 0.9544457, 0.9544457}},
      {"blackman", {-0, 0.09045342, 0.459183, 0.9203636, 0.9203636}},
      {"blackmanharris", {6e-05, 0.03339172, 0.3328335, 0.8893698, 0.8893698}},
      {"nuttall", {0.0003628, 0.03777577, 0.3427276, 0.8918519, 0.8918519}},
      {"flattop", {-0.00042105, -0.03684078, 0.01070372, 0.7808739, 0.7808739}},
      {"rectangular", {1, 1, 1, 1, 1}},
      {"bartlett", {0, 0.2857143, 0.5714286, 0.8571429, 0.8571429}},
      {"triang", {0.125, 0.375, 0.625, 0.875, 0.875}},
      {"barthann", {0, 0.2116453, 0.6017008, 0.9280825, 0.9280825}},
      {"bohman", {0, 0.07072475, 0.437484, 0.9103685, 0.9103685}},
      {"cosine", {0.1950903, 0.5555702, 0.8314696, 0.9807853, 0.9807853}},
      {"lanczos", {0, 0.3484106, 0.7241015, 0.9667664, 0.9667664}},
      {"parzen", {0.00390625, 0.1054688, 0.4726562, 0.9179688, 0.9179688}},
      {"tukey", {0, 0.6112605, 1, 1, 1}},
      {"exponential", {0.03019738, 0.082085, 0.2231302, 0.6065307, 0.6065307}},
      {"taylor", {0.2793463, 0.5149599, 0.7973015, 0.9756107, 0.9756107}},
      {"kaiser, parameter: 8.6", {0.00133251, 0.09113651, 0.4596438, 0.9204616, 0.9204616}},
      {"gaussian, parameter: 1.5", {0.06572853, 0.2493522, 0.6065307, 0.9459595, 0.9459595}},
      {"chebwin, parameter: 60", {0.06847555, 0.3032192, 0.6868466, 1, 1}},
      {"general_hamming, parameter: 0.6", {0.2, 0.3506041, 0.6890084, 0.9603875, 0.9603875}},
  };
  const Numbers x = noise(70);
  for (const auto& [kind, first] : windows) {
    Numbers y = x;
    for (int i = 0; i < 70; ++i) y[i] *= first[i % 7 < 5 ? i % 7 : 7 - i % 7];
    rows.push_back({"window", "{kind: " + kind + "}", {{"in", floats(x).shaped({7})}}, {{"out", y}}, 1e-6});
  }
  const auto hann = [](const Numbers& z, int period) {
    return generate(700, [&](int i) { return z[i] * std::pow(std::sin(pi * (i % 35) / period), 2); });
  };
  const Numbers z = complex_noise(700), q = whole_noise(700, -32768, 32767);
  rows.push_back({"window", "{}", {{"in", complexes(z).shaped({2, 35})}}, {{"out", hann(z, 35)}}, 2e-7});
  rows.push_back({"window", "{symmetric: true}", {{"in", complexes(z).shaped({35})}}, {{"out", hann(z, 34)}}, 2e-7});
  for (const Element type : {Element::i16, Element::complex16})
    rows.push_back({"window", "{}", {{"in", signal(type, q).shaped({35})}}, {{"out", hann(q, 35)}}, 4e-5});
}

void add_transforms(std::vector<Row>& rows) {
  for (const int n : {1, 2, 4, 8, 16, 32, 45, 67, 128}) {
    const Numbers z = complex_noise(20 * n), x = noise(20 * n);
    const int half = n / 2 + 1;
    for (const Signal& in : {complexes(z).shaped({n}), floats(x).shaped({2, n})}) {
      rows.push_back({"fft", "{}", {{"in", in}}, {{"out", dft(in.numbers(), n, n)}}, 1e-6});
      rows.push_back({"fft", "{inverse: true}", {{"in", in}}, {{"out", dft(in.numbers(), n, n, 1, 1.0 / n)}}, 1e-6});
    }
    const Numbers bins = dft(x, n, half);
    rows.push_back({"rfft", "{}", {{"in", floats(x).shaped({n})}}, {{"out", bins}}, 1e-6});
    rows.push_back(
        {"irfft", "{length: " + std::to_string(n) + "}", {{"in", complexes(bins).shaped({half})}}, {{"out", x}}, 1e-6});

    const auto turned = [&](const Numbers& v, int by) {
      return generate(20 * n, [&](int i) { return v[i / n * n + (i + by) % n]; });
    };
    const auto power = [&](Number v) { return std::norm(v) / (n * n); };
    rows.push_back({"fftshift", "{}", {{"in", complexes(z).shaped({n})}}, {{"out", turned(z, n - n / 2)}}});
    rows.push_back({"fftshift", "{inverse: true}", {{"in", floats(x).shaped({2, n})}}, {{"out", turned(x, n / 2)}}});
    rows.push_back({"power_spectrum", "{}", {{"in", floats(x).shaped({n})}}, {{"out", each(bins, power)}}, 2e-6});
    rows.push_back({"power_spectrum",
                    "{}",
                    {{"in", complexes(z).shaped({n})}},
                    {{"out", each(turned(dft(z, n, n), n - n / 2), power)}},
                    2e-6});
  }
  const Signal q = signal(Element::complex16, each(complex_noise(640), [](Number v) { return v * 32000.0; }));
  const Signal real_q = signal(Element::i16, whole_noise(640, -32768, 32767));
  for (const Signal& in : {q, real_q})
    rows.push_back(
        {"fft", "{}", {{"in", in.shaped({64})}}, {{"out", dft(in.numbers(), 64, 64, -1, 1 / 64.0)}}, 1.5e-4});
  const auto saturate = [](Number v) {
    return Number(std::clamp(v.real(), -32768.0, 32767.0), std::clamp(v.imag(), -32768.0, 32767.0));
  };
  rows.push_back({"fft",
                  "{inverse: true}",
                  {{"in", q.shaped({10})}},
                  {{"out", each(dft(q.numbers(), 10, 10, 1), saturate)}},
                  2e-5});
}

/// Triangles between these edges, over 101 bins that are 40 Hz apart.
Numbers triangles(const Numbers& x, const std::vector<double>& edges, bool unit_area) {
  const int bands = static_cast<int>(edges.size()) - 2;
  return generate(static_cast<int>(x.size()) / 101 * bands, [&](int i) {
    const double* edge = &edges[i % bands];
    Number sum;
    for (int k = 0; k < 101; ++k) {
      const double rising = (40 * k - edge[0]) / (edge[1] - edge[0]),
                   falling = (edge[2] - 40 * k) / (edge[2] - edge[1]);
      sum += x[i / bands * 101 + k] * std::max(std::min(rising, falling), 0.0);
    }
    return unit_area ? sum * 2.0 / (edge[2] - edge[0]) : sum;
  });
}

void add_speech(std::vector<Row>& rows) {
  const Numbers x = noise(1010), z = complex_noise(300);
  const auto level = [](double factor) {
    return [=](Number v) { return std::max(factor * std::log10(std::abs(v)), -30.0); };
  };
  const Numbers powers = each(x, [](Number v) { return std::max(v.real(), 0.0); });
  rows.push_back({"decibels", "{floor: -30}", {{"in", floats(x)}}, {{"out", each(powers, level(10))}}, 1e-6});
  rows.push_back(
      {"decibels", "{floor: -30, amplitude: true}", {{"in", floats(x)}}, {{"out", each(x, level(20))}}, 1e-6});
  rows.push_back({"decibels", "{floor: -30}", {{"in", complexes(z)}}, {{"out", each(z, level(20))}}, 1e-6});

  std::vector<double> htk, slaney;
  for (int k = 0; k < 14; ++k) {
    htk.push_back(800 * std::pow(4700.0 / 800, k / 13.0) - 700);
    const double mels = k / 13.0 * (15 + 27 * std::log(4) / std::log(6.4));
    slaney.push_back(mels < 15 ? mels * 200 / 3 : 1000 * std::pow(6.4, (mels - 15) / 27));
  }
  const Signal bins = floats(x).shaped({101}).at(100, 8000);
  rows.push_back({"mel", "{bands: 12, low: 100}", {{"in", bins}}, {{"out", triangles(x, htk, false)}}, 1e-6});
  rows.push_back({"mel", "{bands: 12, style: slaney}", {{"in", bins}}, {{"out", triangles(x, slaney, true)}}, 1e-6});

  const Numbers cosines = generate(130, [&](int i) {
    Number sum;
    for (int n = 0; n < 101; ++n) sum += x[i / 13 * 101 + n] * std::cos(pi * (i % 13) * (2 * n + 1) / 202);
    return sum * std::sqrt((i % 13 == 0 ? 1.0 : 2.0) / 101);
  });
  rows.push_back({"dct", "{count: 13}", {{"in", bins}}, {{"out", cosines}}, 1e-6});
}

}  // namespace
}  // namespace weir::jig

JIG_ROWS(rows) {
  weir::jig::add_windows(rows);
  weir::jig::add_transforms(rows);
  weir::jig::add_speech(rows);
}
