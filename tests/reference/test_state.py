"""The optimisers against their papers' updates on one number, and the rest against worked examples."""

import math

import numpy as np
import pytest

from opconform.reference import state

GRADS = [0.7, -1.3, 0.2, 2.5, -0.4, 0.9, 1.1, -0.6]
START, LR, EPS, B1, B2 = 0.8, 0.1, 0.01, 0.6, 0.9


def trained(optimiser, grads=GRADS, **options):
    return optimiser(np.array([START]), np.array(grads)[:, None], lr=LR, **options).item()


def average(values, decay):
    """A moving average in closed form, in place of the recurrence."""
    return (1 - decay) * sum(decay**age * value for age, value in enumerate(reversed(values)))


def squares(values):
    return [value * value for value in values]


def descended(step):
    return START - LR * sum(step(GRADS[:t], t) for t in range(1, len(GRADS) + 1))


def test_sgd():
    def velocity(grads, _):
        return average(grads, 0.9) / 0.1

    assert trained(state.sgd, momentum=0.9) == pytest.approx(descended(velocity))
    assert trained(state.sgd, momentum=0.9, nesterov=True) == pytest.approx(
        descended(lambda g, t: g[-1] + 0.9 * velocity(g, t))
    )
    assert trained(state.sgd, [0.0] * 3, weight_decay=0.5) == pytest.approx(START * 0.95**3)


@pytest.mark.parametrize("amsgrad", [False, True])
def test_adam(amsgrad):
    def step(g, t):
        square = max(average(squares(g[:n]), B2) for n in range(1 if amsgrad else t, t + 1))
        return average(g, B1) / (1 - B1**t) / (math.sqrt(square / (1 - B2**t)) + EPS)

    options = dict(betas=(B1, B2), eps=EPS, amsgrad=amsgrad, weight_decay=0.0)
    assert trained(state.adam, **options) == pytest.approx(descended(step))
    assert trained(state.adamw, **options) == pytest.approx(descended(step))


def test_only_adamw_keeps_weight_decay_out_of_the_averages():
    assert trained(state.adamw, [0.0] * 2, weight_decay=0.5) == pytest.approx(START * 0.95**2)
    assert trained(state.adam, [0.0], weight_decay=0.5) == pytest.approx(START - LR)


def test_adamax():
    def step(g, t):
        return average(g, B1) / (1 - B1**t) / max(B2**age * (abs(x) + EPS) for age, x in enumerate(g[::-1]))

    assert trained(state.adamax, betas=(B1, B2), eps=EPS) == pytest.approx(descended(step))
    assert trained(state.adamax, [0.004], eps=EPS, eps_on="norm") == pytest.approx(START - LR * 0.4)


def test_nadam():
    def step(g, t):
        mu = [B1 * (1 - 0.5 * 0.96 ** (2 * n)) for n in range(1, t + 2)]
        ahead = mu[t] * average(g, B1) / (1 - math.prod(mu)) + (1 - mu[t - 1]) * g[-1] / (
            1 - math.prod(mu[:t])
        )
        return ahead / (math.sqrt(average(squares(g), B2) / (1 - B2**t)) + EPS)

    assert trained(state.nadam, betas=(B1, B2), eps=EPS, momentum_decay=2.0) == pytest.approx(descended(step))


def test_radam():
    def step(g, t):
        rho, mean = 19 - 2 * t * B2**t / (1 - B2**t), average(g, B1) / (1 - B1**t)
        if rho <= 5:
            return mean
        rectifier = math.sqrt((rho - 4) * (rho - 2) * 19 / (15 * 17 * rho))
        return mean * rectifier * math.sqrt(1 - B2**t) / (math.sqrt(average(squares(g), B2)) + EPS)

    assert trained(state.radam, betas=(B1, B2), eps=EPS) == pytest.approx(descended(step))


def test_adagrad():
    options = dict(lr_decay=0.3, eps=EPS, initial_accumulator_value=0.2)
    assert trained(state.adagrad, **options) == pytest.approx(
        descended(lambda g, t: g[-1] / (0.7 + 0.3 * t) / (math.sqrt(0.2 + sum(squares(g))) + EPS))
    )
    assert trained(state.adagrad, [3.0], eps=16.0, eps_place="inside") == pytest.approx(START - LR * 0.6)


def test_adadelta():
    moves = []
    for t in range(1, len(GRADS) + 1):
        ratio = (average(squares(moves), B2) + EPS) / (average(squares(GRADS[:t]), B2) + EPS)
        moves.append(GRADS[t - 1] * math.sqrt(ratio))
    assert trained(state.adadelta, rho=B2, eps=EPS) == pytest.approx(START - LR * sum(moves))


@pytest.mark.parametrize("centered", [False, True])
def test_rmsprop(centered):
    def scaled(g):
        return g[-1] / (math.sqrt(average(squares(g), B2) - centered * average(g, B2) ** 2) + EPS)

    assert trained(state.rmsprop, alpha=B2, eps=EPS, momentum=0.5, centered=centered) == pytest.approx(
        descended(lambda g, t: sum(0.5 ** (t - n) * scaled(g[:n]) for n in range(1, t + 1)))
    )


def test_soft_update():
    assert state.soft_update(np.array(8.0), np.array([4.0, 11.0]), tau=0.25) == 8


def test_batch_norm_statistics():
    start = np.array([[[1.0], [3.0]], [[4.0], [8.0]]]), np.zeros(1), np.ones(1)

    def after(**options):
        return np.concatenate(state.batch_norm_statistics(*start, **options))

    assert after(momentum=0.1) == pytest.approx([0.78, 1.79])
    assert after(momentum=0.9, momentum_weights="old", variance="biased") == pytest.approx([0.78, 1.3])
    assert after(momentum=0.1, frozen=True).tolist() == after(momentum=0.1, training=False).tolist() == [0, 1]


def test_clipping():
    grads = [np.array([3.0, -4.0]), np.array([12.0])]
    norm, *clipped = state.clip_grad_norm(grads, max_norm=6.5)
    assert [norm, *np.concatenate(clipped)] == pytest.approx([13, 1.5, -2, 6])
    assert [state.clip_grad_norm(grads, max_norm=1, norm_type=p)[0] for p in (1, np.inf)] == pytest.approx(
        [19, 12]
    )
    assert np.concatenate(state.clip_by_norm(grads, max_norm=6.5)) == pytest.approx([1.5, -2, 6])
    assert np.concatenate(state.clip_by_norm(grads, max_norm=6.5, jointly=False)) == pytest.approx(
        [3, -4, 6.5]
    )
    assert np.concatenate(state.clip_grad_value(grads, clip_value=3.5)).tolist() == [3, -3.5, 3.5]
