"""The tokenizer and the embedding, against the model's own files and Hugging Face's tokenizers."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer, models, pre_tokenizers

from covey.errors import CoveyError
from covey.prepare.numerics import unit_rows
from covey.prepare.text.model import embed, load_model
from covey.prepare.text.words import BREAK, words_of
from covey.work import finish

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def original():
    ask = [sys.executable, "-c", "import text_model; print(text_model.original())"]
    return Path(subprocess.check_output(ask, cwd=ROOT / "site/build", text=True).splitlines()[-1])


@pytest.fixture(scope="module")
def its_own_tokens(original):
    tokenizer = Tokenizer.from_file(str(next(original.glob("*.json"))))
    return lambda text: tokenizer.encode(text, add_special_tokens=False).ids


def unit_vectors(texts, folder=None):
    return unit_rows(finish(embed(texts, load_model(folder))).astype(float))


def plain_words(text):
    return [word for word in words_of(text) if word != BREAK]


def test_real_words_get_the_tokens_that_the_models_own_tokenizer_gives(its_own_tokens):
    prose = " ".join(path.read_text("utf-8") for path in (ROOT / "docs").rglob("*.md"))
    prose += " straßenbahnhaltestelle contraseña пароль 我的银行卡丢了 パスワード"
    prose += " भुगतान كلمة 😀 aaaaaaa hahahaha"
    words = set(re.findall(r"[^\s<>]{1,100}", prose.lower()))
    assert len(words) > 2000
    assert [word for word in words if load_model().tokens_of(word) != its_own_tokens(word)] == []


@settings(derandomize=True, max_examples=300, deadline=None)
@given(text=st.text(max_size=40) | st.text("aeinrst'", max_size=20))
def test_so_do_the_words_of_any_text(its_own_tokens, text):
    for word in plain_words(text):
        assert load_model().tokens_of(word) == its_own_tokens(word)


def test_a_text_points_where_the_mean_of_the_published_vectors_does(original, its_own_tokens):
    table = load_file(next(original.glob("*.safetensors")))["embedding.weight"][:, :128].astype(float)
    texts = ["my card was declined at the shop", "it is what it is", "где моя посылка", "refund"]
    expected = unit_rows(np.array([table[its_own_tokens(text)].mean(axis=0) for text in texts]))
    assert (unit_vectors(texts) * expected).sum(axis=1).min() > 0.995


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("CAN’T log-in!!! 'Help'", "can't log in help"),
        ("see https://example.org/a?b=1 or mail jo.b@example.org", "see or mail"),
        ("<p>order #4471023&nbsp;AB12345 on win10</p>", "order on win10"),
        ("great👍🏽❤️", "great 👍 ❤"),
        ("भुगतान विफल", "भुगतान विफल"),
        ("卡丢了，怎么办？", "卡丢了 怎么办"),
        ("12345 ???\ud800", ""),
    ],
)
def test_words_leave_out_what_says_nothing_of_the_topic(text, words):
    assert plain_words(text) == words.split()


def test_a_very_long_text_is_read_by_its_opening():
    opening = "the parcel never came " * 200
    vectors = unit_vectors([opening, opening + "password " * 100_000, "x" * 1_000_000, ""])
    assert np.array_equal(vectors[0], vectors[1])
    assert vectors.any(axis=1).tolist() == [True, True, True, False]


def save_model(folder, **tensors):
    vocabulary = {"[UNK]": 0, "katze": 1, "##n": 2, "hund": 3}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.save(str(folder / "tokenizer.json"))
    save_file(tensors, folder / "model.safetensors")
    return str(folder)


def test_a_folder_in_model2vecs_layout_is_read_with_its_mapping_and_weights(tmp_path):
    tensors = {
        "embeddings": np.eye(3, dtype=np.float16),
        "mapping": np.array([2, 0, 1, 1]),
        "weights": np.array([1, 4, 3, 2], np.float32),
    }
    vectors = unit_vectors(["Katzen", "Hund Maus", "Maus"], save_model(tmp_path, **tensors))
    np.testing.assert_allclose(vectors, [[0.8, 0.6, 0], [0, 1, 0], [0, 0, 0]], atol=0.005)


def test_a_folder_that_holds_no_static_model_is_refused(tmp_path):
    with pytest.raises(CoveyError, match="no text model in"):
        load_model(str(tmp_path))
    with pytest.raises(CoveyError, match="not a static one"):
        load_model(save_model(tmp_path, attention=np.eye(4)))
    with pytest.raises(CoveyError, match="damaged"):
        load_model(save_model(tmp_path, embeddings=np.eye(3)))
