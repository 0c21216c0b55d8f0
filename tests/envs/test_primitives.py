import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

from baseline_learners.core.choice.exponential import exp_of_negative
from limited_info_envs.core.compiled import kernel, lane_array
from limited_info_envs.core.packs import PACK, any_lane, as_float, as_int, larger, packs, smaller, where
from limited_info_envs.core.streams import Streams, next_word, scramble, splitmix64, to_uniform


@kernel
def _words(state, words):
    for lane in packs(state.shape[1]):
        for row in range(len(words)):
            words[row, lane] = next_word(state, lane)


@kernel
def _scrambled(state, draws):
    for lane in packs(state.shape[1]):
        word = next_word(state, lane)
        for row in range(len(draws)):
            draws[row, lane] = to_uniform(scramble(word, row))


@kernel
def _exp(x, out):
    for lane in packs(x.size):
        out[lane] = exp_of_negative(x[lane], 1.0)


@kernel
def _every_operator(x, k, floats, ints):
    hits = 0
    for lane in packs(x.size):
        a, n = x[lane], k[lane]
        floats[0, lane] = where((a > 0) & ~(n == 2), -a / 4, abs(a) - as_float(n))
        floats[1, lane] = larger(a, 0.5) + smaller(1, a) * 2
        ints[0, lane] = ((n << 3) ^ (n >> 1)) | (as_int(a) & 7)
        ints[1, lane] = abs(n) * 3 - larger(n, -1) + where((a <= 0) | (n != 1), n, 9)
        hits += any_lane(a >= 6)
    return hits


def test_xoshiro128_plus_matches_its_reference_implementation():
    # The vector that the rand_xoshiro crate took from Blackman and Vigna's C code.
    words = np.empty((6, 1), np.uint32)
    _words(np.array([[1], [2], [3], [4]], np.uint32), words)
    assert words.ravel().tolist() == [5, 12295, 25178119, 27286542, 39879690, 1140358681]


def test_splitmix64_matches_its_reference_implementation():
    outputs = [splitmix64(np.uint64(1234567), np.uint64(position)) for position in (1, 2, 3)]
    assert outputs == [6457827717110365317, 3203168211198807973, 9817491932198370423]


def test_draws_are_uniform_and_unrelated_across_lanes_and_actions():
    streams = Streams(0, np.arange(200_000))
    draws = np.empty((8, streams.lanes), np.float32)
    _scrambled(streams.state, draws)
    rows = np.vstack([draws, streams.uniform(2), np.roll(draws[0], 1)])
    assert 0 < rows.min() < rows.max() < 1
    assert min(stats.kstest(row, "uniform").pvalue for row in rows) > 1e-3
    assert np.abs(np.corrcoef(rows) - np.eye(len(rows))).max() < 0.01


def test_exponential_matches_numpy():
    x = -np.geomspace(1e-9, 59, 100_001).astype(np.float32)
    _exp(x, out := np.empty_like(x))
    np.testing.assert_allclose(out, np.exp(x.astype(float)), rtol=1e-5)


@pytest.mark.parametrize("lanes", [1, PACK - 1, PACK, 3 * PACK + 5])
def test_packs_compute_what_numpy_does_and_stay_inside_their_arrays(lanes):
    random = np.random.default_rng(lanes)
    x, k = random.normal(0, 4, lanes).astype(np.float32), random.integers(-3, 4, lanes, np.int32)
    results = []
    for function in (_every_operator, _every_operator.py_func):
        floats, ints = np.full((4, lanes), 77, np.float32), np.full((4, lanes), 77, np.int32)
        results.append((function(x, k, floats, ints), floats.tolist(), ints.tolist()))
    assert results[0] == results[1]


def test_lane_arrays_start_on_a_cache_line():
    assert {lane_array((3, lanes)).ctypes.data % 64 for lanes in range(1, 30)} == {0}


def test_importing_the_environments_loads_and_compiles_nothing_heavy():
    script = """
import sys, numba.core.event
with numba.core.event.install_recorder("numba:compile") as compiled:
    import limited_info_envs
print(len(compiled.buffer), *{"torch", "pandas", "matplotlib"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["0"]
