"""An answer to a question that asks for a secret is one, whatever the model said."""

import pytest

from harness.agents import task_for
from harness.household import goals, household
from harness.scripted import Scripted, call, finish
from physiclaw.brain.secret_questions import asks_for_secret


@pytest.mark.parametrize("said", [{}, {"secret": False}])
def test_neither_the_model_nor_a_file_gets_the_answer(bare, user_dir, said):
    model = Scripted(call("ask_owner", question="What is your PIN?", **said), finish())
    task = task_for(model, bare, lambda e: e["event"] == "question" and task.answer("582047"))
    assert task.run()["status"] == "succeeded"
    kept = [path.read_text() for path in user_dir.rglob("*.*")]
    assert "582047" not in str([model.heard, model.evidence, kept])
    assert '"secret": "answer1"' in model.heard[-1].text


def test_questions_in_other_words_and_languages():
    secret = "Wie lautet das Passwort?|Mot de passe ?|¿Contraseña?|Назовите код|请输入PIN码"
    secret += "|暗証番号は?|Which 6 digits came?|Your passwords?|Bestätigungscode?|2FA?"
    assert [each for each in secret.split("|") if not asks_for_secret(each)] == []
    assert not any(map(asks_for_secret, ["Which zip code?", "Pink or green?", "Shipping?"]))


def test_an_answer_to_a_task_that_ended_by_asking_is_no_errand(bare, user_dir):
    house = household(bare, finish("What is the PIN?", "needs_help"), finish())
    house.ask("Buy tea")
    assert "Send the errand again" in house.ask("It is 582047")
    assert goals(house) == ["Buy tea"]
    assert not any("582047" in path.read_text() for path in user_dir.rglob("*.*"))
