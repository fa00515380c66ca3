"""Whose is each file, and which of a student's files is marked?"""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field

from patrec.homework.marking.answer_cells import VERSION, Contents
from patrec.homework.marking.handout import Handout, Student
from patrec.homework.marking.submissions import File

SHORTEST_ID = 3  # a shorter one in a file's name is more likely the number of the homework


@dataclass
class Submission:
    """All that came from one student. With any doubt, the teacher decides the total."""

    student: Student
    file: File | None = None
    contents: Contents | None = None
    doubts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    extras: bool = False  # files that cannot be read came with the notebook


@dataclass(frozen=True)
class Claim:
    file: File
    doubt: str = ""


def match(handout: Handout, files: list[File]) -> list[Submission]:
    """A submission for each student, handed in or not. Every file gets its `outcome`."""
    by_code, names = {s.code: s for s in handout.students}, _Names(handout.students)
    claims: dict[str, list[Claim]] = defaultdict(list)
    lent: dict[str, list[File]] = defaultdict(list)
    for file in files:
        owners = [by_code[code] for _, code in sorted(file.stamps) if code in by_code]
        named = names.found_in(file.name, owners)
        if any(version > VERSION for version, _ in file.stamps):
            file.contents, file.trouble = None, "it is from a newer patrec; upgrade patrec"
        elif file.stamps and not owners:
            file.contents, file.trouble = None, "it belongs to another assignment"
        file.outcome = f"matched to nobody: {file.trouble or 'it has no stamp, id or name'}"
        if owners and named:
            doubt = f"{file.name} is the notebook that was handed to {owners[0]}"
            for student in named:
                claims[student.id].append(Claim(file, doubt))
            lent[owners[0].id].append(file)
            continue
        doubt = "" if owners else f"{file.name} has no stamp, and was matched by its name alone"
        if len(owners or named) > 1:
            doubt = f"{file.name} may be from any of {', '.join(map(str, (owners or named)[:5]))}"
        for student in owners or named:
            claims[student.id].append(Claim(file, doubt))
    submissions = [_chosen(s, claims[s.id], len(handout.parts)) for s in handout.students]
    for submission in submissions:
        for file in lent[submission.student.id]:
            said = f"this student's notebook was handed in as {file.name}"
            (submission.notes if submission.contents else submission.doubts).append(said)
    return submissions


def _chosen(student: Student, claims: list[Claim], count: int) -> Submission:
    def filled(claim: Claim) -> dict[tuple[str, int], list[str]]:
        typed = claim.file.contents.typed if claim.file.contents else {}
        return {slot: texts for slot, texts in typed.items() if texts}

    submission = Submission(student)
    unread = [claim.file for claim in claims if not claim.file.contents]
    read = [claim for claim in claims if claim.file.contents]
    for file in unread:
        file.outcome = f"from {student}, not read: {file.trouble}"
        said = f"{file.name} was not read: {file.trouble}"
        (submission.notes if read else submission.doubts).append(said)
    if not read:
        return submission

    best = max(read, key=lambda c: (bool(filled(c)), not c.doubt, c.file.modified, len(filled(c))))
    file = submission.file = best.file
    submission.contents, submission.extras = file.contents, bool(unread)
    file.outcome = f"marked for {student}"
    submission.doubts += [best.doubt] * bool(best.doubt)
    if not filled(best):
        submission.contents = None
        submission.doubts.append("every answer cell is blank: not saved, or answered elsewhere?")
    for other in unread:
        if other.name.lower().endswith(".ipynb") and other.modified >= file.modified:
            submission.doubts.append(f"{other.name} may be a later version")
    for claim in read:
        if claim is not best:
            differs = bool(filled(claim)) and filled(claim) != filled(best)
            kind = ("other" if differs else "the same" if filled(claim) else "no") + " answers"
            claim.file.outcome = f"from {student}, not marked: a duplicate with {kind}"
            said = f"{claim.file.name} is a duplicate with {kind}"
            (submission.doubts if differs else submission.notes).append(said)
            assert claim.file.contents
            submission.extras |= claim.file.contents.strays(student.cells, count)
    if not file.name.endswith(f"{student.stem}.ipynb") and not best.doubt:
        submission.notes.append("renamed, and known by its stamp")
    return submission


class _Names:
    """Finds ids and names in a path. A course site puts the sender's there."""

    def __init__(self, students: list[Student]) -> None:
        self.students: dict[str, list[Student]] = defaultdict(list)
        for student in students:
            labels = {student.name, student.id * (len(student.id) >= SHORTEST_ID)}
            for words in {_words(label) for label in labels}:
                if len(words) > 1:
                    self.students[words].append(student)
        longest_first = sorted(self.students, key=len, reverse=True)
        self.pattern = re.compile(
            f"(?<![^ ])(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})(?![^ ])"
        )

    def found_in(self, path: str, owners: list[Student]) -> list[Student]:
        """Those other than `owners` whom the path names. Namesakes are told apart by an id."""
        path = re.sub(r"\(\d{1,2}\)", " ", path)
        groups = [self.students[words] for words in self.pattern.findall(_words(path))]
        sure = {s.id for s in owners} | {group[0].id for group in groups if len(group) == 1}
        kept = (g for g in groups if len(g) == 1 or not any(s.id in sure for s in g))
        return list({s.id: s for group in kept for s in group if s not in owners}.values())


def _words(text: str) -> str:
    """Runs of digits, runs of letters and single Chinese characters, with a space between."""
    text = unicodedata.normalize("NFKC", text).casefold()
    return " ".join(re.findall(r"\d+|[\u3400-\u9fff]|[^\W\d_\u3400-\u9fff]+", text))
