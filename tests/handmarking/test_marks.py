"""Who is handed which answer, and what becomes of a mark."""

import re

from grader.model.stamp import DIGITS, Stamp
from grader.web.marking.holds import Holds
from tests.handmarking.course import CONCLUDES, NORM, SPEC, G, Marker

THREE = {"ada": "It is a norm.", "bob": "It is a square.", "cyd": "Because."}


def test_marks_reach_the_gradebook_and_identical_answers_are_marked_once(course):
    hw = course(THREE | {"dee": "It  is a\nnorm.", "eve": {"hw.txt": G}}).open()
    assert hw.scores() == dict.fromkeys(["ada", "bob", "cyd", "dee"], "review") | {"eve": 1}
    ana = Marker(hw)
    assert "2 students gave this answer" in ana.find("a norm.")["html"]
    ana.give(items=[NORM, CONCLUDES])
    ana.find("a square.")
    ana.give(items=[NORM], comment="=So what?")
    ana.find("Because.")
    assert "Ana: mean <b>2.12</b> on 4 answers" in ana.give(score=0.5)["html"]
    hw.close()
    assert hw.scores() == {"ada": 4, "bob": 3, "cyd": 1.5, "dee": 4, "eve": 1}
    assert {row["who"] for row in hw.table("marks.csv")} == {"Ana"}
    assert "=So what?" in (hw.out / "feedback" / "bob.html").read_text()


def test_the_same_words_about_different_numbers_are_marked_apart(course):
    spec = SPEC.replace("[[0, 1], [1, 1], [2, 1]]", "random_matrix(3, 2)")
    hw = course({"ada": "Take x = (1, 2).", "bob": "Take x = (1, 2)."}, spec=spec).open()
    ana = Marker(hw)
    ana.move()
    assert ana.give(score=1)["pile"]


def test_two_markers_never_hold_the_same_answer_until_one_has_gone(course):
    now = [0.0]
    hw = course({"ada": "One.", "bob": "Two."}).open(holds=Holds(clock=lambda: now[0]))
    ana, ben, third = Marker(hw), Marker(hw, "Ben"), Marker(hw)
    held = ana.move()["pile"], ben.move()["pile"]
    assert held[0] != held[1]
    assert "with other markers" in third.move()["html"]
    assert ana.move()["pile"] == held[0]
    now[0] = 100
    ana.move(to=held[0])
    now[0] = 200
    assert third.move()["pile"] == held[1]


def test_nobody_overwrites_a_mark_unseen(course):
    hw = course({"ada": "One."}).open()
    ana, ben = Marker(hw), Marker(hw, "Ben")
    assert "Ana has this answer open" in ben.move(to=ana.move()["pile"])["html"]
    ana.give(score=3, comment="Fine")
    refusal = ben.give(409, score=1)
    assert "Ana has meanwhile given this answer 3, with the comment “Fine”" in refusal["message"]
    ben.give(score=1, version=refusal["version"])
    assert [(row["who"], row["score"]) for row in hw.table("marks.csv")] == [
        *(("Ana", "3"), ("Ben", "1"))
    ]


def test_a_mark_that_is_sent_again_is_saved_once(course):
    hw = course({"ada": "One."}).open()
    ana = Marker(hw)
    shown = ana.move()
    for _ in range(2):
        ana.shown = shown
        ana.give(items=[NORM])
    assert len(hw.table("marks.csv")) == 1


def test_a_new_worth_applies_to_everyone_already_marked(course):
    hw = course(THREE).open()
    ana = Marker(hw)
    for words, items in (("norm.", [NORM]), ("square.", [NORM, CONCLUDES]), ("Because.", [])):
        ana.find(words)
        ana.give(items=items)
    assert "mean <b>1.33</b>" in ana.move(rubric=[{"item": NORM, "points": 1.5}])["html"]
    assert "more than" in ana.move(422, rubric=[{"item": "Style", "points": 4}])["message"]
    hw.close()
    assert hw.scores() == {"ada": 2.5, "bob": 3.5, "cyd": 1}


def test_a_changed_answer_goes_back_and_a_late_twin_is_offered_its_mark(course):
    hw = course({"ada": "One.", "bob": "Two.", "cyd": {"hw.txt": G}}).open()
    ana = Marker(hw)
    ana.move()
    ana.give(score=2)
    ana.give(score=2)
    hw.close()
    hw.hand_in({"bob": "Three.", "cyd": "One."})
    assert hw.scores() == {"ada": 3, "bob": "review", "cyd": "review"}
    ana = Marker(hw.open())
    assert "Ana gave the same answer this mark" in ana.find("One.")["html"]
    assert "this mark" not in ana.find("Three.")["html"]


def test_a_row_typed_by_hand_is_noticed_and_a_bad_one_is_named(course):
    hw = course({"ada": "One."}).open()
    ana = Marker(hw)
    ana.move()
    (hw.out / "marks.csv").write_text("student,part,score,who,comment\nada,gram_why,2,Cat,\n")
    assert "Cat has meanwhile" in ana.give(409, score=1)["message"]
    (hw.out / "marks.csv").write_text("student,part,score,who,comment\nada,gram_why,9,Cat,\n")
    assert "row 2" in ana.move(422)["message"]


def test_a_score_out_of_range_is_refused(course):
    ana = Marker(hw := course({"ada": "One."}).open())
    ana.move()
    assert [ana.give(422, score=score)["reason"] for score in (-1, 3.5)] == ["score"] * 2
    assert ana.give(409, items=["No such item"])["reason"] == "rubric"
    assert hw.scores() == {"ada": "review"}


def test_what_could_not_be_read_is_settled_on_the_same_page(course):
    work = {"ada": {"hw.txt": "gram_G = five three; three three"}, "bob": {"hw.m": "G = A'*A"}}
    hw = course(work).open()
    ana = Marker(hw, part="gram_G")
    assert "counts 0 unless you mark it" in ana.find("five three")["html"]
    ana.give(score=1)
    files = re.search(r'data-files="([^"]+)"', ana.shown["html"])[1]
    assert "G = A&#39;*A" in ana.client.get(files).json["html"]
    ana.give(score=0.5)
    ana = Marker(hw)
    ana.move()
    ana.give(score=0)
    hw.close()
    assert hw.scores() == {"ada": 1, "bob": 0.5}


def test_a_record_that_no_mark_can_settle_is_given_its_score(course):
    other_week = Stamp("0" * DIGITS, "0" * DIGITS)
    hw = course({"ada": {"hw.txt": f"{other_week.line}\n{G}"}})
    assert hw.scores() == {"ada": "review"}
    ana = Marker(hw.open())
    action = re.search(r'action="(/held/\w+)"', ana.client.get("/").text)[1]
    form = {"csrf": ana.csrf, "score": "1", "why": "The right answers in an old starter"}
    assert ana.client.post(action, data=form).status_code == 303
    hw.close()
    assert hw.scores() == {"ada": 1}


def test_names_are_hidden_until_they_are_asked_for(course):
    text = f"# For Ada Example\n{G}gram_why = By EXAMPLE, Ada. A norm."
    ana = Marker(course({"ada": {"Ada_Example.txt": text}}).open())
    pile = ana.move()["pile"]
    work = f"/work/gram_why/{pile}"
    seen = [
        ana.shown["html"],
        *(ana.client.get(path).text for path in ("/", "/parts/gram_why/all", f"{work}/files")),
        ana.client.get(f"{work}/file/0").headers["Content-Disposition"],
    ]
    assert not re.search(r"(?i)\bada\b|example", " ".join(seen))
    assert "Ada Example" in ana.move(to=pile, named=True)["html"]
