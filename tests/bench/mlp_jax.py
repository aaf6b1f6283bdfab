"""The JAX peer of mlp_bench.cpp: sigmoid nets under squared error, as jit(vmap(scan))."""

import sys

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from mlp_jobs import UNAVAILABLE, Job, layer_slices, read_jobs, warm_median

Net = list[tuple[Array, Array]]
State = tuple[Net, Net]

CROSSOVER = 0.9
DIFFERENCE = 0.5


def as_net(widths: list[int], parameters: Array) -> Net:
    return [(parameters[w].reshape(shape), parameters[b]) for w, shape, b in layer_slices(widths)]


def loss_of(net: Net, values: Array, targets: Array) -> Array:
    for weights, biases in net:
        values = jax.nn.sigmoid(values @ weights.T + biases)
    return jnp.mean((values - targets) ** 2)


def train(job: Job) -> None:
    """Per-sample momentum SGD. Answers with the last net's parameters."""

    def step(state: State, sample: tuple[Array, Array]) -> tuple[State, Array]:
        net, velocity = state
        loss, gradient = jax.value_and_grad(loss_of)(net, *sample)
        velocity = jax.tree.map(lambda v, g: job.momentum * v + g, velocity, gradient)
        return (jax.tree.map(lambda w, v: w - job.rate * v, net, velocity), velocity), loss

    def train_one(parameters: Array, samples: tuple[Array, Array]) -> tuple[Net, Array]:
        def epoch(state: State, _: None) -> tuple[State, Array]:
            state, losses = jax.lax.scan(step, state, samples, unroll=True)
            return state, losses.mean()

        net = as_net(job.widths, parameters)
        (net, _), losses = jax.lax.scan(epoch, (net, jax.tree.map(jnp.zeros_like, net)), length=job.rounds)
        return net, losses

    train_all = jax.jit(jax.vmap(train_one, in_axes=(0, None)))
    arguments = jax.device_put((job.weights(), (job.features(), job.targets())))
    seconds, (nets, _) = warm_median(lambda: jax.block_until_ready(train_all(*arguments)))
    job.answer(seconds, np.concatenate([np.asarray(part)[-1].ravel() for part in jax.tree.leaves(nets)]))


def draw_parents(key: Array, count: int) -> Array:
    """For each individual, three others that all differ."""
    first, second, third = jax.random.randint(key, (3, count), 1, count - jnp.arange(3)[:, None])
    second += second >= first
    third += third >= jnp.minimum(first, second)
    third += third >= jnp.maximum(first, second)
    return (jnp.arange(count) + jnp.stack([first, second, third])) % count


def evolve(job: Job) -> None:
    """Differential evolution, rand/1/bin. Answers with the last generation's fitness."""

    def run(genes: Array, features: Array, targets: Array, seed: Array) -> tuple[Array, Array]:
        evaluate = jax.vmap(lambda one: loss_of(as_net(job.widths, one), features, targets))

        def generation(state: tuple[Array, Array], key: Array) -> tuple[tuple[Array, Array], None]:
            genes, fitness = state
            parent_key, mask_key, forced_key = jax.random.split(key, 3)
            base, plus, minus = draw_parents(parent_key, job.nets)
            forced = jax.random.randint(forced_key, (job.nets, 1), 0, genes.shape[1])
            mask = jax.random.bernoulli(mask_key, CROSSOVER, genes.shape) | (jnp.arange(genes.shape[1]) == forced)
            trials = jnp.where(mask, genes[base] + DIFFERENCE * (genes[plus] - genes[minus]), genes)
            trial_fitness = evaluate(trials)
            better = trial_fitness < fitness
            return (jnp.where(better[:, None], trials, genes), jnp.where(better, trial_fitness, fitness)), None

        return jax.lax.scan(generation, (genes, evaluate(genes)), jax.random.split(seed, job.rounds))[0]

    compiled = jax.jit(run)
    arguments = jax.device_put((job.weights(), job.features(), job.targets(), jax.random.key(1)))
    seconds, (_, fitness) = warm_median(lambda: jax.block_until_ready(compiled(*arguments)))
    job.answer(seconds, np.asarray(fitness))


def main() -> None:
    if jax.default_backend() != "gpu":
        sys.exit(UNAVAILABLE)
    for job in read_jobs():
        jax.config.update("jax_enable_x64", job.dtype == "float64")
        (evolve if job.evolves else train)(job)


if __name__ == "__main__":
    main()
