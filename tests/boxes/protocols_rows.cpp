#include <doctest/doctest.h>

#include <bitset>

#include "primitives/protocols/packet.hpp"
#include "tests/boxes/jig.hpp"

namespace {

using namespace weir;
using namespace weir::jig;
using boxes::Packet;
using Texts = std::vector<std::string>;

Numbers bits_of(const std::string& digits) {
  Numbers bits;
  for (const char digit : digits)
    if (digit != ' ') bits.emplace_back(digit - '0');
  return bits;
}

Numbers bytes_of(const std::string& text) {
  return generate(static_cast<int>(text.size()), [&](int i) { return static_cast<byte>(text[i]); });
}

Signal packets(const Texts& texts) {
  std::vector<Packet> made(texts.size());
  for (std::size_t k = 0; k < texts.size(); ++k)
    boxes::assign(made[k], reinterpret_cast<const byte*>(texts[k].data()), static_cast<int>(texts[k].size()));
  return tokens(made);
}

template <class Token = Packet>
Row giving(const char* box, const std::string& parameters, const Signal& in, const Texts& expected) {
  return {box, parameters, {{"in", in}}, {}, 0, [=](const Signals& outputs) {
            Texts got;
            for (const Token& list : outputs.at("out").as<Token>()) got.emplace_back(list.begin(), list.end());
            CHECK((got == expected));
          }};
}

void add_line_codes(std::vector<Row>& rows) {
  const Signal bytes = signal(Element::u8, {0x80, 0x35});
  for (const auto& [parameters, digits] :
       {std::pair{"{}", "10000000 00110101"}, {"{lsb_first: true}", "00000001 10101100"}}) {
    rows.push_back({"pack_bits", parameters, {{"in", ints(bits_of(digits))}}, {{"out", bytes.numbers()}}});
    rows.push_back({"unpack_bits", parameters, {{"in", bytes}}, {{"out", bits_of(digits)}}});
  }
  const Numbers data = bits_of("0111111001011000"), levels = bits_of("1111111011000101");
  rows.push_back({"nrzi_encode", "{}", {{"in", ints(data)}}, {{"out", levels}}});
  rows.push_back({"nrzi_decode", "{}", {{"in", ints(levels)}}, {{"out", data}}});

  const Numbers x = whole_noise(600, 0, 1);
  const auto fed_back = [](const Numbers& bits, const std::vector<int>& delays, int64 seed = 0) {
    Numbers y;
    for (int n = 0; n < 600; ++n) {
      bool bit = bits[n] != 0.0;
      for (const int delay : delays) bit ^= n >= delay ? y[n - delay] != 0.0 : (seed >> (delay - n - 1) & 1) != 0;
      y.emplace_back(bit);
    }
    return y;
  };
  const Numbers y = fed_back(x, {12, 17}), sequence = fed_back(Numbers(600), {3, 41}, 123456789012);
  rows.push_back({"scramble",
                  "{delays: [1, 5, 31, 32, 33, 64]}",
                  {{"in", ints(x)}},
                  {{"out", fed_back(x, {1, 5, 31, 32, 33, 64})}}});
  rows.push_back(
      {"randomize", "{delays: [3, 41], seed: 123456789012}", {{"in", ints(Numbers(600))}}, {{"out", sequence}}});
  rows.push_back({"nrzi_encode",
                  "{}",
                  {{"in", ints(x)}},
                  {{"out", fed_back(each(x, [](Number bit) { return 1.0 - bit; }), {1})}}});
  rows.push_back({"scramble", "{delays: [12, 17]}", {{"in", ints(x)}}, {{"out", y}}});
  const auto twice = [](const Numbers& bits) { return generate(1200, [&](int i) { return bits[i / 2]; }); };
  rows.push_back({"descramble", "{delays: [12, 17]}", {{"in", ints(twice(y)).shaped({2})}}, {{"out", twice(x)}}});

  rows.push_back({"nrzi_decode", "{}", {{"in", ints(x).shaped({3})}}, {{"out", generate(600, [&](int n) {
                                                                          return x[n] == (n < 3 ? 0.0 : x[n - 3]);
                                                                        })}}});

  const Numbers wifi = bits_of("00001110 11110010 11001001");  // IEEE 802.11's sequence from all ones.
  rows.push_back({"randomize", "{delays: [4, 7], period: 24}", {{"in", ints(x)}}, {{"out", generate(600, [&](int n) {
                                                                                      return x[n] != wifi[n % 24];
                                                                                    })}}});
}

void add_packets(std::vector<Row>& rows) {
  rows.push_back(
      giving("packetize", "{bytes: 4}", signal(Element::u8, bytes_of("abcdefghij")), {"abcd", "efgh", "ij"}));
  rows.push_back({"depacketize", "{}", {{"in", packets({"ab", "", "cde"})}}, {{"out", bytes_of("abcde")}}});

  // The word exact, with one error, with two, and inverted.
  const Signal heard =
      ints(bits_of("00 1110010110001 01000001 0 1110010110011 01000010 0 1010010110011 00000000 "
                   "0001101001110 10111100"));
  const std::string word = "{word: '1110010 110001', bytes: 1";
  rows.push_back(giving("sync_search", word + "}", heard, {"A"}));
  rows.push_back(giving("sync_search", word + ", errors: 1, either_polarity: true}", heard, {"A", "B", "C"}));

  // The published check values, in the order sent.
  const std::string text = "123456789";
  for (const auto& [kind, check] : std::map<std::string, std::string>{{"crc8", "\xF4"},
                                                                      {"x25", "\x6E\x90"},
                                                                      {"ccitt", "\x29\xB1"},
                                                                      {"xmodem", "\x31\xC3"},
                                                                      {"kermit", "\x89\x21"},
                                                                      {"modbus", "\x37\x4B"},
                                                                      {"crc32", "\x26\x39\xF4\xCB"},
                                                                      {"crc32c", "\x83\x92\x06\xE3"}}) {
    const std::string parameters = "{kind: " + kind + "}";
    rows.push_back(giving("crc_append", parameters, packets({text}), {text + check}));
    rows.push_back(giving("crc_check", parameters, packets({"", "023456789" + check, text + check}), {text}));
  }

  const std::string flag = "01111110 ";
  const std::string frame =
      "10001100 01001100 11001100 00101100 10101100 01101100 11101100 00011100 10011100 01110110 00001001";
  const std::string ones = "111110111110111110 1 1111 0 11111 0 11111 0 11";  // FF FF, whose check is FF FF.
  rows.push_back({"hdlc_frame",
                  "{flags: 2}",
                  {{"in", packets({text, "\xFF\xFF"})}},
                  {{"out", bits_of(flag + flag + frame + flag + flag + flag + ones + flag)}}});
  const Numbers line = bits_of("101" + flag + frame + flag + frame + flag + "0" + frame + flag + ones + flag);
  // Three guesses: the first has an error in the first frame, the second in the second, the third none.
  const Numbers guesses = generate(3 * static_cast<int>(line.size()), [&](int i) {
    return i == 3 * 20 || i == 3 * 120 + 1 ? 1.0 - line[i / 3] : line[i / 3];
  });
  rows.push_back(giving("hdlc_deframe", "{}", ints(guesses).shaped({3}), {text, text, "\xFF\xFF"}));
  rows.push_back(giving("hdlc_deframe", "{shortest: 3, address: 3}",
                        ints(bits_of(flag + frame + flag + flag + frame + flag)), {text}));
  rows.push_back(
      giving("hdlc_deframe", "{}", ints(bits_of(flag + std::string(40000, '0') + flag + frame + flag)), {text}));
}

/// A check that starts from all ones, by long division. Its bits are in the order sent.
std::string long_division(const std::string& digits, const std::string& polynomial) {
  const std::size_t degree = polynomial.size();
  std::string rest = digits + std::string(degree, '0');
  for (std::size_t i = 0; i < degree; ++i) rest[i] ^= 1;
  for (std::size_t i = 0; i < digits.size(); ++i)
    for (std::size_t k = 0; rest[i] == '1' && k < degree; ++k) rest[i + 1 + k] ^= polynomial[k] & 1;
  return rest.substr(digits.size());
}

void add_long_packets(std::vector<Row>& rows) {
  const std::string ccitt = std::bitset<16>(0x1021).to_string(), flag = "01111110";
  Texts texts, checked;
  std::string line;
  for (const int length : {31, 32, 47, 48, 300, 4090}) {
    std::string text, high_first, low_first;
    for (const Number value : whole_noise(length, 0, 400, length)) {
      text += static_cast<char>(std::min(static_cast<int>(value.real()), 255));  // Rich in runs of 1s.
      const std::string digits = std::bitset<8>(text.back()).to_string();
      high_first += digits;
      low_first.append(digits.rbegin(), digits.rend());
    }
    const auto check = std::bitset<16>(long_division(high_first, ccitt)).to_ulong();
    texts.push_back(text);
    checked.push_back(text + static_cast<char>(check >> 8) + static_cast<char>(check));
    line += flag;
    for (const char digit : low_first + (~std::bitset<16>(long_division(low_first, ccitt))).to_string()) {
      line += digit;
      if (line.ends_with("11111")) line += '0';
    }
    line += flag;
  }
  rows.push_back(giving("crc_append", "{kind: ccitt}", packets(texts), checked));
  rows.push_back({"hdlc_frame", "{}", {{"in", packets(texts)}}, {{"out", bits_of(line)}}});
  rows.push_back(giving("hdlc_deframe", "{}", ints(bits_of(line)), texts));
  // From zlib.
  const std::string fox = "The quick brown fox jumps over the lazy dog";
  rows.push_back(giving("crc_append", "{kind: crc32}", packets({fox}), {fox + "\x39\xA3\x4F\x41"}));
}

void add_receivers(std::vector<Row>& rows) {
  const std::string message = "\x8D\x48\x40\xD6\x20\x2C\xC3\x71\xC3\x2C\xE0\x57\x60\x98";
  rows.push_back(giving("crc_append", "{kind: mode_s}", packets({message.substr(0, 11)}), {message}));
  // Two weak errors are mended only once the aircraft is known, one at any time, and a firm error never.
  const double at_bit_50[] = {-0.1, -0.1, 1, -0.1, -1}, at_bit_90[] = {-0.1, 1, 1, -0.1, 1};
  const Numbers bursts = generate(5 * 112 * 8, [&](int i) {
    const int bit = i / 8 % 112, burst = i / (112 * 8);
    return ((message[bit / 8] >> (7 - bit % 8) & 1) != 0 ? 1 : -1) * (bit == 50   ? at_bit_50[burst]
                                                                      : bit == 90 ? at_bit_90[burst]
                                                                                  : 1);
  });
  const Signal soft = floats(bursts).shaped({112, 8});
  rows.push_back(giving<List<byte, 14>>("adsb_deframe", "{}", soft, {message, message, message}));
  rows.push_back(giving<List<byte, 14>>("adsb_deframe", "{repair: false}", soft, {message}));

  std::string batch;
  const auto send = [&](unsigned data) {
    unsigned rest = data << 10;
    for (int bit = 20; bit >= 0; --bit) rest ^= (rest >> (bit + 10) & 1) * (0x769U << bit);
    const std::bitset<31> word = data << 10 | rest;
    batch += word.to_string() + (word.count() % 2 == 0 ? "0" : "1");
  };
  for (const unsigned data :
       {0x7CD215D8U >> 11, 0x7A89C197U >> 11, 0x7A89C197U >> 11, 100U << 2, 0b1'1000'0100'1100'0011'0011U, 5U << 2 | 3,
        0b1'0001001'1001011'000000U, 0x7A89C197U >> 11})
    send(data);
  batch[100] ^= 1;
  batch[110] ^= 1;
  for (const double polarity : {1, -1}) {
    const Numbers levels = each(bits_of(batch), [=](Number bit) { return polarity * (2.0 * bit - 1.0); });
    rows.push_back(giving("pocsag_deframe", "{}", floats(levels), {"801 123", "42 Hi"}));
  }
}

}  // namespace

JIG_ROWS(rows) {
  add_line_codes(rows);
  add_packets(rows);
  add_long_packets(rows);
  add_receivers(rows);
}
