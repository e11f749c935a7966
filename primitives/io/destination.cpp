#include "primitives/io/destination.hpp"

#include <cmath>

#include "primitives/io/devices/devices.hpp"
#include "primitives/io/formats/npy.hpp"
#include "primitives/io/formats/sigmf.hpp"
#include "primitives/io/formats/sound.hpp"
#include "primitives/io/origin.hpp"
#include "primitives/io/system/file_channels.hpp"

namespace weir::io {
namespace {

void require_numbers(const WriteRequest& request) {
  if (request.token.element == Element::record) refuse("{}: records are written as txt, csv or json", request.path);
}

Destination file_destination(const WriteRequest& request) {
  const std::string format = format_of(request.path, request.format);
  if (request.bits != 0 && !is_sound_format(format)) refuse("{}: bits is for sound files", request.path);
  if (is_sigmf_format(format)) return sigmf_destination(request);
  if (format == "npy") return npy_destination(request);
  if (!request.datatype.empty()) refuse("{}: datatype is for SigMF and .npy files", request.path);
  if (is_sound_format(format)) return sound_destination(request, format);
  Destination destination = plain_destination(request);
  if (!is_standard_output(request.path)) destination.open = [path = request.path] { return file_sink(path); };
  return destination;
}

}  // namespace

int WriteRequest::channels() const {
  require_numbers(*this);
  if (token.list_bound > 0) refuse("{}: lists are written as text or in a raw format", path);
  return static_cast<int>(token.shape.elements()) * encoding_of(token.element).parts();
}

Encoding WriteRequest::stored_encoding() const {
  const Encoding own = encoding_of(token.element);
  const auto encoding = datatype.empty() ? own : encoding_named(datatype);
  if (!encoding || encoding->is_half())
    refuse("{}: the datatype '{}' is not one such as f32, i16, cu8 or ci16_be", path, datatype);
  if (encoding->parts() * token.shape.elements() != channels())
    refuse("{}: the stream is {}, and the datatype {} is not", path, own.complex ? "complex" : "real", datatype);
  return *encoding;
}

int whole_rate(double rate, const std::string& path) {
  if (rate == 0) refuse("{}: sound needs a sample rate, and this stream has none; give its source a rate", path);
  if (rate < 0.5 || rate > INT32_MAX) refuse("{}: sound cannot have a rate of {} Hz", path, rate);
  return static_cast<int>(std::lround(rate));
}

Destination find_destination(const WriteRequest& request) {
  if (auto device = device_destination(request)) return *device;
  Destination destination = file_destination(request);
  destination.name = is_standard_output(request.path) ? "standard output" : request.path;
  if (destination.files.empty()) destination.files = {is_standard_output(request.path) ? "-" : request.path};
  return destination;
}

Destination plain_destination(const WriteRequest& request) {
  const std::string format = format_of(request.path, request.format);
  if (const auto style = style_named(format)) return {.name = request.path, .style = style};
  const auto encoding = encoding_named(format);
  if (!encoding || encoding->is_half()) refuse_format(request.path, format, "csv, txt, json, hex, chars");
  require_numbers(request);
  if (encoding->complex && !encoding_of(request.token.element).complex && request.token.shape.last() != 2)
    refuse("{}: {} holds complex samples, and these are real; use convert, or a real format", request.path, format);
  return {.name = request.path, .encoding = *encoding};
}

}  // namespace weir::io
