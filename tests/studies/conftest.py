"""A data folder in the real layout, but tiny and invented."""

import gzip
import json
import random

import pytest

from tests.support.training import invent_reviews

SEGMENTS = {
    "-": ["the room was loud .", "our waiter forgot the soup !"],
    "0": ["the salad came .", "we did n't have tacos ."],
    "+": ["we liked the curry a lot .", "prices are fair !"],
}


def write_lines(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))


def labelled(count, seed):
    return [
        {"text": review.text, "sick": review.is_sick, "sentences": review.sentences}
        for review in invent_reviews(count, seed)
    ]


def starred(chance, top):
    for number in range(90):
        label, stars = (("-", 1), ("0", (top + 1) // 2), ("+", top))[number % 3]
        sentences = [chance.choice(SEGMENTS[label]), chance.choice(SEGMENTS["0"])]
        chance.shuffle(sentences)
        yield {"rating": stars, "text": " ".join(sentences).replace(" n't", "n't")}


def spot_file(chance):
    lines = []
    for document in range(10):
        lines.append(f"2 {document:07}")
        for label in chance.sample("-00+", 4):
            lines.append(f"{label}\t{chance.choice(SEGMENTS[label])} <s>")
        lines.append("")
    return "\n".join(lines)


def rated_bags(chance):
    """Words 0 and 1 give the taste, words 2 and 3 the look, and the others nothing."""
    for _ in range(48):
        taste, look = chance.randrange(2), chance.randrange(2)
        bow = [[taste, 4], [2 + look, chance.randrange(5, 9)], []]
        yield {
            "ratings": {"taste": 0.2 + 0.8 * taste, "look": 0.4 + 0.4 * look},
            "bow": bow,
            "tfidf": [[0.7] * len(sentence) for sentence in bow],
        }


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    folder, chance = tmp_path_factory.mktemp("data"), random.Random(0)
    write_lines(folder / "illness/train.jsonl.gz", labelled(90, seed=0))
    write_lines(folder / "illness/test.jsonl.gz", labelled(18, seed=1))
    write_lines(folder / "illness/unlabelled.jsonl.gz", starred(chance, 5))
    write_lines(folder / "spot/imdb-train.jsonl.gz", starred(chance, 10))
    for name in ("yelp13-sent", "yelp13-edus", "imdb-sent", "imdb-edus"):
        (folder / f"spot/spot-{name}.txt").write_text(spot_file(chance))
    write_lines(folder / "aspects/ted-comments.jsonl.gz", rated_bags(chance))
    return folder
