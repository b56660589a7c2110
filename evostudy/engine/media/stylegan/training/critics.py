"""Three judges of generated pictures: are they real, do they cover the real ones, and do they repeat?"""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.parametrizations import spectral_norm

_MEMORY = 512
"""How many recent pictures a batch is compared with."""
_EMBEDDING_GAIN = 10
_TRANSPORT_BLUR = 0.02


def _head(*layers: nn.Module) -> nn.Sequential:
    with_activations = [part for layer in layers for part in (spectral_norm(layer), nn.LeakyReLU(0.2))]
    return nn.Sequential(*with_activations[:-1])


class Discriminator(nn.Module):
    """A small head on each feature map, scoring its neighbourhoods, and one on the picture's embedding."""

    def __init__(self, example: list[Tensor]) -> None:
        super().__init__()
        *maps, embedding = example
        self.heads = nn.ModuleList()
        for one in maps:
            patch = one.shape[2] // maps[-1].shape[2]
            gather = nn.Conv2d(one.shape[1], 96, patch, patch)
            self.heads.append(
                _head(gather, nn.Conv2d(96, 96, 3, 1, 1), nn.Conv2d(96, 96, 3, 2, 1), nn.Conv2d(96, 1, 1))
            )
        self.heads.append(_head(nn.Linear(embedding.shape[1], 256), nn.Linear(256, 256), nn.Linear(256, 1)))

    def forward(self, judged: list[Tensor]) -> list[Tensor]:
        inputs = [*judged[:-1], judged[-1] * _EMBEDDING_GAIN]
        return [head(one).float() for head, one in zip(self.heads, inputs, strict=True)]

    def hinge_loss(self, real: list[Tensor], generated: list[Tensor]) -> Tensor:
        """The mean over the heads: 2 when they cannot tell the two apart, 0 when they are sure."""
        scores = self([torch.cat([one, other.detach()]) for one, other in zip(real, generated, strict=True)])
        halves = (score.chunk(2) for score in scores)
        return torch.stack(
            [(1 - one).relu().mean() + (1 + other).relu().mean() for one, other in halves]
        ).mean()


def _remember(new: Tensor, memory: Tensor) -> Tensor:
    return torch.cat([new.detach(), memory.to(new)])[:_MEMORY]


class Coverage:
    """Shares the real pictures out among recent generated ones, by optimal transport (Sinkhorn's method).

    A real picture that nothing resembles grows cheap until something is sent to it. A discriminator alone
    lets the generator settle on the few kinds of picture that it paints best.
    """

    def __init__(self) -> None:
        self._likenesses = torch.zeros(0)
        self._discounts = torch.zeros(())

    def __call__(self, generated: Tensor, real: Tensor) -> Tensor:
        """The mean cosine between these embeddings and the real ones that fall to them."""
        likenesses = generated @ real.T
        self._likenesses = _remember(likenesses, self._likenesses)
        demand = self._shares(self._likenesses).mean(0) * len(real)
        self._discounts = self._discounts.to(demand) - (demand + 1e-9).log()
        return (self._shares(likenesses.detach()) * likenesses).sum(1).mean()

    def state_dict(self) -> dict[str, Tensor]:
        return {"likenesses": self._likenesses, "discounts": self._discounts}

    def load_state_dict(self, state: dict[str, Tensor]) -> None:
        self._likenesses, self._discounts = state["likenesses"], state["discounts"]

    def _shares(self, likenesses: Tensor) -> Tensor:
        return (likenesses / _TRANSPORT_BLUR + self._discounts.to(likenesses)).softmax(1)


def outlines(pictures: Tensor) -> Tensor:
    """Where each picture in [0, 1] has edges, whatever their colours, as a unit vector."""
    small = functional.adaptive_avg_pool2d(pictures, min(64, pictures.shape[2]))
    slopes = small.diff(dim=2)[..., 1:].square() + small.diff(dim=3)[:, :, 1:].square()
    edges = functional.avg_pool2d((slopes.sum(1, keepdim=True)[..., 1:, 1:] + 1e-4) ** 0.25, 2)
    local = edges - functional.avg_pool2d(edges, 5, 1, 2, count_include_pad=False)
    return functional.normalize(local.flatten(1), eps=0.1)


def _closest(cosines: Tensor) -> Tensor:
    return cosines.topk(min(3, cosines.shape[1])).values


def shared_outline(among: Tensor) -> float:
    """The mean cosine between each of these outlines and the three others most like it."""
    return float(_closest((among @ among.T).fill_diagonal_(-1)).mean())


class Repetition:
    """Notices a shape that recurs in the same place, which no judge of single pictures can."""

    def __init__(self, real: Tensor) -> None:
        real_outlines = outlines(real)
        # Aligned pictures, such as faces, do share their outlines.
        self._allowed = shared_outline(real_outlines)
        self._recent = torch.zeros_like(real_outlines[:1])

    def __call__(self, generated: Tensor) -> Tensor:
        """By how much these pictures share more of their outlines with recent ones than real pictures do."""
        new = outlines(generated)
        excess = (_closest(new @ self._recent.to(new).T) - self._allowed).relu().mean()
        self._recent = _remember(new, self._recent)
        return excess

    def state_dict(self) -> dict[str, Tensor]:
        return {"recent": self._recent}

    def load_state_dict(self, state: dict[str, Tensor]) -> None:
        self._recent = state["recent"]
