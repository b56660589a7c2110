"""A frozen vision transformer (DeiT), which judges a picture's layout better than a small ResNet."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from evostudy.engine.resnet import download_weights, standardise

REPOSITORY = "timm/deit_small_patch16_224.fb_in1k"
PATCH = 16
_HEAD_WIDTH = 64


class _Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm1 = nn.LayerNorm(width, 1e-6)
        self.attn = nn.ModuleDict({"qkv": nn.Linear(width, 3 * width), "proj": nn.Linear(width, width)})
        self.norm2 = nn.LayerNorm(width, 1e-6)
        self.mlp = nn.ModuleDict({"fc1": nn.Linear(width, 4 * width), "fc2": nn.Linear(4 * width, width)})

    def forward(self, x: Tensor) -> Tensor:
        heads = self.attn["qkv"](self.norm1(x)).unflatten(2, (3, -1, _HEAD_WIDTH))
        query, key, value = heads.permute(2, 0, 3, 1, 4).contiguous()
        # With so few patches, torch's fused attention has a far slower backward pass on a CPU.
        attended = (query @ key.mT / math.sqrt(_HEAD_WIDTH)).softmax(-1) @ value
        x = x + self.attn["proj"](attended.transpose(1, 2).flatten(2))
        return x + self.mlp["fc2"](functional.gelu(self.mlp["fc1"](self.norm2(x))))


class Transformer(nn.Module):
    """Weights are random unless made by `pretrained`. The names of the parts are timm's."""

    def __init__(self, width: int = 384, depth: int = 12) -> None:
        super().__init__()
        self.patch_embed = nn.ModuleDict({"proj": nn.Conv2d(3, width, PATCH, PATCH)})
        self.cls_token = nn.Parameter(torch.randn(1, 1, width))
        self.pos_embed = nn.Parameter(torch.randn(1, 1 + 14 * 14, width))
        self.blocks = nn.ModuleList(_Block(width) for _ in range(depth))
        self.requires_grad_(False)

    @classmethod
    def pretrained(cls) -> "Transformer":
        weights = download_weights(REPOSITORY)
        network = cls()
        network.load_state_dict({name: weights[name] for name in network.state_dict()})
        return network

    def forward(self, pictures: Tensor) -> list[Tensor]:
        """Square pictures in [0, 1] to each block's [count, 1 + patches, width]; the class token is first."""
        side = pictures.shape[2] // PATCH
        patches = standardise(pictures).unflatten(3, (side, PATCH)).unflatten(2, (side, PATCH))
        patches = patches.permute(0, 2, 4, 1, 3, 5).flatten(3).flatten(1, 2)
        embedding = self.get_parameter("patch_embed.proj.weight").flatten(1)
        x = functional.linear(patches, embedding, self.get_parameter("patch_embed.proj.bias"))
        x = torch.cat([self.cls_token.expand(len(x), -1, -1), x], 1) + self._positions(side)
        outputs = []
        for block in self.blocks:
            x = block(x)
            outputs.append(x)
        return outputs

    def _positions(self, side: int) -> Tensor:
        grid = self.pos_embed[:, 1:].mT.unflatten(2, (14, 14)).float()
        resized = functional.interpolate(grid, side, mode="bicubic").flatten(2).mT
        return torch.cat([self.pos_embed[:, :1], resized.to(self.pos_embed.dtype)], 1)
