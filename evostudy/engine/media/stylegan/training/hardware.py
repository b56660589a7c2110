import shutil
from dataclasses import dataclass
from typing import Literal, TypeVar

import torch

from evostudy.common.errors import UserError

Frozen = TypeVar("Frozen", bound=torch.nn.Module)


@dataclass(frozen=True)
class Hardware:
    """Where and how to compute. It changes a result by rounding alone, so a run may resume on another."""

    device: torch.device
    dtype: torch.dtype
    compiles: bool = False

    @classmethod
    def choose(cls, device: Literal["auto", "cpu", "cuda"] = "auto", *, compiles: bool = False) -> "Hardware":
        """Uses bfloat16 only where it is native; emulated, it is slower than float32."""
        if device == "cuda" and not torch.cuda.is_available():
            raise UserError("torch finds no CUDA GPU; install a CUDA build of torch, or use --device cpu")
        if compiles and not any(map(shutil.which, ("g++", "clang++", "cl"))):
            raise UserError("--compile needs a C++ compiler; install g++, or leave the option out")
        on_gpu = device != "cpu" and torch.cuda.is_available()
        if on_gpu:
            # Otherwise cuDNN may sum in any order, and a resumed run would drift.
            torch.backends.cudnn.deterministic = True
            native = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            native = torch.cpu._is_avx512_bf16_supported()
        return cls(
            torch.device("cuda" if on_gpu else "cpu"), torch.bfloat16 if native else torch.float32, compiles
        )

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.dtype == torch.bfloat16)

    def adopt(self, frozen: Frozen) -> Frozen:
        for parameter in frozen.parameters():
            parameter.data = (
                self.place(parameter) if parameter.ndim == 4 else parameter.to(self.device, self.dtype)
            )
        return frozen

    def place(self, pictures: torch.Tensor) -> torch.Tensor:
        return pictures.to(self.device, self.dtype).contiguous(memory_format=torch.channels_last)
