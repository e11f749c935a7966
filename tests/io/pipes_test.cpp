#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <future>

#include "tests/io/scratch.hpp"

namespace weir::test {
namespace {

/// Puts a pipe in the place of a standard stream for a while.
struct Redirection {
  int standard;
  int saved = dup(standard);
  int other_end;

  explicit Redirection(int stream) : standard(stream) {
    std::fflush(stdout);
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    dup2(ends[standard], standard);
    close(ends[standard]);
    other_end = ends[1 - standard];
  }
  ~Redirection() {
    dup2(saved, standard);
    close(saved);
    close(other_end);
  }
};

}  // namespace

TEST_CASE_FIXTURE(Scratch, "FIFOs whose other ends come late and go slowly") {
  mkfifo("in.f32", 0600);
  mkfifo("out.f32", 0600);
  auto graph = chain({"read, path: in.f32, channels: 3", "write, path: out.f32"}, {.threads = 1});
  graph.start();
  const std::string bytes = bytes_of(ramp(3'000'000));
  const std::jthread feeder([&] {
    std::ofstream in("in.f32");
    for (std::size_t at = 0; at < bytes.size(); at += 10'001) in << bytes.substr(at, 10'001) << std::flush;
  });
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  CHECK((load("out.f32") == bytes));
  graph.wait();
}

TEST_CASE_FIXTURE(Scratch, "a sample on standard input is passed on at once, and the stream stays blocking") {
  const Redirection in(STDIN_FILENO);
  REQUIRE(write(in.other_end, "abcdef", 6) == 6);
  auto graph = chain({"read, path: '-', format: f32", "write, path: a.f32"});
  int unread = 0;
  ioctl(STDIN_FILENO, FIONREAD, &unread);
  CHECK(unread == 6);
  graph.start();
  CHECK(eventually([] { return load("a.f32") == "abcd"; }));
  REQUIRE(write(in.other_end, "gh", 2) == 2);
  CHECK(eventually([] { return load("a.f32") == "abcdefgh"; }));
  CHECK((fcntl(STDIN_FILENO, F_GETFL) & O_NONBLOCK) == 0);
  graph.stop();
  graph.wait();
}

TEST_CASE("two boxes cannot share a pipe on standard input") {
  const Redirection in(STDIN_FILENO);
  CHECK_THROWS_WITH(Flowgraph::parse(R"(
boxes: {a: &in {box: read, path: "-", format: f32}, b: *in, sum: {box: add}, drop: {box: discard}}
connect: [a -> sum.in0, b -> sum.in1, sum -> drop])"),
                    doctest::Contains("part of standard input"));
}

TEST_CASE_FIXTURE(Scratch, "formats with headers come through a pipe") {
  const Floats values = ramp(100'000);
  for (const std::string format : {"wav", "au", "npy", "csv"}) {
    CAPTURE(format);
    give("write, path: a, format: " + format, values, {2});
    mkfifo(format.c_str(), 0600);
    const std::jthread feeder([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(150));  // The reader must wait for a writer that is late.
      save(format, load("a"));
    });
    CHECK(
        take(std::string("read, path: ").append(format).append(", format: ").append(format).append(", channels: 2")) ==
        values);
    CHECK(notes.empty());
  }
}

TEST_CASE_FIXTURE(Scratch, "columns of text in a pipe do not become one channel unremarked") {
  mkfifo("pipe.csv", 0600);
  std::jthread feeder([] { save("pipe.csv", "1 2\n3 4\n"); });
  CHECK(take("read, path: pipe.csv") == Floats{1, 2, 3, 4});
  CHECK(holds(notes, "its 2 columns were read as one channel"));
  feeder.join();
  feeder = std::jthread([] { save("pipe.csv", "left,right\n0.5,2\n"); });
  CHECK(holds(failure({"read, path: pipe.csv", "discard"}), "set channels"));
}

TEST_CASE_FIXTURE(Scratch, "a WAV goes into a pipe, and a .npy is refused") {
  mkfifo("pipe", 0600);
  auto heard = std::async(std::launch::async, [] { return load("pipe"); });
  give("write, path: pipe, format: wav", ramp(1000));
  save("a.wav", heard.get());
  CHECK(take("read, path: a.wav") == ramp(1000));
  CHECK(holds(failure({"values, data: [1]", "write, path: pipe, format: npy"}), "cannot go into a pipe"));
}

TEST_CASE_FIXTURE(Scratch, "a closed pipe fails the run") {
  mkfifo("pipe", 0600);
  const std::jthread listener([] { std::ifstream("pipe").get(); });
  CHECK(holds(failure({"values, data: [1], count: endless", "write, path: pipe, format: f32"}), "pipe: Broken pipe"));
}

TEST_CASE_FIXTURE(Scratch, "a stop does not wait for a reader that never comes") {
  mkfifo("pipe", 0600);
  auto graph = chain({"values, data: [1]", "write, path: pipe, format: f32"});
  graph.start();
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  graph.stop();
  CHECK_THROWS_WITH(graph.wait(), doctest::Contains("not delivered"));
}

TEST_CASE_FIXTURE(Scratch, "two print boxes on two threads keep their lines whole") {
  std::future<std::string> heard;
  {
    const Redirection out(STDOUT_FILENO);
    heard =
        std::async(std::launch::async, [file = std::ifstream("/dev/fd/" + std::to_string(out.other_end))]() mutable {
          std::this_thread::sleep_for(std::chrono::milliseconds(50));
          return std::string(std::istreambuf_iterator<char>(file), {});
        });
    Flowgraph::parse(R"(
boxes: {a: {box: values, data: [111111], count: 2e5}, b: {box: values, data: [222222], count: 2e5}, p: {box: print}, q: {box: print}}
connect: [a -> p, b -> q])",
                     {.mapping_text = "{targets: {host: {threads: 2}}, place: {p: host.0, q: host.1}}"})
        .run();
  }
  const std::string text = heard.get();
  std::map<std::string, int> lines;
  for (std::size_t at = 0; at < text.size(); at += 7) ++lines[text.substr(at, 7)];
  CHECK(lines == std::map<std::string, int>{{"111111\n", 200'000}, {"222222\n", 200'000}});
}

TEST_CASE_FIXTURE(Scratch, "pace is never early, and lets go when the run is stopped") {
  const Floats values = ramp(2001);
  save("a.f32", bytes_of(values));
  const auto start = std::chrono::steady_clock::now();
  chain({"read, path: a.f32, rate: 10000", "pace, speed: 2", "write, path: b.f32"}).run();
  CHECK(std::chrono::steady_clock::now() - start >= std::chrono::milliseconds(100));
  CHECK(load("b.f32") == bytes_of(values));

  auto slow = chain({"read, path: a.f32", "pace, rate: 0.001", "write, path: c.f32"});
  slow.start();
  CHECK(eventually([] { return load("c.f32").size() == sizeof(float); }));
  slow.stop();
  slow.wait();
  CHECK(load("c.f32").size() > sizeof(float));
  CHECK(notes.empty());
}

}  // namespace weir::test
