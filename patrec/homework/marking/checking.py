"""Scoring every answer of a class. A large class is shared among the processor's cores."""

import json
import os
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from multiprocessing import get_context
from typing import Any, NamedTuple

from patrec.errors import quoted
from patrec.homework.checker import read_sheet
from patrec.homework.feedback import WHERE, WORKED, Feedback
from patrec.homework.marking.handout import Part, Problem
from patrec.homework.marking.notebook import wording
from patrec.homework.marking.recipes import run_of
from patrec.homework.marking.scoring import Score, score
from patrec.progress import progress
from patrec.views import markup

JOBS_FOR_A_PROCESS, MOST_PROCESSES, CHUNK = 150, 6, 10


class Job(NamedTuple):
    part: Part
    problem: Problem
    answer: str
    working: str
    stray: bool  # the student wrote something outside the answer cells as well


def scores_of(jobs: list[Job]) -> list[Score]:
    scores: list[Score] = []
    processes = min(os.cpu_count() or 1, MOST_PROCESSES, len(jobs) // JOBS_FOR_A_PROCESS)
    if processes > 1:
        with suppress(BrokenExecutor, OSError):  # what they leave undone is done below
            pool = ProcessPoolExecutor(processes, get_context("spawn"))
            try:
                for one in progress(pool.map(checked, jobs, chunksize=CHUNK), "marking", len(jobs)):
                    scores.append(one)
            finally:
                pool.shutdown(cancel_futures=True)
    left = jobs[len(scores) :]
    return scores + [checked(job) for job in progress(left, "marking", len(left))]


def checked(job: Job) -> Score:
    try:
        run = _run(json.dumps(job.problem.recipe))
        feedback, judge = read_sheet(run, job.answer, job.working)
        one = score(feedback, job.part.scheme, judge.needed() > 0, job.stray)
        one.html = _html(wording(job.part, job.problem)), _explained(feedback)
    except Exception as error:  # whatever it is, it is not the student's fault
        return Score(doubts=[f"the checker failed with {quoted(repr(error), 80)}"])
    return one


@lru_cache(maxsize=16)
def _run(recipe: str) -> Any:
    return run_of(json.loads(recipe))


_html = lru_cache(maxsize=64)(markup.to_html)


def _explained(feedback: Feedback) -> str:
    """Only what is at fault is typeset; the page shows the rest as it was typed."""
    faulty = tuple(line for line in feedback.lines if line.mark in ("slip", "unreadable"))
    outcome = feedback.outcome
    outcome = replace(outcome, read="") if outcome.status == "correct" else outcome
    stage = WORKED if feedback.slips or outcome.mistake else WHERE
    text = replace(feedback, lines=faulty, outcome=outcome).markdown(stage)
    return _html(text)
