#include "graphs/refusing_setup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdarg>
#include <cstdio>

#include "graphs/text.hpp"

namespace weir {

int RefusingSetup::choose(const Param<Text>& parameter, std::initializer_list<Text> choices) {
  const std::string_view text = parameter.value != nullptr ? parameter.value : "";
  if (const auto* found = std::ranges::find(choices, text); found != choices.end())
    return static_cast<int>(found - choices.begin());
  const std::vector<std::string> names(choices.begin(), choices.end());
  const std::string near = nearest_name(text, names);
  throw error_at(&parameter, fmt::format("must be {}, not {}", list_names(names, "or"), quote(text)),
                 near.empty() ? "" : fmt::format("did you mean {}?", near));
}

void RefusingSetup::refuse(const void* member, Text format, ...) {  // NOLINT(modernize-avoid-variadic-functions)
  char message[1024];
  va_list values;
  va_start(values, format);
  std::vsnprintf(message, sizeof message, format, values);
  va_end(values);
  throw error_at(member, message, "");
}

}  // namespace weir
