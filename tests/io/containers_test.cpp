#include <sndfile.h>

#include "primitives/io/formats/sound.hpp"
#include "primitives/io/formats/tar.hpp"
#include "tests/io/scratch.hpp"

namespace weir::test {
namespace {

struct Sound {
  SF_INFO info{};
  Floats samples;

  explicit Sound(const std::string& path, int most = 1 << 20) : samples(most) {
    SNDFILE* file = sf_open(path.c_str(), SFM_READ, &info);
    REQUIRE_MESSAGE(file != nullptr, path);
    samples.resize(sf_read_float(file, samples.data(), most));
    sf_close(file);
  }
};

std::string npy(const std::string& type, const std::string& order, const std::string& shape, const std::string& data) {
  const std::string header = "{'descr': " + type + ", 'fortran_order': " + order + ", 'shape': " + shape + ", }\n";
  return std::string("\x93NUMPY\1\0", 8) + bytes_of<int16>({static_cast<int16>(header.size())}) + header + data;
}

int shell(const std::string& command) { return std::system(command.c_str()); }  // NOLINT(bugprone-command-processor)

}  // namespace

TEST_CASE_FIXTURE(Scratch, "sound files are read as libsndfile reads them") {
  const Floats values = ramp(6000);
  for (const int format : std::initializer_list<int>{
           SF_FORMAT_WAV | SF_FORMAT_PCM_U8, SF_FORMAT_WAV | SF_FORMAT_PCM_24 | SF_ENDIAN_BIG,
           SF_FORMAT_WAV | SF_FORMAT_ULAW, SF_FORMAT_WAVEX | SF_FORMAT_DOUBLE, SF_FORMAT_RF64 | SF_FORMAT_PCM_32,
           SF_FORMAT_AIFF | SF_FORMAT_PCM_16, SF_FORMAT_CAF | SF_FORMAT_FLOAT, SF_FORMAT_W64 | SF_FORMAT_PCM_16,
           SF_FORMAT_AU | SF_FORMAT_PCM_S8, SF_FORMAT_FLAC | SF_FORMAT_PCM_24, SF_FORMAT_OGG | SF_FORMAT_VORBIS}) {
    CAPTURE(format);
    SF_INFO info{.samplerate = 22050, .channels = 2, .format = format};
    SNDFILE* file = sf_open("a.WAV", SFM_WRITE, &info);
    sf_write_float(file, values.data(), std::ssize(values));
    sf_close(file);
    CHECK(take("read, path: a.WAV, rate: 5") == Sound("a.WAV").samples);
    CHECK(stream.sample_rate == 22050);
    CHECK(stream.token.shape == Shape{2});
  }
}

TEST_CASE_FIXTURE(Scratch, "libsndfile reads the sound files that are written") {
  const Floats values = ramp(70'002);
  for (const auto& [file, format] :
       std::map<std::string, int>{{"a.wav", SF_FORMAT_WAV | SF_FORMAT_FLOAT},
                                  {"a.wav, bits: 16", SF_FORMAT_WAV | SF_FORMAT_PCM_16},
                                  {"a.wav, bits: 64", SF_FORMAT_WAV | SF_FORMAT_DOUBLE},
                                  {"a.rf64, bits: 24", SF_FORMAT_RF64 | SF_FORMAT_PCM_24},
                                  {"a.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_24},
                                  {"a.aiff, bits: 16", SF_FORMAT_AIFF | SF_FORMAT_PCM_16}}) {
    CAPTURE(file);
    give("write, path: " + file, values, {2});
    const Sound sound(file.substr(0, file.find(',')));
    CHECK(sound.info.format == format);
    CHECK(sound.info.samplerate == 8000);
    CHECK(sound.info.channels == 2);
    CHECK(sound.samples == values);
  }
  give("write, path: a.ogg", values);
  CHECK(Sound("a.ogg").samples.size() == values.size());
  give<float>("write, path: a.wav, bits: 8", {0.5, -1, 0});
  CHECK(take("read, path: a.wav") == Floats{0.5, -1, 0});
  CHECK(notes.empty());
  CHECK(holds(failure({"read, path: a.wav, type: complex", "discard"}), "pairs channels"));
  CHECK(holds(failure({"values, data: [1]", "write, path: b.wav"}), "sample rate"));
  for (const std::string file : {"b.wav", "b.flac"}) {
    give<int16>("write, path: " + file, {1, -32768});
    CHECK(take<int>("read, type: int, path: " + file) == std::vector{1, -32768});
    give<float>("write, path: " + file, {});
    CHECK(take("read, path: " + file).empty());
  }
}

TEST_CASE_FIXTURE(Scratch, "a WAV becomes RF64 past 4 GB") {
  const auto header = [](int64 bytes) { return io::wav_header({}, 2, 48000, bytes, false); };
  for (const int64 bytes : {0xFFFFFF00LL, 5LL << 30}) {
    CHECK(header(bytes).size() == header(endless).size());
    save("a.wav", header(bytes));
    std::filesystem::resize_file("a.wav", header(bytes).size() + bytes);  // Sparse.
    const SF_INFO info = Sound("a.wav", 2).info;
    CHECK(info.frames == bytes / 8);
    CHECK((info.format & SF_FORMAT_TYPEMASK) == (bytes >> 32 == 0 ? SF_FORMAT_WAV : SF_FORMAT_RF64));
    CHECK(io::find_origin({.path = "a.wav"}).bytes == bytes);
  }
}

TEST_CASE_FIXTURE(Scratch, "a WAV that was never closed can be read") {
  save("a.wav", io::wav_header({}, 1, 8000, endless, false) + bytes_of<float>({1, 2}) + "xyz");
  CHECK(take("read, path: a.wav") == Floats{1, 2});
  CHECK(holds(notes, "torn"));
}

TEST_CASE_FIXTURE(Scratch, ".npy in either order") {
  save("a.npy", npy("'>i2'", "False", "(1, 2)", {'\x40', 0, '\xC0', 0}));
  CHECK(take("read, path: a.npy") == Floats{0.5, -0.5});
  CHECK(stream.token.shape == Shape{2});

  constexpr int rows = 30'000;
  const Floats values = ramp(rows * 6);
  Floats turned(values.size());
  for (int i = 0; i < rows * 6; ++i) turned[i / 6 + rows * (i % 6 / 3 + 2 * (i % 3))] = values[i];
  save("a.npy", npy("'<f4'", "True", "(30000, 2, 3)", bytes_of(turned)));
  CHECK(take("read, path: a.npy") == values);
  CHECK(stream.token.shape == Shape{2, 3});

  give<complex>("write, path: a.npy", {1, 2, 3, 4, 5, 6}, {2});
  CHECK(holds(load("a.npy"), "{'descr': '<c8', 'fortran_order': False, 'shape': (3, 2,)}"));
  CHECK(load("a.npy").size() % 64 == 48);
  CHECK(take<complex>("read, path: a.npy") == std::vector<complex>{1, 2, 3, 4, 5, 6});
}

TEST_CASE_FIXTURE(Scratch, "a bad .npy is refused by name") {
  for (const auto& [bytes, cause] :
       std::map<std::string, std::string>{{"hello, world", "not a .npy"},
                                          {npy("'<f4'", "False", "(9,)", "1234"), "cut short"},
                                          {npy("'|O'", "False", "(1,)", "1234"), "type |O"},
                                          {npy("[('a', '<f4')]", "False", "(1,)", "1234"), "structured"},
                                          {npy("'<f4'", "False", "(1, 99999999999)", ""), "limit"}}) {
    save("a.npy", bytes);
    CHECK_MESSAGE(holds(failure({"read, path: a.npy", "discard"}), cause), cause);
  }
}

TEST_CASE_FIXTURE(Scratch, "SigMF headers and trailing bytes are skipped") {
  save("a.sigmf-meta", R"({"annotations": [{"core:sample_start": 7}], "captures": [{"core:sample_start": 0,
    "core:header_bytes": 2}, {"core:header_bytes": 1, "core:sample_start": 2}], "global": {"core:datatype": "ru8",
    "core:num_channels": 2, "core:dataset": "a.dat", "core:trailing_bytes": 3, "core:sample_rate": 1e6}})");
  save("a.dat", "--abcd-ef---");
  CHECK(bytes_of(take<byte>("read, path: a.sigmf-meta, type: byte")) == "abcdef");
  CHECK(stream.token.shape == Shape{2});
  CHECK(stream.sample_rate == 1e6);
  CHECK(failure({"read, path: a.sigmf-meta", "write, path: a.dat, format: f32"}) != "");
  save("a.dat", "--abcd");
  CHECK(holds(failure({"read, path: a.sigmf-meta", "discard"}), "shorter"));
  save("a.sigmf-meta", std::string(1000, '['));
  CHECK(holds(failure({"read, path: a.sigmf-meta", "discard"}), "nested"));
}

TEST_CASE_FIXTURE(Scratch, "every SigMF datatype is written and read") {
  const std::vector<complex> values{{0.5, -1}, {0.25, 0}};
  for (const std::string type : {"cf32_le", "cf32_be", "cf64_le", "cf64_be", "ci32_le", "ci32_be", "ci16_le", "ci16_be",
                                 "cu32_le", "cu32_be", "cu16_le", "cu16_be", "ci8", "cu8"}) {
    give("write, path: a.sigmf-data, datatype: " + type, values);
    CHECK(holds(load("a.sigmf-meta"), "\"core:datatype\": \"" + type + '"'));
    CHECK(take<complex>("read, path: a.sigmf-meta") == values);
    CHECK(stream.sample_rate == 8000);
  }
}

TEST_CASE_FIXTURE(Scratch, "SigMF archives agree with tar") {
  const Floats values = ramp(999);
  for (const std::string& name : {std::string("short"), std::string(80, 'n')}) {
    give("write, path: " + name + ".sigmf", values, {3});
    REQUIRE(shell("tar xf " + name + ".sigmf") == 0);
    CHECK(load(std::filesystem::path(name) / (name + ".sigmf-data")) == bytes_of(values));
    for (std::string command : {"tar --format=pax", "tar --format=gnu", "tar --format=ustar"}) {
      REQUIRE(shell(command.append(" -cf again.sigmf ").append(name)) == 0);
      CHECK(take("read, path: again.sigmf") == values);
    }
  }
  save("big.tar", io::tar_header("big", 9LL << 30));
  std::filesystem::resize_file("big.tar", 10LL << 30);
  CHECK(io::list_tar(*io::File::to_read("big.tar")).at(0).extent.bytes == 9LL << 30);
}

TEST_CASE_FIXTURE(Scratch, "a sound file that is shorter than its header states is reported") {
  for (const std::string name : {"a.wav", "a.rf64", "a.aiff", "a.au"}) {
    CAPTURE(name);
    give("write, bits: 16, path: " + name, ramp(1000));
    CHECK(take("read, path: " + name).size() == 1000);
    CHECK(notes.empty());
    const std::string whole = load(name);
    save(name, whole.substr(0, whole.size() - 600));
    CHECK(take("read, path: " + name) == ramp(700));
    CHECK_MESSAGE(holds(notes, name + ": is truncated: it holds 700 of the 1000 samples"), notes);
  }
  CHECK(holds(failure({"values, data: {file: a.wav}", "discard"}), "truncated"));
}

TEST_CASE_FIXTURE(Scratch, "so is a W64, Ogg or compressed WAV file") {
  give("write, bits: 8, path: a.wav", ramp(50'000));
  std::string mu_law = load("a.wav");
  mu_law[mu_law.find("fmt ") + 8] = 7;
  save("a.wav", mu_law);
  give("write, bits: 16, path: a.w64", ramp(50'000));
  give("write, path: a.ogg", ramp(50'000));
  for (const std::string name : {"a.wav", "a.w64", "a.ogg"}) {
    CAPTURE(name);
    CHECK(take("read, path: " + name).size() == 50'000);
    CHECK(notes.empty());
    const std::string whole = load(name);
    save(name, whole.substr(0, whole.size() - 100));
    CHECK(take("read, path: " + name).size() < 50'000);
    CHECK_MESSAGE(holds(notes, name + ": is truncated"), notes);
  }
}

TEST_CASE_FIXTURE(Scratch, "a FLAC file that is cut inside a block gives the blocks before") {
  give("write, bits: 16, path: a.flac", ramp(50'000));
  const std::string whole = load("a.flac");
  save("a.flac", whole.substr(0, whole.size() - 3));
  CHECK(take("read, path: a.flac") == ramp(50'000 / 4096 * 4096));
  CHECK_MESSAGE(holds(notes, "a.flac: is truncated: it holds 49152 of the 50000 samples"), notes);
}

TEST_CASE_FIXTURE(Scratch, "a WAV that was streamed with no known length is not called truncated") {
  give("write, bits: 16, path: a.wav", ramp(1000));
  std::string file = load("a.wav");
  for (const unsigned stated : {0x7FFFF000U, 0x7FFFFFFFU, 0x80000000U, 0xFFFFFFFFU}) {
    save("a.wav", file.replace(file.find("data") + 4, 4, bytes_of(std::vector{stated})));
    CHECK(take("read, path: a.wav") == ramp(1000));
    CHECK(notes.empty());
  }
}

}  // namespace weir::test
