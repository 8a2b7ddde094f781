import numpy as np
import pytest
from numba import njit
from scipy import stats

from engine.models import vectors as v


@njit
def apply_all(x, y, whole, out):
    first, second = v.load(x, 0), v.load(y, 0)
    v.prefetch(x, 10**9)
    v.store(out, 0, (first + second) * first - second / v.splat(4))
    v.store(out, 16, v.if_below(first, second, first))
    v.store(out, 32, v.maximum(first, second))
    v.store(out, 48, v.exp(first))
    v.store(out, 64, v.log(second))
    v.store(out, 80, v.load(whole, 1))
    return v.total(second), v.largest(first), v.count_below(first, second), v.read(x, 3)


@pytest.mark.parametrize("spread", [0.1, 3, 60])
def test_each_primitive_equals_numpy(spread):
    rng = np.random.default_rng(0)
    x = rng.uniform(-spread, spread, 16).astype(np.float32)
    y = np.exp(rng.uniform(-spread, spread, 16)).astype(np.float32)
    whole = rng.integers(0, 2**16, 17).astype(np.uint16)
    out = v.aligned_zeros((6, 16))
    numbers = apply_all(x, y, whole, out)
    expected = [(x + y) * x - y / 4, x * (x < y), np.maximum(x, y), np.exp(x), np.log(y), whole[1:]]
    np.testing.assert_allclose(out, expected, rtol=2e-5)
    assert numbers == pytest.approx((y.sum(), x.max(), (x < y).sum(), x[3]), rel=1e-6)


def test_exp_and_log_stay_finite_at_the_extremes():
    x = np.repeat(np.float32([-np.inf, -1e30, 1e30, np.inf]), 4)
    out = v.aligned_zeros((6, 16))
    apply_all(x, np.zeros(16, np.float32), np.zeros(17, np.uint16), out)
    np.testing.assert_allclose(out[3], np.exp(np.clip(x, -87, 87)), rtol=1e-4)
    assert np.all((out[4] > -89) & (out[4] < -87))


def test_padding_adds_zeros_and_starts_on_a_cache_line():
    table = v.pad_columns(np.ones((3, 17)))
    assert table.shape == (3, 32)
    assert table.sum(axis=0).tolist() == [3] * 17 + [0] * 15
    assert table.ctypes.data % 64 == 0


@njit
def rearrange(table, offsets, whole, out):
    v.transpose(table, 16, out)
    v.store(out, 256, v.gather(table, 3, v.load(offsets, 0)))
    v.store(whole, 0, v.load(offsets, 0))
    v.add(whole, 1, -2)
    v.write(whole, 2, 7)


def test_values_move_to_the_right_places():
    table, offsets = np.arange(272, dtype=np.float32), np.arange(160, 0, -10, dtype=np.float32)
    whole, out = np.zeros(16, np.int32), v.aligned_zeros((17, 16))
    rearrange(table, offsets, whole, out)
    np.testing.assert_array_equal(out[:16], table[16:].reshape(16, 16).T)
    np.testing.assert_array_equal(out[16], offsets + 3)
    assert whole.tolist() == [160, 148, 7, *offsets[3:]]


@njit
def fill_randomly(state, out):
    for start in range(0, out.size, 16):
        v.store(out, start, v.uniform(state))


def test_uniform_draws_are_even_and_independent():
    draws = v.aligned_zeros((100_000, 16))
    fill_randomly(v.random_state(np.random.default_rng(0)), draws)
    assert draws.min() > 0 and draws.max() <= 1
    assert stats.kstest(draws.ravel(), "uniform").pvalue > 0.001
    correlations = np.corrcoef(np.hstack([draws[1:], draws[:-1]]).T)
    assert np.abs(correlations - np.eye(32)).max() < 0.015


@njit
def sum_four(table, out):
    rows = v.load(table, 0), v.load(table, 16), v.load(table, 32), v.load(table, 48)
    v.store(out, 0, v.four_totals(rows[0], rows[1], rows[2], rows[3]))
    v.store(out, 16, v.lane(rows[1], 2))


def test_four_totals_and_one_lane():
    table, out = np.arange(64, dtype=np.float32).reshape(4, 16) ** 2, v.aligned_zeros((2, 16))
    sum_four(table, out)
    assert out.tolist() == [[*table.sum(axis=1)] * 4, [table[1, 2]] * 16]


@njit(boundscheck=True)
def touch(array, way, start):
    if way == 0:
        return v.total(v.load(array, start))
    if way == 1:
        return v.total(v.load_first(array, start, 5))
    if way == 2:
        return v.total(v.gather(array, start, v.splat(7)))
    return v.read(array, start)


@pytest.mark.parametrize(("way", "last_start"), [(0, 4), (1, 15), (2, 12), (3, 19)])
def test_numbas_bounds_checking_covers_the_primitives(way, last_start):
    array = np.ones(20, np.float32)
    assert touch(array, way, last_start) >= 1
    for start in (-1, last_start + 1):
        with pytest.raises(IndexError):
            touch(array, way, start)
