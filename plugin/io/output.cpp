#include "io/output.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <atomic>
#include <cstdio>
#include <filesystem>

namespace cellsplit::io {
namespace {

constexpr mode_t kNewFileMode = 0666;

bool is_standard_output(const struct stat& file) {
  struct stat out{};
  return fstat(STDOUT_FILENO, &out) == 0 && out.st_dev == file.st_dev && out.st_ino == file.st_ino;
}

}  // namespace

Output::Output(const std::string& path) : name_(path == "-" ? "standard output" : path) {
  if (path.empty()) fail(Status::invalid_argument, "the name of the output file is empty");
  struct stat existing{};
  const bool exists = path != "-" && stat(path.c_str(), &existing) == 0;
  const auto opened = [&](int descriptor) {
    if (descriptor < 0) fail_with_errno("write", name_);
    file_.reset(descriptor);
  };
  if (path == "-" || (exists && is_standard_output(existing))) {
    opened(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
  } else if (exists && !S_ISREG(existing.st_mode)) {
    opened(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  } else {
    if (exists && access(path.c_str(), W_OK) != 0) fail_with_errno("write", name_);
    opened(open_temporary(path));
    if (exists) fchmod(file_.get(), existing.st_mode & ACCESSPERMS);
  }
}

// Beside the real target, so that a rename can replace it and a symbolic link to it survives.
int Output::open_temporary(const std::string& path) {
  static std::atomic<unsigned> serial = 0;
  std::error_code unresolved;
  std::filesystem::path target = std::filesystem::weakly_canonical(path, unresolved);
  if (unresolved) target = path;
  target_ = target;
  for (;;) {
    temporary_ =
        target.replace_filename(".cellsplit-" + std::to_string(getpid()) + "-" + std::to_string(serial++));
    const int descriptor = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kNewFileMode);
    if (descriptor >= 0 || errno != EEXIST) return descriptor;
  }
}

Output::~Output() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

std::string& Output::buffer() {
  if (closed_) fail(Status::invalid_argument, "the output is closed, by a commit or a failed write");
  return buffer_;
}

void Output::flush() {
  std::string_view rest = buffer();
  if (!file_.is_open()) return;
  closed_ = true;
  while (!rest.empty()) {
    const ssize_t written = write(file_.get(), rest.data(), rest.size());
    if (written >= 0) {
      rest.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd request{.fd = file_.get(), .events = POLLOUT};
      poll(&request, 1, -1);
    } else if (errno != EINTR) {
      fail_with_errno("write", name_);
    }
  }
  buffer_.clear();
  closed_ = false;
}

void Output::commit() {
  flush();
  if (!file_.is_open()) return;
  closed_ = true;
  if (!file_.reset() || (!temporary_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0)) {
    fail_with_errno("write", name_);
  }
  temporary_.clear();
}

}  // namespace cellsplit::io
