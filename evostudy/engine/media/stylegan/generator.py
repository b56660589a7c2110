import torch
from torch import Tensor

from evostudy.engine.media.stylegan import stylegan2
from evostudy.engine.media.stylegan.mapping import Label, Mapping
from evostudy.engine.media.stylegan.tensors import Weights, take


class Generator:
    """A StyleGAN of any kind. It never changes, so many threads may share it."""

    def __init__(self, weights: Weights, *, device: str | torch.device | None = None) -> None:
        self.device = torch.device(device or ("cuda" if torch.cuda.is_available() else "cpu"))
        self.mapping = Mapping(weights)
        self.z_dim, self.w_dim, self.classes = self.mapping.z_dim, self.mapping.w_dim, self.mapping.classes
        self.mean_w = take(weights, "mapping.w_avg", self.w_dim)
        self._synthesis = stylegan2.Synthesis({k: v.to(self.device) for k, v in weights.items()}, self.w_dim)
        self.rows, self.pixels = self._synthesis.rows, self._synthesis.pixels
        self.fingerprint = _fingerprint(weights)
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
            rows = self._synthesis.truncated_rows
            w[:, :rows] = self.mean_w + (w[:, :rows] - self.mean_w) * psi
        return w

    @torch.no_grad()
    def synthesize(self, w: Tensor) -> Tensor:
        """[count, rows, w_dim] to float32 [count, colours, pixels, pixels] on the CPU, about -1 to 1."""
        return torch.cat([self._synthesis(one.to(self.device, torch.float32)).cpu() for one in w.split(1)])


def _fingerprint(weights: Weights) -> str:
    import hashlib

    digest = hashlib.sha256()
    for name in sorted(weights):
        digest.update(f"{name}{list(weights[name].shape)}".encode())
        digest.update(weights[name].detach().cpu().contiguous().numpy().data)
    return digest.hexdigest()
