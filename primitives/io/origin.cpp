#include "primitives/io/origin.hpp"

#include <algorithm>

#include "primitives/io/devices/devices.hpp"
#include "primitives/io/formats/npy.hpp"
#include "primitives/io/formats/sigmf.hpp"
#include "primitives/io/formats/sound.hpp"
#include "primitives/io/formats/text.hpp"
#include "primitives/io/system/file_channels.hpp"

namespace weir::io {
namespace {

Origin raw_origin(const std::string& path, const FileStatus& status, Encoding encoding) {
  return {.encoding = encoding, .bytes = status.size, .open = [path] { return whole_file_source(path); }};
}

Origin file_origin(const ReadRequest& request, const std::string& format, const FileStatus& status) {
  if (is_sound_format(format)) return sound_origin(request);  // First, since SigMF calls real doubles rf64.
  if (const auto encoding = encoding_named(format)) return raw_origin(request.path, status, *encoding);
  if (is_sigmf_format(format)) return sigmf_origin(request);
  if (format == "npy") return npy_origin(request);
  if (format == "csv" || format == "tsv" || format == "txt" || format == "text") return text_origin(request, status);
  refuse_format(status.name, format, "csv, txt");
}

}  // namespace

Origin find_origin(const ReadRequest& request) {
  if (auto device = device_origin(request)) return *device;
  const std::string format = format_of(request.path, request.format);
  const FileStatus status = status_of_input(request.path);
  Origin origin = file_origin(request, format, status);
  if (origin.name.empty()) origin.name = status.name;
  origin.live = status.live;
  if (origin.files.empty()) origin.files = {request.path};
  return origin;
}

std::string format_of(const std::string& path, const std::string& format) {
  const std::size_t dot = path.find_last_of("./");
  std::string name = format.empty() && dot != std::string::npos && path[dot] == '.' ? path.substr(dot + 1) : format;
  std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return name;
}

void refuse_format(const std::string& path, const std::string& format, std::string_view text_formats) {
  refuse("{}: {}; set format to one of f32, f64, i32, i16, i8, u8, cf32, cs16, cs8, cu8, wav, flac, sigmf, npy, {}",
         path, format.empty() ? "no extension tells the format" : fmt::format("the format '{}' is unknown", format),
         text_formats);
}

std::function<std::shared_ptr<File>()> reopener(const std::string& path, std::shared_ptr<File> file) {
  if (file->regular()) return [path] { return File::to_read(path); };
  return [file = std::move(file)] { return file; };
}

}  // namespace weir::io
