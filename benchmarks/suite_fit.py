"""One maximum-likelihood fit of modified EWA against the JAX baseline, without compilation."""

from collections.abc import Iterator
from functools import partial

import evaluation
import limited_info_envs as lie
from baseline_learners import ModifiedEWA
from benchmarks import jax_fit_baseline
from benchmarks.timing import best_seconds

HEADER = ("data", "decisions", "ours, s", "JAX, s", "ratio", "log-likelihood above JAX's", "time with intervals")
STUDIES = {
    "el_farol": None,
    "minimum_effort": None,
    "long_dilemma": "fixed",
    "ordered_bandit": "pos",
    "chicken": "own",
}
CHICKEN = lie.chicken(rounds=50), ModifiedEWA(delta=0.5, rho=0.6, precision=0.7, alpha=0.5, initial=3)
SHARING = lie.serial_cost(rounds=50), ModifiedEWA(delta=0.5, rho=0.6, precision=0.03, alpha=0.5, initial=50, window=3)


def data_sets() -> Iterator[tuple[str, evaluation.Dataset]]:
    for name, treatment in STUDIES.items():
        yield f"`{name}`", evaluation.load_dataset(name, treatment)
    for title, play in {"simulated, 2 actions": CHICKEN, "simulated, 12 actions": SHARING}.items():
        for pairs in (1000, 10_000):
            yield title, evaluation.simulate_choices(*play, pairs)


def cells() -> Iterator[tuple[str, ...]]:
    for title, data in data_sets():
        ours = partial(evaluation.fit, data, "modified-ewa", by="pooled", workers=1)
        theirs = partial(jax_fit_baseline.fit, *jax_fit_baseline.log_loss_of(data.choices))
        found, repeats = ours(), 3 if len(data.choices) < 50_000 else 0
        gain = found.log_likelihood + theirs() * found.decisions
        plain, full, jax = (best_seconds(job, repeats) for job in (partial(ours, intervals=False), ours, theirs))
        figures = f"{plain:.2g}", f"{jax:.2g}", f"{jax / plain:.2f}", f"{gain:z.1f}", f"{full / plain:.1f}"
        yield title, f"{found.decisions:,}", *figures
