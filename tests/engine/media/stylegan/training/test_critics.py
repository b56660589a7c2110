import torch
from torch.nn import functional

from evostudy.engine.media.stylegan.training.critics import Coverage, Repetition


def blotches(count, seed):
    """Each picture has its edges elsewhere."""
    coarse = torch.rand(count, 3, 16, 16, generator=torch.Generator().manual_seed(seed))
    return (functional.interpolate(coarse, 64, mode="bicubic") > 0.5).float()


def test_coverage_spreads_a_collapsed_batch_over_all_the_real_kinds():
    real = torch.eye(4)
    noise = torch.randn(32, 4, generator=torch.Generator().manual_seed(0))
    points = (real[0] + 0.1 * noise).requires_grad_()
    coverage, optimiser = Coverage(), torch.optim.SGD([points], 0.5)
    for _ in range(600):
        optimiser.zero_grad()
        (-coverage(functional.normalize(points), real)).backward()
        optimiser.step()

    assert torch.bincount(points.argmax(1), minlength=4).min() >= 5


def test_repetition_notices_a_recurring_shape_even_in_other_colours():
    repetition = Repetition(blotches(64, seed=0))
    varied, stamped = blotches(32, seed=1), blotches(32, seed=2)
    stamped[:, :, 16:, 16:] = stamped[0, :, 16:, 16:].clone()
    stamped[16:] = 1 - stamped[16:]

    repetition(varied[:16])
    assert repetition(varied[16:]) < 0.02
    repetition(stamped[:16])
    assert repetition(stamped[16:]) > 0.2
