import random

import pytest

from patrec import progress
from patrec.steps import Replay


def test_replay_recalls_every_item_from_a_few():
    replay = Replay(lambda item, i: item + i, size=10**9)
    expected = [i * (i - 1) // 2 for i in range(5000)]
    for item in expected:
        replay.append(item)
    assert len(replay._kept) <= 32
    assert all(replay[i] == expected[i] for i in random.Random(0).sample(range(-5000, 5000), 300))
    assert replay[10:20:3] == expected[10:20:3]
    with pytest.raises(IndexError):
        replay[5000]


def test_a_bar_takes_over_a_slow_loop_and_loses_no_item(monkeypatch):
    bars = []
    monkeypatch.setattr("tqdm.tqdm", lambda items, what, *_, **__: bars.append(what) or items)
    assert list(progress.progress(range(5), "quick")) == [0, 1, 2, 3, 4]
    monkeypatch.setattr(progress, "QUIET_SECONDS", -1)
    assert list(progress.progress(range(5), "slow")) == [0, 1, 2, 3, 4]
    assert bars == ["slow"]
