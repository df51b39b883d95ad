"""A network's weights as safetensors, kept small: word vectors in 8 bits, the rest in 16."""

import safetensors.torch
import torch
from torch import nn

_VECTORS = "convolution.vectors.weight"
_SCALES = "convolution.vectors.scales"


def dump_weights(network: nn.Module) -> bytes:
    state = network.state_dict()
    tensors = {name: value.half().contiguous() for name, value in state.items()}
    if _VECTORS in state:
        tensors[_SCALES] = state[_VECTORS].abs().amax(dim=1, keepdim=True).clamp(min=1e-9) / 127
        tensors[_VECTORS] = (state[_VECTORS] / tensors[_SCALES]).round().to(torch.int8)
    return safetensors.torch.save(tensors)


def load_weights(network: nn.Module, content: bytes) -> None:
    tensors = safetensors.torch.load(content)
    if _SCALES in tensors:
        tensors[_VECTORS] = tensors[_VECTORS] * tensors.pop(_SCALES)
    network.load_state_dict(tensors)
    network.eval().requires_grad_(False)
