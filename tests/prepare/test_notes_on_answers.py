"""A note on a question gives the true cause."""

import pandas as pd

import covey

SCALE = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


def survey(scale):
    return pd.DataFrame(
        {f"Q{q}": [scale[(row * q + row // 7) % 5] for row in range(100)] for q in range(1, 5)}
    )


def test_a_question_that_most_skipped_is_set_aside_for_its_blanks():
    answers = survey(SCALE)
    answers.loc[40:, "Q4"] = None
    assert "“Q4” is not a feature: it is more than half blank." in covey.cluster(answers, k=2).notes


def test_answers_that_were_scored_are_not_said_to_be_unread():
    table = covey.read_table(survey(["1 - Never", 2, 3, 4, "5 - Always"]).to_csv(index=False).encode())
    assert any("not read as numbers" in note for note in table.notes)
    result = covey.cluster(table, k=2)
    assert len(result.prepared.features) == 4
    assert not any("not read as numbers" in note for note in result.notes)
