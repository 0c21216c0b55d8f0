"""A hierarchical fit of reinforcement learning against NumPyro's NUTS on the same model, with the same priors.

NUTS runs four chains of 1,000 draws after 1,000 of warm-up. A gap is between posterior means, in NUTS's posterior
standard deviations. Our time leaves out compilation, and NUTS's is shown both ways.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
from numpyro import distributions
from numpyro.infer import MCMC, NUTS

import evaluation
import limited_info_envs as lie
from baseline_learners import Hierarchy, Reinforcement
from baseline_learners.core.settings import search_ranges
from baseline_learners.populations.population import width
from benchmarks.timing import best_seconds
from evaluation.fitting.hierarchy.posterior import SPREAD_PRIOR
from evaluation.scores.step import LogLoss

HEADER = ("data", "ours, s", "NUTS, s", "ratio", "with its compilation", "largest gap: population", "people")


def model(action, payoff, scored, lowest, widths):
    """Arrays are (round, person). A position of 0 is the ``lowest`` discount and logarithm of the precision."""
    centre = numpyro.sample("centre", distributions.Uniform(0, 1).expand([2]))
    spread = numpyro.sample("spread", distributions.HalfNormal(SPREAD_PRIOR).expand([2]))
    deviates = numpyro.sample("deviates", distributions.Normal().expand([action.shape[1], 2]))
    people = numpyro.deterministic("people", lowest + widths * (centre + spread * deviates))
    discount, precision = people[:, 0].clip(0, 1), jnp.exp(people[:, 1])
    sign = 2.0 * action - 1
    _, leads = jax.lax.scan(
        lambda lead, gain: (discount * lead + gain, lead), jnp.zeros(action.shape[1]), sign * payoff
    )
    numpyro.factor("choices", (scored * jax.nn.log_sigmoid(sign * precision * leads)).sum())


def data_sets() -> Iterator[tuple[str, evaluation.Dataset]]:
    people = Hierarchy(
        Reinforcement(), discount=0.65, discount_spread=0.15, precision=0.5, precision_spread=0.6, types=1024
    )
    for count in (40, 200):
        yield (
            f"simulated, {count} people of 25 rounds",
            evaluation.simulate_choices(lie.chicken(rounds=25), people, count // 2),
        )
    yield "`el_farol`, 26 people of 50 rounds", evaluation.load_dataset("el_farol", "only score")


def cells() -> Iterator[tuple[str, ...]]:
    for title, data in data_sets():
        score, ours = LogLoss.of(data), partial(evaluation.fit, data, "reinforcement", by="hierarchical", workers=1)
        _, precision = search_ranges(Reinforcement(), score.scale).values()
        recorded = [
            np.hstack([getattr(each, name) for each in score.batches]) for name in ("action", "payoff", "scored")
        ]
        lowest, widths = np.array([0, np.log(precision.low)]), np.array([1, width(precision)])
        chains = MCMC(
            NUTS(model),
            num_warmup=1000,
            num_samples=1000,
            num_chains=4,
            chain_method="sequential",
            progress_bar=False,
            jit_model_args=True,
        )
        with _compilation() as compiling:
            began = time.perf_counter()
            chains.run(jax.random.key(0), *recorded, lowest, widths)
            draws = jax.device_get(chains.get_samples())
            theirs = time.perf_counter() - began
        found, seconds = ours(), best_seconds(ours, 2)
        value = found.parameters
        means = [value["discount"], np.log(value["precision"]), value["discount_spread"], value["precision_spread"]]
        population = np.hstack([lowest + widths * draws["centre"], widths * draws["spread"]])
        each = found.people["value"].to_numpy().reshape(-1, 2)
        own = draws["people"].clip(lowest - [0, widths[1] / 2], lowest + widths * [1, 1.5])
        gaps = (means - population.mean(axis=0)) / population.std(axis=0)
        apart = (np.column_stack([each[:, 0], np.log(each[:, 1])]) - own.mean(axis=0)) / own.std(axis=0)
        running = theirs - sum(compiling)
        yield (
            title,
            f"{seconds:.2f}",
            f"{running:.0f}",
            f"{running / seconds:.0f}",
            f"{theirs / seconds:.0f}",
            f"{np.abs(gaps).max():.2f}",
            f"{np.abs(apart).max():.2f}",
        )


@contextmanager
def _compilation() -> Iterator[list[float]]:
    """The seconds of each of JAX's tracings and compilations."""
    seconds: list[float] = []
    jax.monitoring.register_event_duration_secs_listener(
        lambda event, taken, **_: seconds.append(taken * ("compile" in event))
    )
    yield seconds
    jax.monitoring.clear_event_listeners()
