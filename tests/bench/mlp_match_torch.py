"""Checks that cellsplit and PyTorch reach the same weights from the same start.

Usage: mlp_match_torch.py LIBRARY [cpu|cuda]

Weights pass to PyTorch as saved models, so this also checks that safetensors opens those.
"""

import ctypes
import itertools
import sys
import tempfile
from ctypes import byref, c_double, c_int, c_size_t, c_uint64, c_void_p
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

BACKENDS = {"cpu": 1, "cuda": 2}
ACTIVATIONS = ["linear", "sigmoid", "tanh", "relu"]
SAMPLES = 50
EPOCHS = 3
MOMENTUM = 0.9


class Options(ctypes.Structure):
    """A struct that starts with its size. Fields left out are zero."""

    def __init__(self, *fields: object) -> None:
        super().__init__(ctypes.sizeof(self), *fields)


class ContextOptions(Options):
    _fields_ = [("size", c_size_t), ("backend", c_int), ("threads", c_int), ("device", c_int),
                ("stream", c_void_p), ("device_memory_limit", c_size_t)]


class DatasetView(Options):
    _fields_ = [("size", c_size_t), ("samples", c_int), ("inputs", c_int), ("outputs", c_int),
                ("features", c_void_p), ("targets", c_void_p), ("classes", c_void_p), ("scaling", c_int),
                ("standardize_targets", c_int)]


class NetOptions(Options):
    _fields_ = [("size", c_size_t), ("layers", c_int), ("widths", c_void_p), ("activations", c_void_p),
                ("no_biases", c_int), ("loss", c_int), ("precision", c_int), ("members", c_int),
                ("seed", c_uint64), ("seeds", c_void_p)]


class TrainOptions(Options):
    _fields_ = [("size", c_size_t), ("epochs", c_int), ("batch", c_int), ("optimizer", c_int),
                ("learning_rate", c_double), ("learning_rates", c_void_p), ("momentum", c_double),
                ("in_order", c_int), ("target_loss", c_double), ("watch", c_void_p)]


@dataclass(frozen=True)
class Case:
    widths: list[int]
    hidden: str
    classifies: bool
    sgd: bool
    batch: int
    dtype: torch.dtype

    @property
    def rate(self) -> float:
        return 0.002 if self.sgd else 0.001


class Net(nn.Module):
    """Its parameters have the names that they have in a saved model."""

    def __init__(self, case: Case) -> None:
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(a, b, dtype=case.dtype) for a, b in itertools.pairwise(case.widths))
        self.activate = getattr(torch, case.hidden)

    def forward(self, values: Tensor) -> Tensor:
        for layer in self.layers[:-1]:
            values = self.activate(layer(values))
        return self.layers[-1](values)

    def load(self, path: Path) -> Tensor:
        self.load_state_dict({name: part for name, part in load_file(path).items() if name.startswith("layers.")})
        return self.vector()

    def vector(self) -> Tensor:
        return nn.utils.parameters_to_vector(self.parameters()).detach()


class Library:
    def __init__(self, path: str, backend: str) -> None:
        self.calls = ctypes.CDLL(path)
        self.calls.cellsplit_last_error.restype = ctypes.c_char_p
        self.context = c_void_p()
        self.call("context_init", byref(self.context), byref(ContextOptions(BACKENDS[backend])))

    def call(self, name: str, *arguments: object) -> None:
        if getattr(self.calls, f"cellsplit_{name}")(*arguments) != 0:
            raise RuntimeError(self.calls.cellsplit_last_error().decode())

    def train(self, case: Case, features: Tensor, targets: Tensor, before: Path, after: Path) -> None:
        layers = len(case.widths) - 1
        widths = torch.tensor(case.widths, dtype=torch.int32)
        activations = torch.tensor([ACTIVATIONS.index(case.hidden)] * (layers - 1) + [0], dtype=torch.int32)
        view = DatasetView(SAMPLES, case.widths[0], case.widths[-1], features.data_ptr(), targets.data_ptr())
        net = NetOptions(layers, widths.data_ptr(), activations.data_ptr(), False, case.classifies,
                         case.dtype == torch.float64)
        schedule = TrainOptions(EPOCHS, case.batch, case.sgd, case.rate, None, MOMENTUM if case.sgd else 0, True)
        dataset, mlp = c_void_p(), c_void_p()
        self.call("dataset_init", byref(dataset), self.context, byref(view))
        self.call("mlp_init", byref(mlp), self.context, byref(net))
        self.call("mlp_save", mlp, bytes(before))
        self.call("mlp_train", mlp, dataset, byref(schedule), None, None)
        self.call("mlp_save", mlp, bytes(after))
        self.calls.cellsplit_mlp_free(byref(mlp))
        self.calls.cellsplit_dataset_free(byref(dataset))


def difference(library: Library, case: Case, folder: Path) -> float:
    """How far apart the two end, as a share of the way that PyTorch's weights moved."""
    features = torch.randn(SAMPLES, case.widths[0], dtype=torch.float64)
    targets = torch.randn(SAMPLES, case.widths[-1], dtype=torch.float64)
    if case.classifies:
        targets = nn.functional.one_hot(targets.argmax(1), case.widths[-1]).double()
    library.train(case, features, targets, folder / "before", folder / "after")

    net = Net(case)
    ours = net.load(folder / "after")
    start = net.load(folder / "before")
    optimizer = (torch.optim.SGD(net.parameters(), case.rate, MOMENTUM) if case.sgd
                 else torch.optim.Adam(net.parameters(), case.rate))
    loss = nn.functional.cross_entropy if case.classifies else nn.functional.mse_loss
    for _ in range(EPOCHS):
        for batch, expected in zip(features.split(case.batch), targets.split(case.batch)):
            optimizer.zero_grad()
            loss(net(batch.to(case.dtype)), expected.to(case.dtype)).backward()
            optimizer.step()
    return float((ours - net.vector()).norm() / (net.vector() - start).norm())


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    library = Library(sys.argv[1], sys.argv[2] if len(sys.argv) == 3 else "cpu")
    torch.manual_seed(1)
    torch.set_num_threads(1)
    nets = [([16, 64, 1], "sigmoid", False), ([30, 50, 20, 3], "relu", True), ([400, 300, 10], "tanh", True)]
    tolerances = {torch.float32: 1e-3, torch.float64: 1e-10}
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        for (widths, hidden, classifies), sgd, batch, dtype in itertools.product(
            nets, (True, False), (1, 16), tolerances
        ):
            case = Case(widths, hidden, classifies, sgd, batch, dtype)
            error = difference(library, case, Path(folder))
            matches = error < tolerances[dtype]
            failed |= not matches
            print(f"{'ok' if matches else 'DIFFERS'} {error:.1e} {case}")
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
