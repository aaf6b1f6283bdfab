// The codecs are called directly because every wrong or missing byte must be reported, checksums included,
// and because a tiny run cannot afford to load a general archive library.
#include <bzlib.h>
#include <iconv.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <new>
#include <span>
#include <vector>

#include "io/source.hpp"

namespace cellsplit::io {
namespace {

using namespace std::string_view_literals;
using Bytes = std::span<char>;

enum class Step { more, complete, damaged };

// Runs a codec with zlib's style of stream struct, and drops what it used from both spans.
template <class Stream, class Run>
auto pump(Stream& stream, Bytes& in, Bytes& out, const Run& run) {
  stream.next_in = reinterpret_cast<decltype(stream.next_in)>(in.data());
  stream.avail_in = in.size();
  stream.next_out = reinterpret_cast<decltype(stream.next_out)>(out.data());
  stream.avail_out = out.size();
  const auto result = run();
  in = in.last(stream.avail_in);
  out = out.last(stream.avail_out);
  return result;
}

// Each codec object decodes one stream. A file may hold several in a row.
struct Gzip {
  static constexpr const char* kName = "gzip";
  Gzip() {
    constexpr int kExpectGzipHeader = 16;
    if (inflateInit2(&stream, MAX_WBITS + kExpectGzipHeader) != Z_OK) throw std::bad_alloc();
  }
  ~Gzip() { inflateEnd(&stream); }
  Step step(Bytes& in, Bytes& out) {
    const int result = pump(stream, in, out, [&] { return inflate(&stream, Z_NO_FLUSH); });
    if (result == Z_STREAM_END) return Step::complete;
    return result == Z_OK || result == Z_BUF_ERROR ? Step::more : Step::damaged;
  }
  z_stream stream{};
};

struct Bzip2 {
  static constexpr const char* kName = "bzip2";
  Bzip2() {
    if (BZ2_bzDecompressInit(&stream, 0, 0) != BZ_OK) throw std::bad_alloc();
  }
  ~Bzip2() { BZ2_bzDecompressEnd(&stream); }
  Step step(Bytes& in, Bytes& out) {
    const int result = pump(stream, in, out, [&] { return BZ2_bzDecompress(&stream); });
    if (result == BZ_STREAM_END) return Step::complete;
    return result == BZ_OK ? Step::more : Step::damaged;
  }
  bz_stream stream{};
};

struct Xz {
  static constexpr const char* kName = "xz";
  Xz() {
    if (lzma_stream_decoder(&stream, UINT64_MAX, 0) != LZMA_OK) throw std::bad_alloc();
  }
  ~Xz() { lzma_end(&stream); }
  Step step(Bytes& in, Bytes& out) {
    const lzma_ret result = pump(stream, in, out, [&] { return lzma_code(&stream, LZMA_RUN); });
    if (result == LZMA_MEM_ERROR) throw std::bad_alloc();
    if (result == LZMA_STREAM_END) return Step::complete;
    return result == LZMA_OK || result == LZMA_BUF_ERROR ? Step::more : Step::damaged;
  }
  lzma_stream stream{};
};

struct Zstd {
  static constexpr const char* kName = "zstd";
  Zstd() {
    if (stream == nullptr) throw std::bad_alloc();
    ZSTD_DCtx_setParameter(stream, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }
  ~Zstd() { ZSTD_freeDCtx(stream); }
  Step step(Bytes& in, Bytes& out) const {
    ZSTD_inBuffer from{in.data(), in.size(), 0};
    ZSTD_outBuffer to{out.data(), out.size(), 0};
    const size_t result = ZSTD_decompressStream(stream, &to, &from);
    in = in.subspan(from.pos);
    out = out.subspan(to.pos);
    if (ZSTD_isError(result) != 0) return Step::damaged;
    return result == 0 ? Step::complete : Step::more;
  }
  ZSTD_DCtx* stream = ZSTD_createDCtx();
};

struct Utf16 {
  static constexpr const char* kName = "UTF-16";
  Utf16() {
    if (reinterpret_cast<intptr_t>(converter) == -1) fail(Status::io_error, "iconv cannot convert UTF-16");
  }
  ~Utf16() { iconv_close(converter); }
  Step step(Bytes& in, Bytes& out) const {
    struct {
      char *next_in, *next_out;
      size_t avail_in, avail_out;
    } s{};
    const size_t result = pump(
        s, in, out, [&] { return iconv(converter, &s.next_in, &s.avail_in, &s.next_out, &s.avail_out); });
    return result == SIZE_MAX && errno == EILSEQ ? Step::damaged : Step::more;
  }
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
};

template <class Codec>
class Decoder final : public Source {
 public:
  explicit Decoder(std::unique_ptr<Source> source) : source_(std::move(source)) {}
  [[nodiscard]] double fraction() const override { return source_->fraction(); }

 private:
  static constexpr size_t kInputBytes = size_t{64} << 10;
  static constexpr size_t kMaxOutputBytes = size_t{1} << 30;  // some codecs count in 32 bits
  static constexpr bool kMarksItsEnd = !std::is_same_v<Codec, Utf16>;

  size_t produce(char* to, size_t capacity) override {
    Bytes out(to, std::min(capacity, kMaxOutputBytes));
    while (out.data() == to && (codec_ || start_stream())) {
      const size_t waiting = in_.size();
      const Step step = codec_->step(in_, out);
      if (step == Step::damaged) reject("the ", Codec::kName, " data is damaged");
      if (step == Step::complete) {
        codec_.reset();
      } else if (out.data() == to && in_.size() == waiting && !refill()) {
        if (kMarksItsEnd || !in_.empty()) reject("the ", Codec::kName, " data is cut short");
        break;
      }
    }
    return out.data() - to;
  }

  // Skips the zeros that may pad a stream. Returns false at the end of the file.
  bool start_stream() {
    do {
      while (!in_.empty() && in_.front() == 0) in_ = in_.subspan(1);
    } while (in_.empty() && refill());
    if (!in_.empty()) codec_ = std::make_unique<Codec>();
    return !in_.empty();
  }

  bool refill() {
    const size_t kept = in_.size();
    if (kept > 0) std::memmove(buffer_.data(), in_.data(), kept);
    const size_t added = source_->read(buffer_.data() + kept, buffer_.size() - kept);
    in_ = Bytes(buffer_).first(kept + added);
    return added > 0;
  }

  std::unique_ptr<Source> source_;
  std::unique_ptr<Codec> codec_;
  std::vector<char> buffer_ = std::vector<char>(kInputBytes);
  Bytes in_;
};

template <class Codec>
void unwrap_if(bool announced, std::unique_ptr<Source>& source) {
  if (announced) source = std::make_unique<Decoder<Codec>>(std::move(source));
}

bool is_bzip2(Source& source) {
  // "BZh" alone could begin a vertex name, so the block size and the magic of a block or the end must follow.
  return std::ranges::any_of("123456789"sv, [&](char level) {
    const std::string header = std::string("BZh") + level;
    return source.starts_with(header + "1AY&SY") || source.starts_with(header + "\x17rE8P");
  });
}

}  // namespace

std::unique_ptr<Source> decode(std::unique_ptr<Source> source) {
  unwrap_if<Gzip>(source->starts_with("\x1f\x8b"), source);
  unwrap_if<Bzip2>(source->starts_with("BZh") && is_bzip2(*source), source);
  unwrap_if<Xz>(source->starts_with("\xfd\x37zXZ"), source);
  unwrap_if<Zstd>(source->starts_with("\x28\xb5\x2f\xfd") || source->starts_with("P*M\x18"), source);
  unwrap_if<Utf16>(source->starts_with("\xff\xfe") || source->starts_with("\xfe\xff"), source);
  return source;
}

}  // namespace cellsplit::io
