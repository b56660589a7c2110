import hashlib
from collections.abc import Callable

import torch
from torch import Tensor

from evostudy.common.errors import UserError
from evostudy.engine.media.stylegan import stylegan1, stylegan2, stylegan3
from evostudy.engine.media.stylegan.mapping import Label, Mapping
from evostudy.engine.media.stylegan.tensors import MAX_PIXELS, Weights, setting, take

_MAX_ROWS = 128
_Network = stylegan1.Synthesis | stylegan2.Synthesis | stylegan3.Synthesis


class Generator:
    """A StyleGAN of any kind. It never changes, so many threads may share it."""

    def __init__(self, weights: Weights, *, device: str | torch.device | None = None) -> None:
        self.device = torch.device(device or ("cuda" if torch.cuda.is_available() else "cpu"))
        self.fingerprint = _fingerprint(weights)
        self.mapping = Mapping(weights)
        self.z_dim, self.w_dim, self.classes = self.mapping.z_dim, self.mapping.w_dim, self.mapping.classes
        self.mean_w = take(weights, "mapping.w_avg", self.w_dim)

        network = _network({name: tensor.to(self.device) for name, tensor in weights.items()}, self.w_dim)
        self.pixels, self.colours = network.pixels, network.colours
        if self.pixels > MAX_PIXELS or self.colours not in (1, 3, 4):
            raise UserError(f"its pictures must be grey, RGB or RGBA, and at most {MAX_PIXELS} px wide")
        self._paint = _painter(network, self.device)

        # A student reads its teacher's rows of w, which may be more than it has layers for.
        self._rows_read = list(range(network.rows))
        if "synthesis.w_rows" in weights:
            self._rows_read = [int(row) for row in take(weights, "synthesis.w_rows", network.rows)]
        if not all(0 <= row < _MAX_ROWS for row in self._rows_read):
            raise UserError(f"w may have at most {_MAX_ROWS} rows")
        self.rows = max(self._rows_read) + 1
        self._truncated_rows = int(
            min(max(setting(weights, "mapping.truncated_rows", self.rows), 0), self.rows)
        )
        coarse, middle = (4, 8) if self.rows > 8 else (round(self.rows / 3), round(self.rows * 2 / 3))
        self.band_of_row = [(row >= coarse) + (row >= middle) for row in range(self.rows)]
        """0 for coarse, 1 for middle and 2 for fine."""

    def map(self, z: Tensor, label: Label = None) -> Tensor:
        """[count, z_dim] to [count, w_dim], untruncated."""
        return self.mapping(z, label)

    def truncate(self, w: Tensor, psi: float) -> Tensor:
        """[count, rows, w_dim] moved towards the mean. [count, w_dim] stands for equal rows."""
        w = (w[:, None].expand(-1, self.rows, -1) if w.ndim == 2 else w).clone()
        if psi != 1:
            rows = self._truncated_rows
            w[:, :rows] = self.mean_w + (w[:, :rows] - self.mean_w) * psi
        return w

    @torch.no_grad()
    def synthesize(self, w: Tensor) -> Tensor:
        """[count, rows, w_dim] to float32 [count, colours, pixels, pixels] on the CPU, about -1 to 1."""
        if w.shape[1:] != (self.rows, self.w_dim):
            raise ValueError(f"w must be [count, {self.rows}, {self.w_dim}], not {list(w.shape)}")
        return self._paint(w[:, self._rows_read].to(self.device, torch.float32))


def _network(weights: Weights, w_dim: int) -> _Network:
    if "synthesis.input.freqs" in weights:
        return stylegan3.Synthesis(weights, w_dim)
    if "synthesis.lod" in weights:
        return stylegan1.Synthesis(weights, w_dim)
    return stylegan2.Synthesis(weights, w_dim)


def _painter(network: _Network, device: torch.device) -> Callable[[Tensor], Tensor]:
    if device.type == "cpu" and isinstance(network, stylegan2.Synthesis):
        from evostudy.engine.media.stylegan.cpu.network import CompiledSynthesis

        return CompiledSynthesis(network)

    def paint(w: Tensor) -> Tensor:
        pictures = torch.empty(len(w), network.colours, network.pixels, network.pixels)
        # One at a time, because torch picks its algorithms, and so its rounding, by the size of the batch.
        for index, rows in enumerate(w):
            pictures[index] = network(rows[None].clone())[0]
        return pictures

    if device.type == "cuda":
        # Torch's default for convolutions keeps only three digits.
        torch.backends.cudnn.allow_tf32 = False
    return paint


def _fingerprint(weights: Weights) -> str:
    digest = hashlib.sha256()
    for name in sorted(weights):
        digest.update(f"{name!a}{list(weights[name].shape)}".encode())
        digest.update(weights[name].detach().cpu().numpy().tobytes())
    return digest.hexdigest()
