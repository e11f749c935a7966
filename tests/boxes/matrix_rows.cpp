#include <numbers>

#include "tests/boxes/jig.hpp"

namespace weir::jig {
namespace {

/// A stream of matrices.
struct Matrices {
  int count;
  int rows;
  int columns;
  Numbers values = Numbers(count * rows * columns);

  Number& at(int token, int row, int column) { return values[(token * rows + row) * columns + column]; }
  Signal as(Element type) const { return signal(type, values).shaped({rows, columns}); }
  Signal as_vectors(Element type) const { return signal(type, values).shaped({rows * columns}); }

  Matrices adjoint() const {
    return {count, columns, rows, generate(count * rows * columns, [&](int i) {
              const int within = i % (rows * columns);
              return std::conj(values[i - within + within % rows * columns + within / rows]);
            })};
  }
  Matrices operator*(const Matrices& other) const {
    Matrices product{count, rows, other.columns};
    // Plain pointers and parts, since tests are not optimised.
    auto* sum = reinterpret_cast<double*>(product.values.data());
    const auto* a = reinterpret_cast<const double*>(values.data());
    for (int row = 0; row < count * rows; ++row, sum += 2 * other.columns) {
      const auto* b = reinterpret_cast<const double*>(&other.values[row / rows * columns * other.columns]);
      for (int k = 0; k < columns; ++k, a += 2)
        for (int j = 0; j < 2 * other.columns; j += 2, b += 2) {
          sum[j] += a[0] * b[0] - a[1] * b[1];
          sum[j + 1] += a[0] * b[1] + a[1] * b[0];
        }
    }
    return product;
  }
};

/// Small ones come often enough to lie at every alignment.
int count_for(int size) { return size < 100 ? 17 : 2; }

Matrices random(Element type, int count, int rows, int columns, int seed) {
  const int size = count * rows * columns;
  return {count, rows, columns, type == Element::f32 ? noise(size, seed) : complex_noise(size, seed)};
}

void add_products(std::vector<Row>& rows, Element type, int m, int k, int n) {
  const Matrices a = random(type, count_for(m + k + n), m, k, 1);
  const Matrices b = random(type, a.count, k, n, 2);
  const Numbers product = (a * b).values;
  const Signal right = n == 1 ? b.as_vectors(type) : b.as(type);
  const auto left = [&](const Matrices& given) { return m == 1 ? given.as_vectors(type) : given.as(type); };
  rows.push_back({"matmul", "{}", {{"in0", left(a)}, {"in1", right}}, {{"out", product}}, 2e-6});
  rows.push_back({"matmul", "{adjoint: true}", {{"in0", left(a.adjoint())}, {"in1", right}}, {{"out", product}}, 2e-6});
}

void add_covariance(std::vector<Row>& rows, Element type, int samples, int channels) {
  const Matrices x = random(type, count_for(samples + channels), samples, channels, 3);
  Matrices r = x.adjoint() * x;
  for (Number& value : r.values) value = std::conj(value) / static_cast<double>(samples);
  for (int token = 0; token < r.count; ++token) {
    Number trace = 0;
    for (int i = 0; i < channels; ++i) trace += r.at(token, i, i);
    for (int i = 0; i < channels; ++i) r.at(token, i, i) += 0.25 / channels * trace;
  }
  rows.push_back({"covariance", "{loading: 0.25}", {{"in", x.as(type)}}, {{"out", r.values}}, 2e-6});
}

void add_cholesky(std::vector<Row>& rows, Element type, int order) {
  Matrices l = random(type, count_for(order), order, order, 4);
  for (int token = 0; token < l.count; ++token)
    for (int i = 0; i < order; ++i)
      for (int j = i; j < order; ++j) l.at(token, i, j) = i == j ? 2 * std::sqrt(order) : 0;
  Matrices a = l * l.adjoint();
  if (order > 1) a.at(0, 0, order - 1) = 1e9;  // Never read.
  rows.push_back({"cholesky", "{}", {{"in", a.as(type)}}, {{"out", l.values}}, 2e-6});
  rows.back().may_refuse = true;
}

// The large entries lie off the diagonal, which is zero, so rows must be swapped.
void add_solve(std::vector<Row>& rows, Element type, int order, int columns) {
  Matrices a = random(type, count_for(order), order, order, 5);
  for (int token = 0; token < a.count; ++token)
    for (int i = 0; i < order; ++i) {
      a.at(token, i, i) = 0;
      a.at(token, i, (i + order / 3) % order) = 3 * std::sqrt(order);
    }
  const Matrices x = random(type, a.count, order, columns, 6);
  const Matrices b = a * x;
  rows.push_back({"solve",
                  "{}",
                  {{"in0", a.as(type)}, {"in1", columns == 1 ? b.as_vectors(type) : b.as(type)}},
                  {{"out", x.values}},
                  1e-5});
  rows.back().may_refuse = true;
}

}  // namespace

JIG_ROWS(rows) {
  for (const Element type : {Element::f32, Element::complex}) {
    for (const auto& [m, k, n] : {std::tuple{3, 3, 3},
                                  {2, 7, 5},
                                  {1, 37, 1},
                                  {1, 35, 19},
                                  {21, 37, 1},
                                  {19, 5, 23},
                                  {195, 197, 3},
                                  {3, 197, 195}})
      add_products(rows, type, m, k, n);
    for (const auto& [samples, channels] : {std::pair{5, 3}, {63, 7}, {401, 5}, {9, 195}})
      add_covariance(rows, type, samples, channels);
    for (const int order : {1, 3, 32, 37, 193, 197}) add_cholesky(rows, type, order);
    for (const auto& [order, columns] : {std::pair{1, 1}, {3, 1}, {16, 3}, {37, 5}, {9, 195}, {197, 1}})
      add_solve(rows, type, order, columns);
  }
  const Signal with_silence = floats({4, 0, 0, 16, 0, 0, 0, 0, 1, 0, 0, 4}).shaped({2, 2});
  rows.push_back({"cholesky", "{}", {{"in", with_silence}}, {{"out", {2, 0, 0, 4, 0, 0, 0, 0, 1, 0, 0, 2}}}});
  rows.back().may_refuse = true;
  rows.push_back({"solve",
                  "{}",
                  {{"in0", with_silence}, {"in1", floats(Numbers(6, 16)).shaped({2})}},
                  {{"out", {4, 1, 0, 0, 16, 4}}}});
  rows.back().may_refuse = true;
  // Half a wavelength apart, along x and along z.
  const double root3 = std::sqrt(3.0);
  const double half_turns[] = {0, root3 / 4, 0.5};
  rows.push_back(
      {"steering_vector",
       "{positions: [[0, 0, 0], [1, 0, 0], [0, 0, 1]], azimuth: 60, elevation: 30, frequency: 171.5, count: 9}",
       {},
       {{"out", generate(27, [&](int i) { return std::polar(1.0, std::numbers::pi * half_turns[i % 3]); })}},
       1e-6});

  const Numbers x = noise(300);
  rows.push_back({"pass", "{}", {{"in", floats(x)}}, {{"out", x}}});
  rows.push_back({"pass_c",
                  "{}",
                  {{"in", floats(x)}, {"c", ints(whole_noise(200, 0, 1))}},
                  {{"out", {x.begin(), x.begin() + 200}}}});
  rows.push_back({"reduce", "{op: add}", {{"in0", floats(x)}}, {{"out", x}}});
}

}  // namespace weir::jig
