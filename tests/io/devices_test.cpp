#include <SoapySDR/Device.hpp>
#include <SoapySDR/Errors.hpp>
#include <SoapySDR/Registry.hpp>
#include <cmath>

#include "primitives/io/radio.hpp"
#include "tests/io/scratch.hpp"

namespace weir::test {
namespace {

struct RadioLog {
  double frequency = 0;
  double gain = 0;
  bool automatic = false;
  bool streaming = false;
  bool burst_ended = false;
  std::vector<complex> sent;
} radio_log;

/// Receives a count, a hundred samples at a time, and loses those from 300 to 349. It is often not ready.
class TestRadio : public SoapySDR::Device {
 public:
  std::size_t getNumChannels(int) const override { return 1; }
  double getSampleRate(int, std::size_t) const override { return 1e6; }
  bool hasGainMode(int, std::size_t) const override { return true; }
  void setGainMode(int, std::size_t, bool automatic) override { radio_log.automatic = automatic; }
  void setGain(int, std::size_t, double gain) override { radio_log.gain = gain; }
  void setFrequency(int, std::size_t, double hertz, const SoapySDR::Kwargs&) override { radio_log.frequency = hertz; }
  int activateStream(SoapySDR::Stream*, int, long long, std::size_t) override { return radio_log.streaming = true, 0; }
  int deactivateStream(SoapySDR::Stream*, int, long long) override { return radio_log.streaming = false, 0; }

  int readStream(SoapySDR::Stream*, void* const* buffers, std::size_t, int& flags, long long& time, long) override {
    if (++calls_ % 3 == 0) return SOAPY_SDR_TIMEOUT;
    if (next_ == 300) return next_ = 350, SOAPY_SDR_OVERFLOW;
    if (next_ > 1000 && radio_log.gain < 0) return SOAPY_SDR_STREAM_ERROR;
    flags = SOAPY_SDR_HAS_TIME;
    time = 1000LL * next_;
    for (int i = 0; i < 100; ++i) static_cast<complex*>(buffers[0])[i] = static_cast<float>(next_++);
    return 100;
  }

  int writeStream(SoapySDR::Stream*, const void* const* buffers, std::size_t count, int& flags, long long,
                  long) override {
    radio_log.burst_ended = (flags & SOAPY_SDR_END_BURST) != 0;
    if (++calls_ % 3 == 0) return calls_ == 3 ? SOAPY_SDR_UNDERFLOW : SOAPY_SDR_TIMEOUT;
    const auto* samples = static_cast<const complex*>(buffers[0]);
    radio_log.sent.insert(radio_log.sent.end(), samples, samples + min<std::size_t>(count, 100));
    return min<int>(count, 100);
  }

 private:
  int calls_ = 0;
  int next_ = 0;
};

const SoapySDR::Registry test_driver(
    "weir_test", [](const SoapySDR::Kwargs&) { return SoapySDR::KwargsList(1); },
    [](const SoapySDR::Kwargs&) -> SoapySDR::Device* { return radio_log = {}, new TestRadio; }, SOAPY_SDR_ABI_VERSION);

}  // namespace

TEST_CASE_FIXTURE(Scratch, "a radio is tuned, and what it drops is counted") {
  for (const std::string source : {"soapy_source, device: driver=weir_test, frequency: 1e8",
                                   "read, path: 'soapy:driver=weir_test,frequency=1e8'"}) {
    chain({source + ", rate: 1e6", "head, count: 1000", "write, path: a.cf32"}).run();
    std::vector<complex> expected(1000);
    for (int i = 0; i < 1000; ++i) expected[i] = static_cast<float>(i < 300 ? i : i + 50);
    CHECK(items_of<complex>(load("a.cf32")) == expected);
    CHECK(holds(notes, "50 samples were dropped in 1 overruns"));
    CHECK(radio_log.frequency == 1e8);
    CHECK(radio_log.automatic);
    CHECK_FALSE(radio_log.streaming);
  }
}

TEST_CASE("a running radio is told only of the dials that were turned") {
  const auto receiver = io::soapy_origin({.path = "driver=weir_test", .rate = 1e6}, {.frequency = 1e8}).open();
  io::Dials dials{1e8, 0};
  dials.turn(*receiver, {2e8, 0});
  CHECK(radio_log.frequency == 2e8);
  CHECK(radio_log.automatic);
  dials.turn(*receiver, {2e8, 20});
  CHECK(radio_log.gain == 20);
  CHECK_FALSE(radio_log.automatic);
}

TEST_CASE_FIXTURE(Scratch, "a radio's faults are named") {
  const std::string source = "soapy_source, device: driver=weir_test, frequency: 1e8, ";
  CHECK(holds(failure({source + "rate: 2e6", "discard"}), "it offers 1000000"));
  CHECK(holds(failure({source + "rate: 1e6, channel: 1", "discard"}), "no channel 1"));
  CHECK(holds(failure({source + "rate: 1e6, gain: -1", "discard"}), "STREAM_ERROR"));
}

TEST_CASE_FIXTURE(Scratch, "a transmitter gets every sample") {
  save("a.cf32", bytes_of(ramp(2000)));
  chain({"read, path: a.cf32, rate: 1e6", "soapy_sink, device: driver=weir_test, frequency: 4e8, gain: 3"}).run();
  CHECK(bytes_of(radio_log.sent) == load("a.cf32"));
  CHECK(radio_log.gain == 3);
  CHECK(radio_log.burst_ended);
  CHECK(holds(notes, "1 underruns"));
}

TEST_CASE_FIXTURE(Scratch, "ALSA's file device is played to and recorded from") {
  save("alsa.conf", R"(pcm.tape { type file; slave.pcm { type null }; file "played.i16"; format "raw" }
                       pcm.replay { type file; slave.pcm { type null }; file "/dev/null"; infile "played.i16" })");
  setenv("ALSA_CONFIG_PATH", "/proc/self/cwd/alsa.conf", 1);  // A path with no space in it.
  const Floats values = ramp(20'000);
  give("alsa_sink, device: tape", values, {2});
  CHECK(take("read, path: played.i16") == values);

  chain({"alsa_source, device: replay, channels: 2, rate: 8000", "head, count: 10000", "write, path: a.wav"}).run();
  CHECK(take("read, path: a.wav") == values);
  CHECK(stream.sample_rate == 8000);
  CHECK(holds(failure({"read, path: a.wav", "write, path: 'alsa:absent'"}), "alsa:absent: No such file"));
  unsetenv("ALSA_CONFIG_PATH");
}

}  // namespace weir::test
