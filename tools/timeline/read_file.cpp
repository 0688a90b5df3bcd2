// Tells a file's encoding and format.
#include <iconv.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

#include "readers.hpp"

namespace cohort::timeline_data {
namespace {

std::string utf8_from_utf16(std::string wide) {
  std::string narrow(2 * wide.size(), '\0');
  char* from = wide.data();
  char* to = narrow.data();
  std::size_t unread = wide.size();
  std::size_t room = narrow.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread != 0) throw bad_file("it is damaged: it starts as UTF-16, but does not go on so");
  narrow.resize(narrow.size() - room);
  return narrow;
}

}  // namespace

trace read_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw bad_file(std::strerror(errno));
  if (is_directory(path)) throw bad_file("it is a directory");
  std::ostringstream bytes;
  bytes << file.rdbuf();
  std::string whole = std::move(bytes).str();
  // Windows marks what it saves with its encoding.
  if (whole.starts_with("\xff\xfe") || whole.starts_with("\xfe\xff"))
    whole = utf8_from_utf16(std::move(whole));
  std::string_view text = whole;
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  text.remove_prefix(std::min(text.find_first_not_of(white_space), text.size()));
  if (text.empty()) throw bad_file("it is empty. Did its process end early?");
  if (text.starts_with("\x1f\x8b")) throw bad_file("it is compressed. Unpack it with gunzip");
  if (text.front() != '{' && text.front() != '<') throw bad_file(foreign);
  return text.front() == '{' ? read_chrome_trace(text) : read_page(text);
}

}  // namespace cohort::timeline_data
