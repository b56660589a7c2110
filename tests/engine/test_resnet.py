import pytest
import torch
from huggingface_hub.errors import LocalEntryNotFoundError
from torch import nn

from evostudy.common.errors import UserError
from evostudy.engine.resnet import ResNet18, standardise


def test_folded_convolutions_equal_a_convolution_followed_by_batch_norm():
    torch.manual_seed(0)
    weights, originals = {}, {}
    for name, conv in ResNet18().named_modules():
        if isinstance(conv, nn.Conv2d):
            conv.bias = None
            norm = nn.BatchNorm2d(conv.out_channels).eval()
            for values in (norm.weight, norm.bias, norm.running_mean, norm.running_var):
                nn.init.uniform_(values, 0.5, 1.5)
            timm_name = name[:-1] + "1" if "downsample" in name else name.replace("conv", "bn")
            weights |= conv.state_dict(prefix=f"{name}.") | norm.state_dict(prefix=f"{timm_name}.")
            originals[name] = nn.Sequential(conv, norm)

    network = ResNet18.from_timm(weights)

    for name, original in originals.items():
        x = torch.randn(1, original[0].in_channels, 4, 4)
        torch.testing.assert_close(network.get_submodule(name)(x), original(x), atol=1e-4, rtol=0)
    pictures = torch.rand(1, 3, 64, 64)
    features = network(pictures)
    torch.testing.assert_close(features[0], originals["conv1"](standardise(pictures)).relu())
    assert [one.shape[1:3] for one in features] == [(64, 32), (64, 16), (128, 8), (256, 4), (512, 2)]


def test_being_offline_names_the_model_that_is_needed(monkeypatch):
    def offline(*_):
        raise LocalEntryNotFoundError("no connection")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    with pytest.raises(UserError, match="could not download timm/resnet18"):
        ResNet18.pretrained()
