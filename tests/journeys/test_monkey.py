import os

import pytest

from tests.journeys.monkey import Monkey

ACTIONS = int(os.environ.get("MONKEY_ACTIONS", 300))
SEEDS = os.environ.get("MONKEY_SEEDS", "0 1").split()


@pytest.mark.parametrize("seed", SEEDS)
def test_after_any_actions_the_screen_equals_a_fresh_analysis(new_user, tmp_path, seed):
    witness, user = new_user(), new_user()
    monkey = Monkey(user.window, witness.window, tmp_path, int(seed))
    monkey.run(ACTIONS)
    assert monkey.checks == ACTIONS // 50
