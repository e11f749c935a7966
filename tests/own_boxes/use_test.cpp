// Users' headers, through the command as they use it.
#include <algorithm>
#include <future>

#include "targets/toolchain/cache.hpp"
#include "targets/toolchain/process.hpp"
#include "tests/support/says.hpp"
#include "tests/support/scratch_folder.hpp"

using namespace weir::test;
using weir::toolchain::Finished;
using weir::toolchain::read_text;
namespace fs = std::filesystem;

namespace {

using Words = std::vector<std::string>;

/// A folder with a cache of its own, and a compiler that counts its runs.
struct Desk : ScratchFolder {
  Desk() {
    save("compiler", "#!/bin/sh\necho >> runs\nexec g++ \"$@\"\n");
    fs::permissions("compiler", fs::perms::owner_all);
    use("mine.hpp");
  }

  static void use(const std::string& entry) {
    save("graph.yaml", "use: [" + entry +
                           "]\nboxes:\n  x: {box: values, data: [1, 2, 3]}\n  m: {box: mine}\n"
                           "  show: {box: print}\nconnect: [x -> m -> show]\n");
  }
  /// The members start on line 5.
  static void box(const std::string& members, const std::string& includes = "") {
    save("mine.hpp", "#include <weir/box.hpp>\n" + includes +
                         "\nstruct mine : weir::Box {\n  Input<float> in; Output<float> out;\n  " + members +
                         "\n};\nWEIR_BOX(mine);\n");
  }
  static void each(const std::string& value, const std::string& includes = "") {
    box("WEIR_MEMBERS(in, out);\n  float Each(float x) const { return " + value + "; }", includes);
  }

  static Finished weir(const Words& arguments, const Words& environment = {}) {
    Words command = {"env", "WEIR_CACHE=cache", "CXX=./compiler"};
    command.insert(command.end(), environment.begin(), environment.end());
    command.emplace_back(WEIR_PROGRAM);
    command.insert(command.end(), arguments.begin(), arguments.end());
    return weir::toolchain::run_program(command);
  }
  static std::string run() { return weir({"run", "graph.yaml"}).output; }
  static std::string refusal(const Words& environment = {}) {
    const Finished finished = weir({"check", "graph.yaml"}, environment);
    CHECK(finished.status == 2);
    return finished.output;
  }
  static std::size_t compiler_runs() { return read_text("runs").size(); }
};

}  // namespace

TEST_CASE_FIXTURE(Desk, "a header is compiled once, and again when anything that it includes changes") {
  save("a $b #c/gain.hpp", "constexpr float gain = 2;");
  each("x * gain", "#include \"a $b #c/gain.hpp\"");
  CHECK(run() == "2\n4\n6\n");
  CHECK(run() == "2\n4\n6\n");
  CHECK(compiler_runs() == 2);  // To compile, and to link.

  const auto stamp = fs::last_write_time("a $b #c/gain.hpp");
  save("a $b #c/gain.hpp", "constexpr float gain = 3;");
  fs::last_write_time("a $b #c/gain.hpp", stamp);
  CHECK(run() == "3\n6\n9\n");

  save("compiler", read_text("compiler") + "# another version\n");
  CHECK(run() == "3\n6\n9\n");
  CHECK(compiler_runs() == 6);
}

TEST_CASE_FIXTURE(Desk, "a new header that shadows an old one is noticed") {
  save("last/deep/gain.hpp", "constexpr float gain = 2;");
  each("x * gain", "#include \"deep/gain.hpp\"");
  use("{header: mine.hpp, include: [first, last]}");
  CHECK(run() == "2\n4\n6\n");
  save("first/deep/gain.hpp", "constexpr float gain = 3;");
  CHECK(run() == "3\n6\n9\n");
  save("deep/gain.hpp", "constexpr float gain = 4;");
  CHECK(run() == "4\n8\n12\n");
  CHECK(run() == "4\n8\n12\n");
  CHECK(compiler_runs() == 6);
}

TEST_CASE_FIXTURE(Desk, "a static library that is named by -l is watched, and so is one that shadows it") {
  const auto archive = [](const std::string& folder, const std::string& gain) {
    save(folder + "/gain.c", "float gain(void) { return " + gain + "; }");
    REQUIRE(weir::toolchain::run_program({"sh", "-c", "cd \"$0\" && gcc -c gain.c && ar rcs libgain.a gain.o", folder})
                .status == 0);
  };
  each("x * gain()", "extern \"C\" float gain();");
  use("{header: mine.hpp, link: [-Lfirst, -Lmy libs, gain]}");
  for (const auto& [folder, gain] : {std::pair{"my libs", "2"}, {"my libs", "3"}, {"first", "4"}}) {
    archive(folder, gain);
    CHECK(run().starts_with(gain));
  }
  CHECK(run() == "4\n8\n12\n");
  CHECK(compiler_runs() == 4);
}

TEST_CASE_FIXTURE(Desk, "runs at once share the cache, and mend it if it is damaged") {
  each("-x");
  std::future<std::string> runs[4];
  for (auto& each : runs) each = std::async(std::launch::async, run);
  for (auto& each : runs) CHECK(each.get() == "-1\n-2\n-3\n");
  CHECK(compiler_runs() == 2);

  for (const auto& file : fs::recursive_directory_iterator("cache"))
    if (file.path().extension() == ".so") fs::resize_file(file, 100);
  CHECK(run() == "-1\n-2\n-3\n");
}

TEST_CASE_FIXTURE(Desk, "a header that is edited while it compiles is compiled again") {
  each("x + 1");
  fs::rename("mine.hpp", "next.hpp");
  each("x");
  save("compiler", "#!/bin/sh\ng++ \"$@\" || exit\n[ ! -e next.hpp ] || mv next.hpp mine.hpp\n");
  CHECK(run() == "1\n2\n3\n");
  CHECK(run() == "2\n3\n4\n");
}

TEST_CASE_FIXTURE(Desk, "sources, include folders and libraries") {
  save("vendor/twice.h", "extern \"C\" float twice(float x);\nfloat root(float x);");
  save("twice.c", "float twice(float new) { return 2 * new; }");
  save("root.cpp", "#include <math.h>\n#include \"mine.hpp\"\nfloat root(float x) { return cbrtf(x); }");
  each("twice(root(x * x * x))", "#include <twice.h>");
  use("{header: mine.hpp, include: vendor}");
  CHECK_SAYS(refusal(), "mine.hpp uses code that it does not hold");
  use("{header: mine.hpp, include: [vendor], sources: [twice.c, root.cpp], link: [m]}");
  CHECK(run() == "2\n4\n6\n");
}

TEST_CASE_FIXTURE(Desk, "a header that cannot be built") {
  CHECK_SAYS(refusal(), "graph.yaml:1:7: error: cannot read mine.hpp");
  each("y");
  CHECK(refusal().starts_with("mine.hpp:6:38: error: "));
  CHECK_SAYS(refusal({"CXX=", "PATH=/nowhere"}), "apt install g++");
  box("WEIR_MEMBERS(in, out);\n  void Apply() { consume(in, 1); }");
  CHECK(refusal().starts_with("mine.hpp:6:"));
  save("mine.hpp", "struct mine {};");
  CHECK_SAYS(refusal(), "WEIR_BOX");
}

TEST_CASE_FIXTURE(Desk, "slips in a box's class are explained") {
  const std::string members = "WEIR_MEMBERS(in, out);\n";
  box(members + "void apply() {}");
  CHECK_SAYS(refusal(), "a box needs a public void Apply()");
  box(members + "void Apply() {}\n private: void Reset() {}");
  CHECK_SAYS(refusal(), "Reset would never be called");
  box(members + "void Apply() {}\n void Configure(int) {}");
  CHECK_SAYS(refusal(), "Configure would never be called");
  box("Param<float> k{1}; WEIR_MEMBERS(in, out, k);\n float Each(float x) const { return weir::min(x, k); }");
  CHECK_SAYS(refusal(), "write *name");
  box("WEIR_MEMBERS(in, out, in); void Apply() {}");
  CHECK_SAYS(refusal(), "lists in twice");
}

TEST_CASE_FIXTURE(Desk, "the first line of the error says what to write for a parameter") {
  for (const auto& [member, value, advice] : {std::tuple{"Param<unsigned> k{1}", "k", "Param<int> or a Param<int64>"},
                                              {"Param<std::string> k{\"a\"}", "k->size()", "Param<Text>"},
                                              {"Param<int> k{1}", "x > 0 ? 1 : k", "write *name"}}) {
    box(std::string(member) + "; WEIR_MEMBERS(in, out, k); float Each(float x) const { return " + value + "; }",
        "#include <string>");
    const std::string said = refusal();
    CHECK(said.starts_with("mine.hpp:5:"));
    CHECK_SAYS(said.substr(0, said.find('\n')), advice);
  }
}

TEST_CASE_FIXTURE(Desk, "a box that crashes is named") {
  for (const char* crash :
       {"__builtin_trap();", "volatile char deep[1 << 30]; for (int i = sizeof deep; i-- > 0;) deep[i] = 0;"}) {
    box(std::string("WEIR_MEMBERS(in, out); void Apply() { ") + crash + " }");
    const Finished finished = weir({"run", "graph.yaml"});
    CHECK(finished.status == 1);
    CHECK_SAYS(finished.output, "error: m crashed");
  }
}

TEST_CASE_FIXTURE(Desk, "a box that reads and never consumes is named") {
  for (const auto& [statement, status] : {std::pair{"sum = in[0];", 0}, {"sum += in[0];", 1}}) {
    save(
        "mine.hpp",
        std::string(
            "#include <weir/box.hpp>\nstruct mine : weir::Box {\n  Input<float, nondet> in; Output<float, dynamic> out;"
            " WEIR_MEMBERS(in, out); double sum = 0;\n  void Apply() { if (avail(in) > 0) ") +
            statement + " }\n};\nWEIR_BOX(mine);\n");
    const Finished finished = weir({"run", "graph.yaml"});
    CHECK(finished.status == status);
    CHECK_SAYS(finished.output, "never consume");
  }
}

TEST_CASE_FIXTURE(Desk, "what WEIR_MEMBERS leaves out is named") {
  const std::string rest = "\n  WEIR_MEMBERS(in, out);\n  void Apply() {}";
  box("Input<int, nondet> side{{.rate = 2}};" + rest);
  CHECK_SAYS(refusal(), "mine.hpp:5:22: error: m.side is left out of the WEIR_MEMBERS of mine");
  CHECK_SAYS(refusal(), "write WEIR_MEMBERS(in, out, side);");
  box("Param<float> gain{1};" + rest);
  CHECK_SAYS(refusal(), "m.gain is left out");
  box("float step = 0;\n  void Configure() { step = 2; }" + rest);
  CHECK_SAYS(refusal(), "Configure sets m.step");
  box("// Input<int> gone;\n#if 0\n  Param<int> unused;\n#endif" + rest);
  CHECK(weir({"check", "graph.yaml"}).status == 0);
}

TEST_CASE_FIXTURE(Desk, "a new box runs, verifies, passes its test and has a page") {
  CHECK(weir({"new", "box", "work/slope"}).status == 0);
  const Finished ran = weir({"run", "work/slope.yaml", "--verify"});
  CHECK_SAYS(ran.output, "2\n6\n10\n14\n");
  CHECK_SAYS(ran.output, "verified: 2 boxes");
  CHECK(weir({"test", "work/slope_test.cpp"}).output == "slope passes\n");
  CHECK_SAYS(weir({"boxes", "work/slope.hpp"}).output,
             "gain  float; default 1\n        What each change is multiplied by.");

  std::string header = read_text("work/slope.hpp");
  header.replace(header.find("in[g] - "), 8, "in[g] + ");
  save("work/slope.hpp", header);
  CHECK(weir({"test", "work/slope_test.cpp"}).status == 1);
  CHECK(weir({"new", "box", "work/slope"}).status == 2);
  CHECK(read_text("work/slope.hpp") == header);
  for (const std::string name : {"2x", "a-b", "int"}) {
    CHECK(weir({"new", "box", name}).status == 2);
    CHECK_FALSE(fs::exists(name + ".hpp"));
  }
}
