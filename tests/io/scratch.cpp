#include "tests/io/scratch.hpp"

#include <csignal>
#include <fstream>
#include <sstream>

namespace weir::test {

Floats ramp(int count) {
  Floats values(count);
  for (int i = 0; i < count; ++i) values[i] = static_cast<float>(i % 65521 - 32768) / 32768;
  return values;
}

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
  for (; std::chrono::steady_clock::now() < deadline; std::this_thread::sleep_for(std::chrono::milliseconds(1)))
    if (condition()) return true;
  return false;
}

Scratch::Scratch() { std::signal(SIGPIPE, SIG_IGN); }

std::string Scratch::load(const std::string& path) {
  return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

Options Scratch::noting(Options options) {
  notes.clear();
  options.on_note = [this](const std::string& note) { notes += note + '\n'; };
  return options;
}

Flowgraph Scratch::chain(const std::vector<std::string>& boxes, Options options) {
  std::string text = "boxes:\n";
  std::string row;
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    text += "  b" + std::to_string(i) + ": {box: " + boxes[i] + "}\n";
    row += (i == 0 ? "b" : " -> b") + std::to_string(i);
  }
  return Flowgraph::parse(text + "connect:\n  - " + row + '\n', noting(std::move(options)));
}

std::string Scratch::failure(const std::vector<std::string>& boxes) {
  try {
    chain(boxes).run();
    return {};
  } catch (const std::exception& error) {
    return error.what();
  }
}

std::string Scratch::take_bytes(const std::string& source) {
  auto graph = Flowgraph::parse("outputs: {out: x}\nboxes:\n  x: {box: " + source + "}\n", noting({.threads = 1}));
  RawPort out = graph.output("out");
  stream = out.stream();
  std::string all;
  std::string piece(64 * stream.token.bytes(), '\0');
  while (!out.ended() && !graph.finished()) {
    graph.step();
    while (const int got = out.pull(piece.data(), 64)) all.append(piece, 0, got * stream.token.bytes());
  }
  graph.wait();
  return all;
}

void Scratch::give_bytes(const std::string& sink, const TokenType& token, const std::string& bytes) {
  auto graph = Flowgraph::parse("inputs: {in: y}\nboxes:\n  y: {box: " + sink + "}\n",
                                noting({.inputs = {{"in", {token, 8000}}}, .threads = 1}));
  RawPort in = graph.input("in");
  for (std::size_t done = 0; done < bytes.size() && !graph.finished(); graph.step())
    done += in.push(&bytes[done], static_cast<int>((bytes.size() - done) / token.bytes())) * token.bytes();
  in.close();
  graph.wait();
}

}  // namespace weir::test
