"""Pretrained encoders, from huggingface.co or a folder. Only training needs them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import torch
from tokenizers import Tokenizer
from torch import Tensor

from foodwatch.errors import FoodwatchError, missing_extra

if TYPE_CHECKING:
    from transformers import PreTrainedModel

VECTOR_SCALE = 0.3


@dataclass(frozen=True)
class Pretrained:
    encoder: "PreTrainedModel"
    tokenizer: Tokenizer

    @classmethod
    def open(cls, base: str) -> "Pretrained":
        try:
            from transformers import AutoModel, AutoTokenizer
        except ImportError as error:
            raise missing_extra("A pretrained encoder", "train") from error
        try:
            encoder = AutoModel.from_pretrained(base, dtype=torch.float32)
            tokenizer = AutoTokenizer.from_pretrained(base).backend_tokenizer
        except (OSError, ValueError) as error:
            raise FoodwatchError(
                f"Cannot open the pretrained encoder {base!r}: check its name and the connection "
                "to huggingface.co, or give a folder that holds it as the base."
            ) from error
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return cls(encoder, tokenizer)

    @property
    def token_table(self) -> Tensor:
        return self.encoder.get_input_embeddings().get_parameter("weight").detach()

    @property
    def boundary_tokens(self) -> list[int]:
        """What the encoder expects before and after a text."""
        ids: list[int] = self.tokenizer.encode("").ids
        if len(ids) != 2:
            raise FoodwatchError("The base is no BERT-like encoder: choose one that is.")
        return ids

    def word_table(self, words: list[str]) -> Tensor:
        """Each word's vector: the mean of its pieces'."""
        table = self.token_table
        pieces = (self.tokenizer.encode(word, add_special_tokens=False).ids for word in words)
        return torch.stack([table[ids].sum(dim=0) / max(len(ids), 1) for ids in pieces])


def principal_components(table: Tensor, dimensions: int) -> Tensor:
    """The table in that many dimensions, at the scale at which the convolutions train well."""
    centred = table - table.mean(dim=0)
    directions = torch.linalg.svd(centred, full_matrices=False).Vh[:dimensions]
    reduced = torch.nn.functional.pad(centred @ directions.T, (0, dimensions - len(directions)))
    return reduced * (VECTOR_SCALE / reduced.std())
