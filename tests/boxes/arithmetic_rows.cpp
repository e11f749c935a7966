#include <algorithm>
#include <cfloat>
#include <cmath>
#include <tuple>

#include "tests/boxes/jig.hpp"

namespace {

using namespace weir;
using namespace weir::jig;
using Rows = std::vector<Row>;
using OfTwo = std::function<Number(Number, Number)>;

constexpr int n = 531;

Numbers each_pair(const Numbers& a, const Numbers& b, const OfTwo& formula) {
  return generate(n, [&](int i) { return formula(a[i], b[i]); });
}

Numbers each_real(const Numbers& x, const std::function<double(double)>& formula) {
  return each(x, [&](Number v) { return formula(v.real()); });
}

/// One element type: inputs that reach its limits, and how an exact result is fitted into it.
struct Type {
  Element element;
  Numbers a, b;
  std::function<double(double)> fit_part = [](double x) { return x; };
  double tolerance = 0;

  Numbers fit(const Numbers& x) const {
    return each(x, [&](Number v) { return Number(fit_part(v.real()), fit_part(v.imag())); });
  }
};

double saturated(double x) { return std::clamp(std::rint(x), -32768.0, 32767.0); }

Numbers q15_noise(int seed, bool is_complex) {
  Numbers x = each_pair(whole_noise(n, -32768, 32767, seed), whole_noise(n, -32768, 32767, seed + 9),
                        [&](Number re, Number im) { return Number(re.real(), is_complex ? im.real() : 0); });
  for (int i = 1; i < n; i += 2) x[i] = {std::trunc(x[i].real() / 300), std::trunc(x[i].imag() / 300)};
  x[0] = {-32768, is_complex ? -32768.0 : 0};
  return x;
}

std::vector<Type> all_types() {
  const auto same = [](double x) { return x; };
  return {{Element::f32, noise(n), noise(n, 2), same, 2e-7},
          {Element::complex, complex_noise(n), complex_noise(n, 2), same, 2e-7},
          {Element::f64, noise(n), noise(n, 2), same, 1e-15},
          {Element::i32, whole_noise(n, INT32_MIN, INT32_MAX), whole_noise(n, -(1 << 20), 1 << 20, 2),
           [](double x) { return static_cast<int>(static_cast<int64>(x)); }},
          {Element::i64, whole_noise(n, -(1LL << 40), 1LL << 40), whole_noise(n, -99, 99, 2)},
          {Element::i16, q15_noise(1, false), q15_noise(2, false), saturated},
          {Element::complex16, q15_noise(1, true), q15_noise(2, true), saturated},
          {Element::u8, whole_noise(n, 0, 255), whole_noise(n, 0, 255, 2),
           [](double x) { return static_cast<byte>(static_cast<int>(x)); }}};
}

void add_sums_and_products(Rows& rows) {
  for (const Type& type : all_types()) {
    const Signal a = signal(type.element, type.a);
    const Signal b = signal(type.element, type.b);
    const auto of_two = [&](const char* box, const OfTwo& formula) {
      rows.push_back({box,
                      "{}",
                      {{"in0", a}, {"in1", b}},
                      {{"out", type.fit(each_pair(type.a, type.b, formula))}},
                      type.tolerance});
    };
    of_two("add", std::plus());
    of_two("subtract", std::minus());
    of_two("multiply", std::multiplies());
    rows.push_back({"scale",
                    "{by: 3}",
                    {{"in", a}},
                    {{"out", type.fit(each(type.a, [](Number v) { return v * 3.0; }))}},
                    type.tolerance});
    rows.push_back({"offset",
                    "{by: 200}",
                    {{"in", a}},
                    {{"out", type.fit(each(type.a, [](Number v) { return v + 200.0; }))}},
                    type.tolerance});
    if (type.element == Element::i16 || type.element == Element::complex16) {
      of_two("multiply_q15", [](Number x, Number y) {
        const Number exact = x * y / 32768.0;
        return Number(std::floor(exact.real() + 0.5), std::floor(exact.imag() + 0.5));
      });
      rows.push_back(
          {"scale", "{by: -1.25}", {{"in", a}}, {{"out", type.fit(each(type.a, [](Number v) { return v * -1.25; }))}}});
    }
    if (type.element != Element::u8)
      rows.push_back({"abs",
                      "{}",
                      {{"in", a}},
                      {{"out", type.fit(each(type.a, [](Number v) { return std::abs(v); }))}},
                      type.element == Element::complex16 ? 4e-5 : type.tolerance});
    if (type.element != Element::u8 && type.element != Element::complex16)
      rows.push_back({"power",
                      "{}",
                      {{"in", b}},
                      {{"out", type.fit(each(type.b, [](Number v) { return std::norm(v); }))}},
                      type.tolerance});
  }
  const Numbers z = complex_noise(n);
  rows.push_back({"scale",
                  "{by: 1-2j}",
                  {{"in", complexes(z).shaped({3, 3})}},
                  {{"out", each(z, [](Number v) { return v * Number(1, -2); })}},
                  2e-7});
  rows.push_back({"add",
                  "{}",
                  {{"in0", floats({1e8, 1})}, {"in1", floats({-1e8, 2})}, {"in2", floats({1, 3})}},
                  {{"out", {1, 6}}}});
  rows.push_back(
      {"power", "{}", {{"in", signal(Element::complex16, {{3, 4}, {-32768, -32768}})}}, {{"out", {25, INT32_MAX}}}});
  for (const double unit : {0x1p100, 0x1p-100}) {
    rows.push_back({"abs", "{}", {{"in", complexes({{3 * unit, -4 * unit}})}}, {{"out", {5 * unit}}}});
    rows.push_back({"divide",
                    "{}",
                    {{"in0", complexes({{0, 4 * unit}})}, {"in1", complexes({{unit, unit}})}},
                    {{"out", {{2, 2}}}}});
  }
  for (const auto& [element, x, y] :
       {std::tuple{Element::f32, noise(n), noise(n, 2)}, {Element::complex, z, complex_noise(n, 2)}}) {
    rows.push_back({"divide",
                    "{}",
                    {{"in0", signal(element, x)}, {"in1", signal(element, y)}},
                    {{"out", each_pair(x, y, std::divides())}},
                    3e-7});
    rows.push_back(
        {"divide", "{}", {{"in0", signal(element, {0, 1})}, {"in1", signal(element, {0, 0})}}, {{"out", {0, 0}}}});
  }
}

void add_conversions(Rows& rows) {
  const Numbers edges{0.5,     1.5,    -2.5,    -0.75,  254.5,   255.5,    32767.5, -32769,
                      8388609, 0x1p31, -0x1p31, 0x1p62, -0x1p70, INFINITY, NAN};
  const Numbers x = generate(n, [&](int i) { return edges[i % edges.size()]; });
  const Numbers whole = whole_noise(n, -70000, 70000);
  for (const auto& [to, low, high] : {std::tuple{"byte", 0.0, 255.0},
                                      {"int16", -32768, 32767},
                                      {"complex16", -32768, 32767},
                                      {"int", INT32_MIN, INT32_MAX},
                                      {"int64", -0x1p63, 0x1p63}}) {
    const auto nearest = [low = low, high = high](double v) {
      return std::isnan(v) ? 0 : std::clamp(std::rint(v), low, high);
    };
    for (const auto& [from, input] :
         {std::pair{Element::f32, x}, {Element::f64, x}, {Element::i32, whole}, {Element::i64, whole}})
      rows.push_back({"convert",
                      std::string("{to: ") + to + "}",
                      {{"in", signal(from, input)}},
                      {{"out", each_real(input, nearest)}}});
  }
  for (const char* to : {"{to: float}", "{to: double}", "{to: complex}", "{to: int16}"})
    rows.push_back(
        {"convert", to, {{"in", signal(Element::u8, {0, 7, 255, 1}).shaped({2})}}, {{"out", {0, 7, 255, 1}}}});
  rows.push_back({"convert",
                  "{to: float}",
                  {{"in", signal(Element::f64, {1e300, -INFINITY, 0.1})}},
                  {{"out", {FLT_MAX, -INFINITY, 0.1F}}}});
  rows.push_back({"convert", "{to: complex16}", {{"in", complexes({{1.5, -1e9}})}}, {{"out", {{2, -32768}}}}});
}

void add_functions(Rows& rows) {
  const Numbers x = each_real(noise(n), [](double v) { return 8 * v; });
  const Numbers positive = each_real(x, [](double v) { return std::abs(v); });
  const auto function = [&](const char* box, const Numbers& input, double (*formula)(double),
                            const char* parameters = "{}") {
    rows.push_back({box, parameters, {{"in", floats(input)}}, {{"out", each_real(input, formula)}}, 4e-7});
  };
  function("sqrt", positive, std::sqrt);
  function("log", positive, std::log);
  function("log2", positive, std::log2);
  function("log10", positive, std::log10);
  function("pow", positive, [](double v) { return std::pow(v, 0.75); }, "{exponent: 0.75}");
  function("exp", x, std::exp);
  function("sin", x, std::sin);
  function("cos", x, std::cos);
  function("tanh", x, std::tanh);
  const Numbers quarters = each_real(whole_noise(n, -20, 20), [](double v) { return v / 4; });
  function("round", quarters, std::rint);
  function("floor", quarters, std::floor);
  function("ceil", quarters, std::ceil);
  function("sign", quarters, [](double v) { return v == 0 ? 0 : v / std::abs(v); });
  function("clip", x, [](double v) { return std::clamp(v, -1.0, 2.0); }, "{low: -1, high: 2}");
  rows.push_back(
      {"cis", "{}", {{"in", floats(x)}}, {{"out", each(x, [](Number v) { return std::polar(1.0, v.real()); })}}, 3e-7});

  const Numbers z = complex_noise(n);
  const Numbers w = complex_noise(n, 2);
  const Numbers re = each(z, [](Number v) { return v.real(); });
  const Numbers im = each(z, [](Number v) { return v.imag(); });
  rows.push_back({"real", "{}", {{"in", complexes(z)}}, {{"out", re}}});
  rows.push_back({"imag", "{}", {{"in", complexes(z)}}, {{"out", im}}});
  rows.push_back({"make_complex", "{}", {{"in0", floats(re)}, {"in1", floats(im)}}, {{"out", z}}});
  rows.push_back({"conj", "{}", {{"in", complexes(z)}}, {{"out", each(z, [](Number v) { return std::conj(v); })}}});
  constexpr double corners[] = {-32768, -32767, -1, 0, 1, 32767};
  const auto corner = [&](int i) { return Number(corners[i % 6], corners[i / 6 % 6]); };
  const Numbers left = generate(36 * 36, corner), right = generate(36 * 36, [&](int i) { return corner(i / 36); });
  for (const auto& [box, unit] : {std::pair{"multiply", 1.0}, {"multiply_q15", 32768.0}}) {
    const auto part = [unit](double x) { return std::clamp(std::floor(x / unit + 0.5), -32768.0, 32767.0); };
    const Numbers products = generate(
        36 * 36, [&](int i) { return Number(part((left[i] * right[i]).real()), part((left[i] * right[i]).imag())); });
    rows.push_back({box,
                    "{}",
                    {{"in0", signal(Element::complex16, left)}, {"in1", signal(Element::complex16, right)}},
                    {{"out", products}}});
  }
  rows.push_back({"conj", "{}", {{"in", signal(Element::complex16, {{1, -32768}})}}, {{"out", {{1, 32767}}}}});
  rows.push_back(
      {"angle", "{}", {{"in", complexes(z)}}, {{"out", each(z, [](Number v) { return std::arg(v); })}}, 2e-7});
  rows.push_back({"multiply_conj",
                  "{}",
                  {{"in0", complexes(z)}, {"in1", complexes(w)}},
                  {{"out", each_pair(z, w, [](Number a, Number b) { return a * std::conj(b); })}},
                  2e-7});
}

void add_decisions(Rows& rows) {
  const Numbers a = whole_noise(n, 0, 6);
  const Numbers b = whole_noise(n, 0, 6, 2);
  const auto of_two = [&](const char* box, Element element, int (*formula)(int, int)) {
    const auto on_numbers = [=](Number x, Number y) {
      return formula(static_cast<int>(x.real()), static_cast<int>(y.real()));
    };
    rows.push_back({box,
                    "{}",
                    {{"in0", signal(element, a)}, {"in1", signal(element, b)}},
                    {{"out", each_pair(a, b, on_numbers)}}});
  };
  for (const Element element : {Element::f32, Element::f64, Element::i32, Element::i16}) {
    of_two("greater", element, [](int x, int y) -> int { return x > y; });
    of_two("less", element, [](int x, int y) -> int { return x < y; });
    of_two("equal", element, [](int x, int y) -> int { return x == y; });
    of_two("maximum", element, [](int x, int y) { return std::max(x, y); });
    of_two("minimum", element, [](int x, int y) { return std::min(x, y); });
    rows.push_back(
        {"above", "{level: 3}", {{"in", signal(element, a)}}, {{"out", each_real(a, [](double v) { return v > 3; })}}});
    rows.push_back({"below", "{level: 2.5}", {{"in", signal(element, a)}}, {{"out", each_real(a, [](double v) {
                                                                               return v < 2.5;
                                                                             })}}});
  }
  for (const Element element : {Element::i32, Element::u8}) {
    of_two("bit_and", element, [](int x, int y) { return x & y; });
    of_two("bit_or", element, [](int x, int y) { return x | y; });
    of_two("bit_xor", element, [](int x, int y) { return x ^ y; });
    rows.push_back(
        {"logical_not", "{}", {{"in", signal(element, a)}}, {{"out", each_real(a, [](double v) { return v == 0; })}}});
  }
  const Numbers c = whole_noise(n, -1, 1, 3);
  for (const Element element : {Element::f32, Element::complex})
    rows.push_back({"where",
                    "{}",
                    {{"in0", signal(element, a)}, {"in1", signal(element, b)}, {"c", ints(c)}},
                    {{"out", generate(n, [&](int i) { return c[i] == 0.0 ? a[i] : b[i]; })}}});
}

}  // namespace

JIG_ROWS(rows) {
  add_sums_and_products(rows);
  add_conversions(rows);
  add_functions(rows);
  add_decisions(rows);
}
