#include <bit>
#include <cmath>
#include <random>

#include "tests/io/scratch.hpp"

namespace weir::test {
namespace {

struct Page {
  int address;
  float level[2];
  List<byte, 8> text;
  WEIR_FIELDS(address, level, text);
};

struct Printing : Scratch {
  template <class T>
  std::string printed(const std::string& format, const std::vector<T>& items, const Shape& shape = {}) {
    give("write, path: a, format: " + format, items, shape);
    return load("a");
  }
};

}  // namespace

TEST_CASE_FIXTURE(Scratch, "one channel, as people save it") {
  for (const std::string text :
       {"0.5\n-0.25\n1e-3\n", "0.5, -0.25, 0.001", "\uFEFFtaps\r\n0.5\r\n\r\n-0.25\r\n1.0E-03\r\n", "+.5\r-.25\r.001\r",
        "# a, b; j\n 0.5 -0.25 # so\n .001\n", "\"0.5\"\n\"\u22120.25\"\n\"0.001\"", "Wert\n0,5\n-0,25\n0,001\n",
        "\"0,5\"\n\"-0,25\"\n\"1,00E-03\"\n", "0,5;-0,25;0,001;", "0.5,\n-0.25,\n0.001\n",
        "sep=,\n,h\n,0.5\n,\n,-0.25\n,0.001\n"}) {
    CAPTURE(text);
    save("a.csv", text);
    CHECK(take("read, path: a.csv") == Floats{0.5F, -0.25F, 0.001F});
    CHECK(stream.token.shape.rank == 0);
  }
}

TEST_CASE_FIXTURE(Scratch, "columns are channels") {
  for (const std::string text :
       {"1.5,2\n3,4\n", "ch 1;ch 2\n1,5;2\n3;4\n", "1,5\t2\n3\t4", "1.5;2\n3;4\n", "a,b\n\"1,5\",2\n3,4\n"}) {
    CAPTURE(text);
    save("a.csv", text);
    CHECK(take("read, path: a.csv") == Floats{1.5, 2, 3, 4});
    CHECK(stream.token.shape == Shape{2});
    CHECK(notes.empty());
  }
  CHECK(take("read, path: a.csv, channels: 1").size() == 4);
  CHECK(stream.token.shape.rank == 0);

  save("a.csv", "1,5\n3,4\n");
  for (const std::string known : {"decimal: point", "channels: 2", "type: complex"})
    CHECK(take("read, path: a.csv, " + known) == Floats{1, 5, 3, 4});
  CHECK(take<int>("read, path: a.csv, type: int") == std::vector{1, 5, 3, 4});
  CHECK(take("read, path: a.csv, decimal: comma") == Floats{1.5F, 3.4F});
  save("a.txt", "9007199254740993 1e3\n");
  CHECK(take<int64>("read, path: a.txt, type: int64") == std::vector<int64>{9007199254740993, 1000});
  save("a.txt", " (1e+00-2j)\n3\n4i\n");
  CHECK(take<complex>("read, path: a.txt") == std::vector<complex>{{1, -2}, {3, 0}, {0, 4}});
}

TEST_CASE_FIXTURE(Scratch, "a torn last line is left out, and the columns stay channels") {
  save("a.csv", "1.5,2\n3,4\n5.");
  CHECK(take("read, path: a.csv") == Floats{1.5, 2, 3, 4});
  CHECK(stream.token.shape == Shape{2});
  CHECK(holds(notes, "a.csv: the last sample is torn"));
}

TEST_CASE_FIXTURE(Scratch, "two columns of integers that cannot be decimal fractions") {
  for (const auto& [text, second] :
       {std::pair{"1,5\n3,-4\n", -4}, {"1,5\n3,40\n", 40}, {"i,q\n1,5\n3,4\n", 4}, {"1, 5\n3, 4\n", 4}}) {
    save("a.csv", text);
    CHECK(take("read, path: a.csv") == Floats{1, 5, 3, static_cast<float>(second)});
    CHECK(notes.empty());
  }
}

TEST_CASE_FIXTURE(Scratch, "a decimal comma is not taken for a separator because it comes late") {
  std::string whole_numbers;
  for (int line = 0; line < 600'000; ++line) whole_numbers += "7\n";
  for (const std::string last : {"1,5\n", "0,05\n"}) {
    save("a.csv", whole_numbers + last);
    CHECK(holds(failure({"read, path: a.csv, channels: 1", "discard"}), "decimal comma"));
  }
}

TEST_CASE_FIXTURE(Scratch, "what is doubtful or damaged is refused by line and cause") {
  for (const auto& [text, cause] : std::map<std::string, std::string>{
           {"1\n2\nx\n", "a.csv:3: 'x' is not a number"},
           {"0.5x\n2\n", "a.csv:1: '0.5x'"},
           {"NA,1\n2,3\n", "a.csv:1: 'NA'"},
           {"1\n2\u00A0345\n", "outside ASCII"},
           {"n/a\n2\n", "a.csv:1: 'n/a'"},
           {"about 1.5\n2\n", "a.csv:1: 'about'"},
           {"\u20AC1.5\n2\n", "a.csv:1:"},
           {"\uFF11.\uFF15\n2\n", "a.csv:1:"},
           {"title\nheading\n1\n", "one heading"},
           {"1.5,,3\n", "a cell is empty"},
           {"1.5,2\r\n3,\r\n", "a.csv:2: the line's count"},
           {"0,5\n0,25\n", "decimal comma"},
           {"1,5\n2\n", "decimal comma"},
           {"# x\n1,5\n3,25\n", "a.csv:2: '1,5' is two numbers, or one with a decimal comma"},
           {"1,50\n3,25\n", "decimal: point or comma"},
           {"\"1,234\"\n", "thousands"},
           {"1.234,5;2\n", "thousands"},
           {"1 234,5;2\n", "thousands"},
           {"a,b\n\"1,200\",3\n6,7\n", "thousands"},
           {"1.200;3\n", "thousands"},
           {"#DIV/0!,1\n2,3\n", "a.csv:1: 'DIV/0!' is a spreadsheet's error"},
           {"1\n#N/A\n", "a.csv:2"},
           {"1\n\"\"\n2\n", "a cell is empty"},
           {"1e99\n", "this type can hold"},
           {std::string("\xFF\xFE"
                        "1\0\n\0",
                        6),
            "UTF-16"}}) {
    save("a.csv", text);
    const std::string message = failure({"read, path: a.csv", "discard"});
    CHECK_MESSAGE(holds(message, cause), text, " gave ", message);
  }
}

TEST_CASE_FIXTURE(Scratch, "printed floats read back to the same bits, in many lines or in one") {
  std::mt19937 random(1);
  Floats values(150'000);
  for (float& value : values)
    while (!std::isnormal(value)) value = std::bit_cast<float>(static_cast<std::uint32_t>(random()));
  for (const Shape& shape : {Shape{}, Shape{3}, Shape{150'000}}) {
    give("write, path: a.csv", values, shape);
    CHECK(take("read, path: a.csv") == values);
  }
}

TEST_CASE_FIXTURE(Printing, "numbers and arrays") {
  CHECK(printed<float>("text", {0.1F, 100000, -0.0F, 1e-7F, -NAN, INFINITY}) == "0.1\n100000\n-0\n1e-07\nnan\ninf\n");
  CHECK(printed<complex>("text", {{1, 2}, {0.5, -3}}, {2}) == "1+2j 0.5-3j\n");
  CHECK(printed<int>("csv", {1, 2, 3, -4}, {2}) == "1,2\n3,-4\n");
  CHECK(printed<double>("json", {0.1, 2, 3, NAN}, {2, 2}) == "[[0.1,2],[3,null]]\n");
  CHECK(printed<complex16>("json", {{1, -2}}) == "[1,-2]\n");
  CHECK(printed<int16>("hex", {-1, 10}) == "ffff\n000a\n");
}

TEST_CASE_FIXTURE(Printing, "denormals are printed and read back") {
  const Floats tiny{0x1p-149F, -0x1p-127F, 0};
  CHECK(printed("text", tiny) == "1e-45\n-5.877472e-39\n0\n");
  CHECK(take("read, path: a, format: txt") == tiny);
  CHECK(printed<double>("text", {0x1p-1074}) == "5e-324\n");
}

TEST_CASE_FIXTURE(Printing, "integers of every length") {
  std::vector<int64> values{INT64_MIN, INT64_MAX};
  for (int64 i = 0; i < 10'000; ++i) values.insert(values.end(), {i, -i * 10'001, i * i * i, 100'000'005 - i});
  std::string expected;
  for (const int64 value : values) expected += std::to_string(value) + '\n';
  CHECK((printed("text", values) == expected));
}

TEST_CASE_FIXTURE(Printing, "lists and records") {
  const std::vector<List<byte, 8>> packets{{3, {'H', '\n', 0xAB}}, {}};
  CHECK(printed("text", packets) == "72 10 171\n\n");
  CHECK(printed("hex", packets) == "480aab\n\n");
  CHECK(printed("chars", packets) == "H\\n\\xab\n\n");
  CHECK(printed("json", packets) == "[72,10,171]\n[]\n");
  CHECK(printed("u8", packets) == "H\n\xAB");

  const std::vector<List<Page, 3>> pages{{}, {2, {{7, {0.5, 1}, {2, {'h', 'i'}}}, {8, {2, 3}, {}}}}};
  CHECK(printed("chars", pages) == "7 0.5 1 hi\n8 2 3 \n");
  CHECK(printed("csv", pages) == "address,level0,level1,text\n7,0.5,1,104 105\n8,2,3,\n");
  CHECK(printed("json", pages) == R"({"address":7,"level":[0.5,1],"text":[104,105]})"
                                  "\n"
                                  R"({"address":8,"level":[2,3],"text":[]})"
                                  "\n");
  CHECK_THROWS_WITH(printed("f32", pages), doctest::Contains("records are written as"));
}

TEST_CASE_FIXTURE(Scratch, "a few lines of small whole numbers are columns, but halves and tenths are in doubt") {
  save("a.csv", "1,2\n3,4\n5,60\n");
  CHECK(take("values, data: {file: a.csv}") == Floats{1, 2, 3, 4, 5, 60});
  save("a.csv", "0,1\n2,3\n");
  CHECK(take("values, data: {file: a.csv}") == Floats{0, 1, 2, 3});
  for (const char* text : {"1,5\n2,5\n", "0,1\n0,2\n", "20,3\n21,7\n"}) {
    save("a.csv", text);
    CHECK_MESSAGE(holds(failure({"read, path: a.csv", "discard"}), "decimal comma"), text);
  }
}

TEST_CASE_FIXTURE(Scratch, "a table whose commas could be decimal ones is refused, unless it is of integers") {
  save("taps.csv", "1,5\n2,25\n3,5\n");
  const std::string refusal = failure({"values, data: {file: taps.csv}", "discard"});
  CHECK_MESSAGE(holds(refusal, "taps.csv:1: '1,5' is two numbers, or one with a decimal comma"), refusal);
  CHECK(take<int>("values, type: int, data: {file: taps.csv}") == std::vector{1, 5, 2, 25, 3, 5});
  save("taps.csv", "1, 5\n2, 25\n3\n");
  CHECK(take("values, data: {file: taps.csv}") == Floats{1, 5, 2, 25, 3});
}

}  // namespace weir::test
