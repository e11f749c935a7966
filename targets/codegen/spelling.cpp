#include "targets/codegen/spelling.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>

#include "graphs/text.hpp"

namespace weir::codegen {
namespace {

/// Keywords, and what compilers and C libraries define as macros in lower case.
constexpr std::string_view reserved_words =
    " alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char char8_t char16_t char32_t "
    "class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype "
    "default delete do double dynamic_cast else enum errno explicit export extern false float for friend goto if "
    "inline int linux long main mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected "
    "public register reinterpret_cast requires return short signed sizeof static static_assert static_cast std stderr "
    "stdin stdout struct switch template this thread_local throw true try typedef typeid typename typeof union unix "
    "unsigned using virtual void volatile wchar_t weir while xor xor_eq ";

bool is_printable(char letter) { return letter >= ' ' && letter <= '~'; }

template <class T> T load(const void* value, int index = 0) {
  T number;
  std::memcpy(&number, static_cast<const byte*>(value) + index * sizeof(T), sizeof(T));
  return number;
}

template <class T> std::string real_literal(T value) {
  const bool single = sizeof(T) == sizeof(float);
  if (!std::isfinite(value))
    return fmt::format("{}__builtin_{}{}({})", std::signbit(value) ? "-" : "", std::isnan(value) ? "nan" : "inf",
                       single ? "f" : "", std::isnan(value) ? "\"\"" : "");
  const std::string digits = fmt::format("{}", value);
  return digits + (digits.find_first_of(".e") == std::string::npos ? ".0" : "") + (single ? "F" : "");
}

/// The type in the text of `detail::signature<T>`.
std::string type_in(std::string signature) {
  for (const std::string_view unnamed : {"{anonymous}::", "(anonymous namespace)::"})
    for (std::size_t at = 0; (at = signature.find(unnamed)) != std::string::npos;) signature.erase(at, unnamed.size());
  const std::size_t first = signature.find("T = ") + 4;
  return signature.substr(first, signature.rfind(']') - first);
}

}  // namespace

std::string identifier(std::string_view text) {
  std::string name;
  for (const char letter : text) name += is_printable(letter) && is_name_letter(letter) ? letter : '_';
  if (name.empty() || name[0] == '_' || decimal_digits.find(name[0]) != std::string::npos) name.insert(0, "n");
  return reserved_words.find(" " + name + " ") == std::string::npos ? name : name + "_";
}

std::string Names::make(std::string_view name, std::string_view suffix) {
  const std::string plain = identifier(fmt::format("{}{}", name, suffix));
  std::string chosen = plain;
  for (std::size_t number = taken_.size(); !taken_.insert(chosen).second; ++number)
    chosen = plain + std::to_string(number);
  return chosen;
}

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char letter : text)
    if (is_printable(letter) && letter != '"' && letter != '\\' && letter != '?') literal += letter;
    else literal += fmt::format("\\{:03o}", static_cast<byte>(letter));
  return literal + '"';
}

std::string comment_text(std::string_view text) {
  std::string safe;
  for (const char letter : text) safe += is_printable(letter) && letter != '\\' && letter != '?' ? letter : '_';
  return safe;
}

std::string number_literal(Element element, const void* value) {
  switch (element) {
    case Element::f32: return real_literal(load<float>(value));
    case Element::f64: return real_literal(load<double>(value));
    case Element::complex:
      return fmt::format("{{{}, {}}}", real_literal(load<float>(value)), real_literal(load<float>(value, 1)));
    case Element::complex16: return fmt::format("{{{}, {}}}", load<int16>(value), load<int16>(value, 1));
    case Element::i16: return std::to_string(load<int16>(value));
    case Element::i32: return std::to_string(load<int>(value));
    case Element::i64: {
      const auto number = load<int64>(value);
      return number == endless ? "weir::endless" : number == INT64_MIN ? "INT64_MIN" : std::to_string(number);
    }
    default: return std::to_string(load<byte>(value));
  }
}

std::string class_name(const BoxType& type) { return "::" + type_in(type.signature); }

std::string element_name(Element element) {
  constexpr const char* names[] = {"weir::byte",  "float",       "weir::complex",   "double",     "int",
                                   "weir::int64", "weir::int16", "weir::complex16", "weir::byte", "weir::byte"};
  return names[static_cast<int>(element)];
}

std::string token_name(const TokenType& token) {
  std::string name = token.record != nullptr ? "::" + type_in(token.record->signature) : element_name(token.element);
  for (int axis = token.shape.rank - 1; axis >= 0; --axis)
    name = fmt::format("std::array<{}, {}>", name, token.shape[axis]);
  return token.list_bound == 0 ? name : fmt::format("weir::List<{}, {}>", name, token.list_bound);
}

std::string join(const std::vector<std::string>& items, std::string_view joint) {
  return fmt::to_string(fmt::join(items, joint));
}

std::string wrapped(const std::vector<std::string>& items) {
  constexpr std::size_t columns = 118;
  std::string text;
  std::size_t line = 0;
  for (const std::string& item : items) {
    if (text.empty() || text.size() - line + item.size() > columns) {
      line = text.size();
      text += "\n   ";
    }
    text += " " + item + ",";
  }
  return text + "\n";
}

}  // namespace weir::codegen
