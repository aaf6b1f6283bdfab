#include "io/source.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include "cpu/parallel.hpp"
#include "io/descriptor.hpp"

namespace cellsplit::io {
namespace {

class FileSource final : public Source {
 public:
  FileSource(const Host& host, const Watch& watch, const std::string& path)
      : host_(host),
        watch_(watch),
        name_(display_name(path)),
        file_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                          : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    struct stat status{};
    if (!file_.is_open() || fstat(file_.get(), &status) != 0) fail_with_errno("open", name_);
    if (S_ISREG(status.st_mode)) {
      size_ = status.st_size;
      position_ = lseek(file_.get(), 0, SEEK_CUR);
    }
  }

  [[nodiscard]] double fraction() const override {
    return size_ > 0 ? std::min(1.0, static_cast<double>(position_) / static_cast<double>(size_)) : -1;
  }

 private:
  static constexpr size_t kReadGrain = size_t{256} << 10;
  static constexpr int kPollMilliseconds = 100;

  size_t produce(char* to, size_t capacity) override {
    const size_t known = std::min(capacity, size_ - std::min(size_, position_));
    const size_t count = known > 2 * kReadGrain ? read_in_parallel(to, known) : read_some(to, capacity);
    position_ += count;
    return count;
  }

  size_t read_some(char* to, size_t capacity) {
    for (;;) {
      pollfd request{.fd = file_.get(), .events = POLLIN};
      if (size_ > 0 || poll(&request, 1, kPollMilliseconds) > 0) {
        const ssize_t count = ::read(file_.get(), to, capacity);
        if (count >= 0) return count;
        if (errno != EINTR && errno != EAGAIN) fail_with_errno("read", name_);
      }
      watch_.poll("reading", -1);
    }
  }

  // One thread cannot copy out of the page cache as fast as many parse.
  size_t read_in_parallel(char* to, size_t count) {
    parallel_ranges(host_, count, kReadGrain, [&](size_t begin, size_t end, int /*worker*/) {
      while (begin < end) {
        const ssize_t got =
            pread(file_.get(), to + begin, end - begin, static_cast<off_t>(position_ + begin));
        if (got == 0) fail(Status::io_error, name_, " shrank while it was read");
        if (got < 0 && errno != EINTR) fail_with_errno("read", name_);
        begin += std::max<ssize_t>(got, 0);
      }
    });
    if (lseek(file_.get(), static_cast<off_t>(count), SEEK_CUR) < 0) fail_with_errno("read", name_);
    return count;
  }

  const Host& host_;
  const Watch& watch_;
  std::string name_;
  Descriptor file_;
  size_t size_ = 0;  // 0 for a pipe
  size_t position_ = 0;
};

class MemorySource final : public Source {
 public:
  explicit MemorySource(std::string_view bytes) : bytes_(bytes) {}

  [[nodiscard]] double fraction() const override {
    return bytes_.empty() ? 1 : static_cast<double>(position_) / static_cast<double>(bytes_.size());
  }

 private:
  size_t produce(char* to, size_t capacity) override {
    const size_t count = bytes_.copy(to, capacity, position_);
    position_ += count;
    return count;
  }

  std::string_view bytes_;
  size_t position_ = 0;
};

}  // namespace

size_t Source::read(char* to, size_t capacity) {
  if (peeked_.empty()) return produce(to, capacity);
  const size_t count = peeked_.copy(to, capacity);
  peeked_.erase(0, count);
  return count;
}

bool Source::starts_with(std::string_view magic) {
  while (peeked_.size() < magic.size() && magic.starts_with(peeked_)) {
    char bytes[8];
    const size_t count = produce(bytes, sizeof bytes);
    if (count == 0) break;
    peeked_.append(bytes, count);
  }
  return peeked_.starts_with(magic);
}

std::unique_ptr<Source> open_file(const Host& host, const Watch& watch, const std::string& path) {
  return std::make_unique<FileSource>(host, watch, path);
}

std::unique_ptr<Source> open_memory(std::string_view bytes) { return std::make_unique<MemorySource>(bytes); }

}  // namespace cellsplit::io
