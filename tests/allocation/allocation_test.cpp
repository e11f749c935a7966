// A program of its own, since it replaces the allocator.
#include <doctest/doctest.h>
#include <pthread.h>

#include <atomic>
#include <cstdlib>
#include <weir/graph.hpp>

namespace {

std::atomic<long> allocations = 0;
std::atomic<long> locks = 0;
long allocations_in_steady_state = -1;

/// Counts the allocations, on any thread, during the middle of its stream.
struct auditor : weir::Box {
  Input<any> in;
  Param<int64> from, to;
  WEIR_MEMBERS(in, from, to);
  long at_first = -1;

  void Apply() {
    if (position() >= from && at_first < 0) at_first = allocations;
    if (position() >= from && position() < to) allocations_in_steady_state = allocations - at_first;
  }
};
WEIR_BOX(auditor);

constexpr const char* graph = R"(
boxes:
  x: {box: tone, type: complex, frequency: 1e3, rate: 2.4e6, count: 2e7}
  tune: {box: shift, frequency: 250e3}
  select: {box: fir, taps: {lowpass: 100e3, count: 128}, down: 10}
  demod: {box: fm_demod, deviation: 75e3}
  c: {box: values, type: int, data: [0, 1, 1], count: endless}
  split: {box: branch_c}
  join: {box: merge_c}
  mix: {box: add}
  z: {box: delay, tokens: 3}
  decay: {box: scale, by: 0.5}
  cut: {box: frame, size: 250}
  bins: {box: fft}
  save: {box: write, path: /dev/null, format: cf32}
  audit: {box: auditor, from: 2e5, to: 18e5}
connect:
  - x -> tune -> select -> demod -> split
  - c -> split.c
  - c -> join.c
  - split.out0 -> join.in0
  - split.out1 -> join.in1
  - join -> mix -> z -> decay -> mix.in1
  - mix -> cut -> bins -> save
  - mix -> audit
)";

TEST_CASE("steady state allocates nothing") {
  const weir::Options schedules[] = {
      {.threads = 1}, {.threads = 2}, {.mapping_text = "place: {demod: host.0, split: host.1, bins: host.2}"}};
  for (weir::Options options : schedules) {
    options.boxes = {&weir::kind_of<auditor_box>};
    allocations_in_steady_state = -1;
    const long before = allocations;
    weir::Flowgraph::parse(graph, options).run();
    CHECK(allocations > before);
    CHECK(allocations_in_steady_state == 0);
  }
}

constexpr const char* matrix_graph = R"(
boxes:
  x: {box: noise, count: 24 * 600 * 480}
  row: {box: frame, size: 480}
  cut: {box: frame, size: 600}
  r: {box: covariance}
  l: {box: cholesky}
  u: {box: solve}
  back: {box: matmul}
  audit: {box: auditor, from: 8, to: 18}
connect: [x -> row -> cut -> r -> l -> u -> back -> audit, r -> u.in1, l -> back.in1]
)";

TEST_CASE("nor do the matrix boxes and their tasks") {
  for (const int threads : {1, 2}) {
    allocations_in_steady_state = -1;
    weir::Flowgraph::parse(matrix_graph, {.boxes = {&weir::kind_of<auditor_box>}, .threads = threads}).run();
    CHECK(allocations_in_steady_state == 0);
  }
}

TEST_CASE("nor does a step, while parameters change") {
  auto stepped = weir::Flowgraph::parse(R"(
inputs: {in: {to: smooth.in, rate: 48000}}
outputs: {out: gain.out}
boxes:
  smooth: {box: fir, taps: [1, 2, 3]}
  hum: {box: tone, frequency: 50, rate: 48000}
  hiss: {box: noise}
  mix: {box: add}
  gain: {box: scale, by: 1}
connect: [smooth -> mix -> gain, hum -> mix.in1, hiss -> mix.in2]
)");
  auto in = stepped.input<float>("in");
  auto out = stepped.output<float>("out");
  weir::Knob gain = stepped.knob("gain.by"), pitch = stepped.knob("hum.frequency"), hiss = stepped.knob("hiss.level");
  stepped.set("smooth.taps", {3, 2, 1}, 1000);
  stepped.prepare();
  const long before = allocations;
  const long locks_before = locks;
  std::size_t moved = 0;
  for (int turn = 0; turn < 5000; ++turn) {
    float block[64] = {};
    for (weir::Knob* knob : {&gain, &pitch, &hiss}) knob->set(turn);
    moved += in.push(block);
    while (stepped.step()) {
    }
    moved += out.pull(block);
    moved += stepped.process(in, block, out, block).given;
  }
  const long allocated = allocations - before, locked = locks - locks_before;
  CHECK(allocated == 0);
  CHECK(locked == 0);
  CHECK(moved == 3 * 5000 * 64);
  stepped.set("gain.by", 1);
  CHECK(locks > locks_before);
}

}  // namespace

extern "C" int __real_pthread_mutex_lock(pthread_mutex_t* mutex);
extern "C" int __wrap_pthread_mutex_lock(pthread_mutex_t* mutex) { return ++locks, __real_pthread_mutex_lock(mutex); }
extern "C" void* __real_malloc(std::size_t bytes);
extern "C" void* __real_calloc(std::size_t count, std::size_t bytes);
extern "C" void* __wrap_malloc(std::size_t bytes) { return ++allocations, __real_malloc(bytes); }
extern "C" void* __wrap_calloc(std::size_t count, std::size_t bytes) {
  return ++allocations, __real_calloc(count, bytes);
}

void* operator new(std::size_t bytes) { return std::malloc(bytes); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
