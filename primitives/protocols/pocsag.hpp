#pragma once

#include "primitives/protocols/pocsag_code.hpp"

namespace weir::boxes {

/// Reads POCSAG pages from the output of `level_slicer`, in either polarity, and corrects their errors. A page is a
/// line of text: the decimal address, then the message. `<lost>` ends a message that a damaged word cut short. A token
/// may be several guesses at one bit; each word is taken from the guess that fits best.
///
/// Example: {box: pocsag_deframe, content: auto}
struct pocsag_deframe : Box {
  struct Guess {
    unsigned long long recent;      ///< The latest bit is the lowest.
    float soft[pocsag::word_bits];  ///< A ring, whose oldest entry is at `clock`.
  };
  Input<float, nondet> in{{.shape = any_shape}};
  Output<Packet, dynamic> out;
  Param<Text> content{"auto"};  ///< numeric, text, or auto to tell by each page's function and characters.
  pocsag::Content chosen = pocsag::Content::automatic;
  Work<Guess> guesses;
  Work<pocsag::Page> page;
  WEIR_MEMBERS(in, out, content, chosen, guesses, page);

  void Configure(Setup& setup) {
    chosen = static_cast<pocsag::Content>(setup.choose(content, {"auto", "numeric", "text"}));
    setup.reserve(guesses, setup[in].token.shape.elements());
    setup.reserve(page, 1);
    setup[out].token.shape = {};
  }
  void Apply();

 private:
  static constexpr int hunting = -1;
  int clock = 0;
  int batch_bits = hunting;  ///< Since the sync word.
  float polarity = 1;
  bool in_page = false;
  bool trusted = false;  ///< The word before was good.
  bool clear = false;    ///< It had little noise.
  bool faded = false;    ///< A word was lost in noise since the last sync or idle word.

  bool take_bit(const float* soft, Packet& line);
  bool take_word(Packet& line);
  bool end_page(bool whole, Packet& line);
  bool finds_sync();
  void last_word(const Guess& guess, pocsag::SoftWord& soft) const;
};
WEIR_BOX(pocsag_deframe);

}  // namespace weir::boxes
