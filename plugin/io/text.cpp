#include "io/text.hpp"

#include <algorithm>
#include <atomic>
#include <span>

namespace cellsplit::io {
namespace {

constexpr size_t kSmallestRead = size_t{64} << 10;
constexpr size_t kSearchGrain = size_t{256} << 10;
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

bool has_lone_return(std::string_view bytes) {
  if (bytes.find('\r') == std::string_view::npos) return false;
  char lone = 0;
  for (size_t i = 1; i < bytes.size(); ++i)
    lone |= static_cast<char>((bytes[i - 1] == '\r') & (bytes[i] != '\n'));
  return lone != 0;
}

// Old Macs and some spreadsheets end lines with '\r' alone. Those before a '\n' are left as blanks.
void convert_lone_returns(const Host& host, std::span<char> bytes, bool ends_file) {
  std::atomic<bool> has_lone = ends_file;
  parallel_ranges(host, bytes.size(), kSearchGrain, [&](size_t begin, size_t end, int /*worker*/) {
    if (has_lone_return({bytes.data() + begin, std::min(end + 1, bytes.size()) - begin})) has_lone = true;
  });
  if (!has_lone) return;
  bool may_precede_newline = !ends_file;
  for (size_t i = bytes.size(); i-- > 0;) {
    if (bytes[i] != '\r') {
      may_precede_newline = bytes[i] == '\n';
    } else if (!may_precede_newline) {
      bytes[i] = '\n';
    }
  }
}

}  // namespace

Text::Text(Host& host, const Watch& watch, std::string name, std::unique_ptr<Source> source)
    : host_(host), watch_(watch), name_(std::move(name)), source_(std::move(source)) {}

Text::Text(Host& host, const Watch& watch, const Text& whole, std::string_view lines)
    : host_(host),
      watch_(watch),
      name_(whole.name_),
      source_(open_memory({})),
      lines_end_(lines.size()),
      line_(whole.line_),
      exhausted_(true) {
  buffer_.reserve(host_, lines.size() + kSlack);
  buffer_.resize(host_, lines.size());
  lines.copy(buffer_.begin(), lines.size());
  std::memset(buffer_.end(), 0, kSlack);
}

std::string_view Text::peek(size_t bytes) {
  if (lines_end_ - begin_ < bytes) fill(bytes);
  const std::string_view lines = waiting();
  return bytes < lines.size() ? lines.substr(0, lines.find('\n', bytes - 1) + 1) : lines;
}

void Text::fail_at(size_t line, const std::string& cause, Status status) const {
  fail(status, name_, ":", std::max<size_t>(line, 1), ": ", cause);
}

void Text::fill(size_t bytes) {
  if (exhausted_) return;
  if (begin_ > 0) {
    std::memmove(buffer_.begin(), buffer_.begin() + begin_, buffer_.size() - begin_);
    buffer_.resize(host_, buffer_.size() - begin_);
    lines_end_ -= std::exchange(begin_, 0);
  }
  try {
    if (!std::exchange(started_, true)) start();
    while (!exhausted_ && lines_end_ < bytes) read_more(bytes - std::min(bytes, buffer_.size()));
  } catch (const Fault& fault) {
    fail_at(line_ + 1 + std::count(buffer_.begin(), buffer_.end(), '\n'), fault.what());
  }
}

void Text::start() {
  source_ = decode(std::move(source_));
  if (source_->starts_with(kByteOrderMark)) {
    char mark[kByteOrderMark.size()];
    source_->read(mark, sizeof mark);
  }
}

void Text::read_more(size_t wanted) {
  watch_.poll("reading", fraction());
  const size_t old_size = buffer_.size();
  const size_t room = wanted + std::max(kSmallestRead, (old_size - lines_end_) / 4);
  buffer_.prepare(host_, old_size + room + kSlack);
  buffer_.resize(host_, old_size + source_->read(buffer_.end(), room));
  exhausted_ = buffer_.size() == old_size;

  // A '\r' at the end of the last read has waited for the byte after it.
  size_t checked = old_size;
  while (checked > lines_end_ && buffer_[checked - 1] == '\r') --checked;
  convert_lone_returns(host_, {buffer_.begin() + checked, buffer_.end()}, exhausted_);

  const std::string_view fresh(buffer_.begin() + checked, buffer_.size() - checked);
  if (line_ == 0 && lines_end_ == 0 &&
      fresh.substr(0, fresh.find('\n')).find('\0') != std::string_view::npos) {
    fail_at(1,
            "this is binary data, not text; unpack zip and tar archives, and save spreadsheets as CSV in "
            "UTF-8");
  }
  if (const size_t last = fresh.rfind('\n'); last != std::string_view::npos) lines_end_ = checked + last + 1;
  if (exhausted_ && lines_end_ < buffer_.size()) {
    buffer_.push_back(host_, '\n');
    lines_end_ = buffer_.size();
  }
  std::memset(buffer_.end(), 0, kSlack - 1);
}

}  // namespace cellsplit::io
