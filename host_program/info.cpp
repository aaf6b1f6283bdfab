#include "session.hpp"
#include "subcommands.hpp"

namespace cellsplit::command {
namespace {

std::vector<cellsplit_device_info> find_devices() {
  std::vector devices(cellsplit_device_count(), sized<cellsplit_device_info>());
  for (size_t i = 0; i < devices.size(); ++i)
    check(cellsplit_device_describe(static_cast<int>(i), &devices[i]));
  return devices;
}

std::string capability(const cellsplit_device_info& device) {
  return std::to_string(device.major) + "." + std::to_string(device.minor);
}

void print_json(Session& session, const std::vector<cellsplit_device_info>& devices) {
  Json backends = Json::list().add("cpu");
  if (!devices.empty()) backends.add("cuda");
  Json list = Json::list();
  for (const cellsplit_device_info& device : devices) {
    list.add(Json::object()
                 .set("name", device.name)
                 .set("compute_capability", capability(device))
                 .set("multiprocessors", device.multiprocessors)
                 .set("memory_bytes", device.memory_bytes));
  }
  session.print(Json::object()
                    .set("version", cellsplit_version())
                    .set("built_with_cuda", cellsplit_built_with_cuda() != 0)
                    .set("backends", backends)
                    .set("devices", list),
                {});
}

void print_text(Output& out, const std::vector<cellsplit_device_info>& devices) {
  constexpr int kMebibyteBits = 20;
  out << "version    " << cellsplit_version() << "\nback ends  cpu";
  if (!devices.empty()) {
    out << ", cuda\n";
  } else {
    out << (cellsplit_built_with_cuda() != 0 ? " (no CUDA device was found)\n" : " (built without CUDA)\n");
  }
  for (size_t i = 0; i < devices.size(); ++i) {
    out << "device " << i << "   " << devices[i].name << ", compute capability " << capability(devices[i])
        << ", " << devices[i].multiprocessors << " multiprocessors, "
        << (devices[i].memory_bytes >> kMebibyteBits) << " MiB\n";
  }
}

int run(Session& session) {
  if (session.options().json) {
    print_json(session, find_devices());
  } else {
    print_text(session.out(), find_devices());
  }
  return 0;
}

}  // namespace

Subcommand info_subcommand() {
  return {"info", "Show the version, the back ends and the devices",
          "  cellsplit info\n  cellsplit info --json", [](Arguments /*args*/) -> Action { return run; }};
}

}  // namespace cellsplit::command
