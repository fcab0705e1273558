import pytest

from grader.assignment.loading import bundled_names, load_assignment
from grader.assignment.starters import support_files


@pytest.mark.parametrize("name", bundled_names())
def test_a_starters_game_is_the_one_that_the_grader_plays(name):
    assignment = load_assignment(name)
    for kind in assignment.kinds():
        for file, text in support_files(kind.judge().convention).items():
            assert assignment.starter[file].decode() == text, "run `make starters`"
    assert not any(b"from grader" in content for content in assignment.starter.values())
