"""The PyTorch peer of mlp_bench.cpp: one ReLU classifier, in minibatches with fused momentum SGD."""

import sys

import torch
from torch import Tensor, nn

from mlp_jobs import UNAVAILABLE, Job, read_jobs, warm_median


def train(job: Job) -> None:
    """Answers with the net's parameters."""
    features = torch.from_numpy(job.features()).cuda()
    classes = torch.from_numpy(job.targets()).cuda().argmax(1)
    layers: list[nn.Module] = []
    for inputs, outputs in zip(job.widths, job.widths[1:]):
        layers += [nn.Linear(inputs, outputs), nn.ReLU()]
    net = nn.Sequential(*layers[:-1]).to(features)
    nn.utils.vector_to_parameters(torch.from_numpy(job.weights()[0]).cuda(), net.parameters())
    optimizer = torch.optim.SGD(net.parameters(), job.rate, job.momentum, fused=True)
    batches = list(zip(features.split(job.batch), classes.split(job.batch)))

    def run() -> Tensor:
        for _ in range(job.rounds):
            for batch, expected in batches:
                optimizer.zero_grad()
                nn.functional.cross_entropy(net(batch), expected).backward()
                optimizer.step()
        parameters = nn.utils.parameters_to_vector(net.parameters()).detach()
        torch.cuda.synchronize()
        return parameters

    seconds, parameters = warm_median(run)
    job.answer(seconds, parameters.cpu().numpy())


def main() -> None:
    if not torch.cuda.is_available():
        sys.exit(UNAVAILABLE)
    for job in read_jobs():
        train(job)


if __name__ == "__main__":
    main()
