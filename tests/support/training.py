"""Invented labelled reviews, and an encoder small enough to train on them in a second."""

import random

from foodwatch.records import LabelledReview, SentenceLabel
from foodwatch.text.tokens import words

DISHES = ["soup", "tacos", "oysters", "noodles", "salad", "curry"]
ORDINARY = [
    "The {} came quickly.",
    "We liked the {} a lot.",
    "Our waiter forgot the {}.",
    "Parking was easy.",
    "The room was loud.",
    "Prices are fair for the area.",
]
ILLNESS = [
    "I got food poisoning from the {}.",
    "The {} gave us food poisoning and we vomited.",
    "After the {} I was sick with food poisoning.",
]


def invent_reviews(count, seed=0):
    """Every third one is Sick. They have no business and no weight, like a user's first file."""
    chance = random.Random(seed)
    reviews = []
    for number in range(count):
        templates = chance.sample(ORDINARY, 3)
        if number % 3 == 0:
            templates.insert(chance.randrange(4), chance.choice(ILLNESS))
        text, labels = "", []
        for template in templates:
            sentence = template.format(chance.choice(DISHES))
            labels.append(SentenceLabel(len(text), len(text) + len(sentence), template in ILLNESS))
            text += sentence + " "
        reviews.append(LabelledReview(text.strip(), number % 3 == 0, sentences=tuple(labels)))
    return reviews


def write_tiny_base(folder):
    """A folder with a real but untrained BERT, in place of a download."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    known = sorted(set(words(" ".join(DISHES + ORDINARY + ILLNESS))))
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *known]
    BertTokenizer({word: i for i, word in enumerate(vocabulary)}).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=64,
    )
    BertModel(config).save_pretrained(folder)
    return str(folder)
