"""A frozen ResNet-18, as a source of picture features."""

from collections.abc import Mapping

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from evostudy.common.errors import UserError

REPOSITORY = "timm/resnet18.a1_in1k"
WIDTHS = (64, 128, 256, 512)
"""Channels of the four stages, which shrink the picture 4, 8, 16 and 32 times."""


def download_weights(repository: str) -> dict[str, Tensor]:
    """The tensors of a timm model on the Hugging Face Hub, from its cache after the first time."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError

    try:
        return load_file(hf_hub_download(repository, "model.safetensors"))
    except (HfHubHTTPError, LocalEntryNotFoundError) as error:
        raise UserError(
            f"could not download {repository} from the Hugging Face Hub; connect once, and it stays cached"
        ) from error


def standardise(pictures: Tensor) -> Tensor:
    """From RGB in [0, 1] to what networks trained on ImageNet expect."""
    mean, spread = pictures.new_tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]
    return (pictures - mean) / spread


class _Block(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        stride = outputs // inputs
        self.conv1 = nn.Conv2d(inputs, outputs, 3, stride, 1)
        self.conv2 = nn.Conv2d(outputs, outputs, 3, 1, 1)
        self.downsample = nn.Sequential(*[nn.Conv2d(inputs, outputs, 1, stride)] * (stride > 1))

    def forward(self, x: Tensor) -> Tensor:
        return (self.conv2(self.conv1(x).relu()) + self.downsample(x)).relu()


class ResNet18(nn.Module):
    """Batch norm is folded into the convolutions. Weights are random unless made by `pretrained`."""

    def __init__(self) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(3, WIDTHS[0], 7, 2, 3)
        for stage, (inputs, outputs) in enumerate(zip((WIDTHS[0], *WIDTHS), WIDTHS, strict=False), 1):
            self.add_module(f"layer{stage}", nn.Sequential(_Block(inputs, outputs), _Block(outputs, outputs)))
        self.requires_grad_(False)

    @classmethod
    def pretrained(cls) -> "ResNet18":
        return cls.from_timm(download_weights(REPOSITORY))

    @classmethod
    def from_timm(cls, weights: Mapping[str, Tensor]) -> "ResNet18":
        network = cls()
        for name, conv in network.named_modules():
            if isinstance(conv, nn.Conv2d):
                norm = name.replace("conv", "bn").replace("downsample.0", "downsample.1")
                gain = weights[f"{norm}.weight"] * torch.rsqrt(weights[f"{norm}.running_var"] + 1e-5)
                bias = weights[f"{norm}.bias"] - gain * weights[f"{norm}.running_mean"]
                kernel = weights[f"{name}.weight"] * gain[:, None, None, None]
                conv.load_state_dict({"weight": kernel, "bias": bias})
        return network

    def forward(self, pictures: Tensor, stages: int = 4) -> list[Tensor]:
        """[count, 3, height, width] in [0, 1] to the stem's output (half size), then each stage's."""
        features = [self.conv1(standardise(pictures)).relu()]
        x = functional.max_pool2d(features[0], 3, 2, 1)
        for stage in range(1, stages + 1):
            x = self.get_submodule(f"layer{stage}")(x)
            features.append(x)
        return features
