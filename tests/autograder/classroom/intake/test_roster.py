from dataclasses import replace

import pytest
from support.lms import ADA, GUS, JOSE, LMSS, TWINS


@pytest.mark.parametrize("lms", LMSS)
def test_a_plain_roster_and_an_lms_file_name_the_same_people(ta, lms):
    pupils = [ADA, JOSE, *TWINS]
    ta.run("roster {}", ta.save([["ID", "Name"], *([p.username.upper(), p.name] for p in pupils)]))
    assert "4, of whom 0 new" in ta.run("roster {}", ta.save(LMSS[lms].rows(pupils)))
    assert [line.split()[0] for line in ta.run("roster").splitlines()] == [p.username for p in pupils]


def test_a_newer_roster_adds_and_renames_but_drops_only_when_told(ta):
    ta.run("roster {}", ta.grade_file([ADA, JOSE, TWINS[0]]))
    newer = ta.grade_file([replace(ADA, last="Better"), GUS, TWINS[1]])
    assert "2 new" in (said := ta.run("roster {}", newer)) and "and kept (2):\n  jnunez" in said
    assert "has left" not in ta.run("roster")
    ta.run("roster {} --replace", newer)
    assert ta.run("roster").splitlines()[:2] == ["agood (Ada Better)", "jnunez (José Núñez), has left"]


def test_formgrader_gets_the_names_without_markup(ta):
    ta.run("roster {}", ta.save([["id", "name"], ["agood", "Good, Ada"], ["../x", "<b>Bo Old"]]))
    with ta.classroom.gradebook() as gradebook:
        names = {each.id: (each.first_name, each.last_name) for each in gradebook.students}
    assert names == {"agood": ("Ada", "Good"), "x": ("bBo", "Old")}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"id,name\n007,Ada Good\n7,Gus Late\n", "rows 2 and 3 have the same id"),
        (b"name\nNat Twin\nNat Twin\n", "rows 2 and 3 have the same name"),
    ],
)
def test_an_ambiguous_roster_is_refused_whole(ta, content, cause):
    assert cause in ta.run("roster {}", ta.save(content), fails=True)
    assert ta.run("roster") == ""


def test_a_command_does_not_choose_between_namesakes(ta):
    ta.run("roster {}", ta.grade_file(TWINS))
    assert "could be ntwin1 (Nat Twin) or ntwin2" in ta.run("extend hw1 'Nat Twin' --days 1", fails=True)
    assert "no student 'nat'" in ta.run("extend hw1 nat --days 1", fails=True)
