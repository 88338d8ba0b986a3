"""Support tickets on three topics, generated from templates. Each ends in a word of its own."""

from itertools import product

TOPICS = {
    "parcel": product(
        ["My parcel", "The parcel delivery", "A parcel I ordered", "The courier's parcel", "Our parcel"],
        ["has not arrived", "was delivered late", "is lost in shipping", "came to the wrong address"],
        ["and the tracking is stuck", "so where is the courier", "although it was shipped"],
    ),
    "password": product(
        ["My password", "The login password", "A new password", "The account password", "Our password"],
        ["is rejected", "cannot be reset", "was forgotten", "locks me out"],
        ["when I log in", "on the login page", "at sign in"],
    ),
    "refund": product(
        ["My refund", "The promised refund", "A refund of the fee", "The invoice refund", "Our refund"],
        ["was never paid", "is too little money", "is missing from the bank", "was charged back"],
        ["and I was billed twice", "after the payment", "on my credit card"],
    ),
}
_ROWS = [(topic, " ".join(parts)) for topic, sentences in TOPICS.items() for parts in sentences]
TRUTH = [topic for topic, _ in _ROWS]
OWN_WORDS = [f"zq{chr(97 + row // 26)}{chr(97 + row % 26)}" for row in range(len(_ROWS))]
MESSAGES = [f"{text}, {word}" for (_, text), word in zip(_ROWS, OWN_WORDS, strict=True)]


def tickets(**more):
    return {"ticket": [f"T-{row}" for row in range(len(MESSAGES))], "message": list(MESSAGES), **more}


def as_csv(columns):
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    return "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in rows).encode()
