#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>
#include <weir/harness.hpp>

#include "tests/boxes/jig.hpp"

namespace {

using namespace weir;
using namespace weir::jig;
using Rows = std::vector<Row>;
using Indices = std::vector<int>;

constexpr int zero = -1;

Indices range(int start, int stop, int step = 1) {
  Indices result;
  for (int i = start; step > 0 ? i < stop : i > stop; i += step) result.push_back(i);
  return result;
}

/// A stream of matrices.
struct Matrices {
  int height, width;
  Element element = Element::f32;
  int tokens = 9;
  Numbers all = whole_noise(tokens * height * width, -3000, 3000);

  Signal input() const { return signal(element, all).shaped({height, width}); }
  Number at(int token, int row, int column) const {
    return row == zero || column == zero ? 0 : all[(token * height + row) * width + column];
  }
  Numbers part(const Indices& rows, const Indices& columns) const {
    Numbers result;
    for (int token = 0; token < tokens; ++token)
      for (const int row : rows)
        for (const int column : columns) result.push_back(at(token, row, column));
    return result;
  }
  Numbers reduced(int axis, const std::function<double(const std::vector<double>&)>& formula) const {
    const int kept = axis == 0 ? width : height;
    return generate(tokens * kept, [&](int i) {
      std::vector<double> line(axis == 0 ? height : width);
      for (int k = 0; k < std::ssize(line); ++k)
        line[k] = (axis == 0 ? at(i / kept, k, i % kept) : at(i / kept, i % kept, k)).real();
      return formula(line);
    });
  }
};

Row with_shape(Row row, const Shape& shape) {
  row.verify = [=](const Signals& outputs) { CHECK((outputs.begin()->second.stream.token.shape == shape)); };
  return row;
}

void add_framing(Rows& rows) {
  const Numbers x = noise(1000);
  const auto frames = [&](int count, int size, int hop) {
    return generate(count * size,
                    [&](int i) { return i / size * hop + i % size < 1000 ? x[i / size * hop + i % size] : 0; });
  };
  const Signals in{{"in", floats(x)}};
  rows.push_back(with_shape({"frame", "{size: 48}", in, {{"out", frames(20, 48, 48)}}}, {48}));
  rows.push_back({"frame", "{size: 256, hop: 100}", in, {{"out", frames(8, 256, 100)}}});
  rows.push_back({"frame", "{size: 256, hop: 100, pad: true}", in, {{"out", frames(9, 256, 100)}}});
  rows.push_back({"frame", "{size: 200, hop: 100, pad: true}", in, {{"out", frames(9, 200, 100)}}});
  rows.push_back({"frame", "{size: 2, hop: 7}", in, {{"out", frames(143, 2, 7)}}});
  rows.push_back(
      {"unframe", "{}", {{"in", floats(x).shaped({10, 2}).at(100, 8000)}}, {{"out", x}}, 0, [](const Signals& outputs) {
         CHECK(outputs.at("out").stream.sample_rate == 8000);
         CHECK((outputs.at("out").stream.token.shape == Shape{2}));
       }});
  rows.push_back({"unlist",
                  "{}",
                  {{"in", tokens<List<double, 3>>({{2, {1, 2}}, {}, {3, {3, 4, 5}}})}},
                  {{"out", {1, 2, 3, 4, 5}}}});
  for (const auto& [count, width] : {std::pair{4, 1}, {150, 1}, {90, 3}, {5, 70}, {16, 4}}) {
    const Matrices m{count, width, width == 3 ? Element::complex : Element::f32};
    const Numbers means =
        m.reduced(0, [](const auto& line) { return std::accumulate(line.begin(), line.end(), 0.0) / line.size(); });
    rows.push_back({"average",
                    "{count: " + std::to_string(count) + "}",
                    {{"in", m.input().shaped({width})}},
                    {{"out", means}},
                    2e-7});
  }
  rows.push_back({"average",
                  "{count: 2}",
                  {{"in", ints({1, 2, -1, -2, -7, -7, INT32_MAX, INT32_MAX, 9})}},
                  {{"out", {2, -1, -7, INT32_MAX}}}});
}

void add_rearrangements(Rows& rows) {
  const Matrices m{5, 21, Element::i16};
  const Indices down = range(0, 5);
  const Indices across = range(0, 21);
  const auto row = [&](const char* box, const char* parameters, const Indices& kept_rows, const Indices& kept_columns,
                       const Shape& shape) {
    rows.push_back(
        with_shape({box, parameters, {{"in", m.input()}}, {{"out", m.part(kept_rows, kept_columns)}}}, shape));
  };
  row("slice", "{start: 1, stop: -1}", down, range(1, 20), {5, 19});
  row("slice", "{step: -1}", down, range(20, -1, -1), {5, 21});
  row("slice", "{start: -99, stop: 99, step: 2}", down, range(0, 21, 2), {5, 11});
  row("slice", "{start: 3, step: -2, axis: 0}", {3, 1}, across, {2, 21});
  row("pick", "{index: -1}", down, {20}, {5});
  row("pick", "{index: 2, axis: 0}", {2}, across, {21});
  row("take", "{indices: [3, -1, 3]}", down, {3, 20, 3}, {5, 3});
  row("roll", "{by: -7, axis: 0}", {2, 3, 4, 0, 1}, across, {5, 21});
  row("pad", "{before: 1, to: 8, axis: 0}", {zero, 0, 1, 2, 3, 4, zero, zero}, across, {8, 21});
  row("reshape", "{shape: [7, -1, 3]}", down, across, {7, 5, 3});

  const auto both_ways = [&](const char* cut, const char* join, const char* parameters,
                             const std::vector<Indices>& bands, const std::vector<Indices>& strips,
                             const std::function<Shape(int, int)>& shape) {
    Row parting{cut, parameters, {{"in", m.input()}}};
    Row joining{join, parameters, {}, {{"out", m.all}}};
    for (const Indices& band : bands)
      for (const Indices& strip : strips) {
        const std::string k = std::to_string(parting.expected.size());
        parting.expected["out" + k] = m.part(band, strip);
        joining.inputs["in" + k] = signal(m.element, m.part(band, strip)).shaped(shape(band.size(), strip.size()));
      }
    rows.insert(rows.end(),
                {with_shape(parting, joining.inputs["in0"].stream.token.shape), with_shape(joining, {5, 21})});
  };
  const auto matrix = [](int height, int width) { return Shape{height, width}; };
  both_ways("split", "concatenate", "{}", {{0, 1}, {2, 3}, {4}}, {across}, matrix);
  both_ways("split", "concatenate", "{axis: 1}", {down}, {range(0, 11), range(11, 21)}, matrix);
  both_ways("split_tiles", "join_tiles", "{across: 2}", {{0, 1}, {2, 3}, {4}}, {range(0, 11), range(11, 21)}, matrix);
  both_ways("unstack", "stack", "{}", {{0}, {1}, {2}, {3}, {4}}, {across}, [](int, int width) { return Shape{width}; });
  rows.push_back(with_shape({"stack",
                             "{axis: -1}",
                             {{"in0", ints({1, 2, 3}).shaped({3})}, {"in1", ints({4, 5, 6}).shaped({3})}},
                             {{"out", {1, 4, 2, 5, 3, 6}}}},
                            {3, 2}));
  rows.push_back(
      {"split", "{sizes: [1, 2]}", {{"in", ints({1, 2, 3}).shaped({3})}}, {{"out0", {1}}, {"out1", {2, 3}}}});
}

void add_reductions(Rows& rows) {
  using Line = std::vector<double>;
  for (const Matrices& m : {Matrices{3, 5},
                            {70, 7},
                            {9, 2},
                            {9, 3},
                            {9, 4},
                            {8, 5, Element::f32, 70},
                            {4, 150},
                            {20, 67, Element::f64},
                            {3, 99, Element::i32}}) {
    for (const int axis : {0, 1}) {
      const auto row = [&](const char* box, double (*formula)(const Line&), double tolerance = 0) {
        rows.push_back({box,
                        "{axis: " + std::to_string(axis) + "}",
                        {{"in", m.input()}},
                        {{"out", m.reduced(axis, formula)}},
                        tolerance});
      };
      row("sum", [](const Line& x) { return std::accumulate(x.begin(), x.end(), 0.0); });
      row("max", [](const Line& x) { return std::ranges::max(x); });
      row("min", [](const Line& x) { return std::ranges::min(x); });
      row("argmax", [](const Line& x) -> double { return std::ranges::max_element(x) - x.begin(); });
      row("argmin", [](const Line& x) -> double { return std::ranges::min_element(x) - x.begin(); });
      if (m.element != Element::i32)
        row("mean", [](const Line& x) { return std::accumulate(x.begin(), x.end(), 0.0) / x.size(); }, 2e-7);
    }
  }
  rows.push_back({"sum",
                  "{}",
                  {{"in", signal(Element::i16, {30000, 30000, -30000, 30000, 30000, 1}).shaped({3})}},
                  {{"out", {30000, 32767}}}});
  rows.push_back(
      {"mean",
       "{}",
       {{"in", signal(Element::i16, {-32768, -32768, 32767, 32767, -2, -1, -32768, 32767, 1, 2}).shaped({2})}},
       {{"out", {-32768, 32767, -1, 0, 2}}}});
  rows.push_back({"argmax", "{}", {{"in", floats({1, 5, 5, 1, NAN, 9}).shaped({3})}}, {{"out", {1, 1}}}});
}

TEST_CASE("average stays accurate over a long group, whether it holds the group or not") {
  for (const int count : {2'000'000, 2'500'001}) {
    Harness box("average", "{count: " + std::to_string(count) + "}");
    box.feed("in", std::vector<float>(count, 0.1F));
    box.feed("in", std::vector<float>(count + 3, -7.3F));
    box.drain();
    const std::vector<float> means = box.take<float>("out");
    REQUIRE(means.size() == 2);
    CHECK(std::abs(means[0] / 0.1F - 1) < 1e-6);
    CHECK(std::abs(means[1] / -7.3F - 1) < 1e-6);
  }
}

}  // namespace

JIG_ROWS(rows) {
  add_framing(rows);
  add_rearrangements(rows);
  add_reductions(rows);
}
