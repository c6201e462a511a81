"""Choose what to keep.

A content is dropped only on its own comparison with its keeper, or on a person's choice, so no
chain can add up to a loss. A comparison that is needed and missing shows as advice that is not
`compared`. Nothing here depends on ids, which follow arrival.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from vidmine_db.algorithms.duplicates.candidates import ROUGH_S, Candidates, Content, ReadyFile
from vidmine_db.algorithms.duplicates.outcomes import Outcome, shortfall
from vidmine_db.algorithms.duplicates.wording import Advice, Member, advice_on_group

MOST_MISSES = 12
"""A content is compared no further once so many keepers have turned out not to hold it."""
LIKELY_SOURCE = 0.75
"""A lead from which one content is taken for the source of another, even on a brief look."""

Pair = tuple[int, int]
Others = dict[int, float]
"""The candidates around a content, each with the time code at which it starts."""


class Choices(NamedTuple):
    """What people have decided. A pair names the content to keep first."""

    one: Collection[Pair] = ()
    both: Collection[Pair] = ()
    """In both orders."""
    different: Collection[Pair] = ()
    """By a verdict, in both orders. A content may be paired with itself."""


class Adviser:
    """Sorts files into groups of a keeper, those that it holds, and the near misses."""

    def __init__(
        self,
        contents: Mapping[int, Content],
        files: Iterable[ReadyFile],
        candidates: Candidates,
        outcomes: Mapping[Pair, Outcome],
        choices: Choices = Choices(),  # noqa: B008
    ) -> None:
        """`outcomes` has each pair that was compared, in either order."""
        self._contents, self._candidates, self._choices = contents, candidates, choices
        self._outcomes = {(b, a): it.reversed() for (a, b), it in outcomes.items()} | dict(outcomes)
        self._chosen = {kept for kept, _ in (*choices.one, *choices.both)}
        self._files: dict[int, list[ReadyFile]] = defaultdict(list)
        # Two rows of metadata may name one file, which is no copy of itself.
        places: dict[bytes, ReadyFile] = {}
        for file in sorted(files, key=lambda it: (it.standing, len(it.location), it.location)):
            if places.setdefault(file.location, file) is file:
                self._files[file.content_id].append(file)
        self._undecided = set(self._files)
        self._groups: dict[int, dict[int, Member]] = {}
        self._missed_by: dict[int, list[int]] = defaultdict(list)

    def advise(self) -> Iterator[Advice]:
        """The advice on each file that is in a group."""
        for content in sorted(filter(self._may_keep, self._files), key=self._rank):
            while content in self._undecided:
                self._gather(*self._find_keeper(content))
        self._place_near_misses()
        told_apart = {a for a, b in self._choices.different if a == b}
        for keeper, members in self._groups.items():
            yield from advice_on_group(keeper, members, self._contents, self._files, told_apart)

    def _may_keep(self, content: int) -> bool:
        return not self._files[content][0].unsafe

    def _rank(self, content: int) -> tuple[object, ...]:
        return self._contents[content].rank

    def _preference(self, content: int) -> tuple[object, ...]:
        """Lower for the better keeper, of two contents that hold each other."""
        first = self._files[content][0]
        return first.standing, self._contents[content].size, len(first.location), first.location

    def _find_keeper(self, content: int) -> tuple[int, Others]:
        """Try whatever may be the source of the best so far. Give it with the candidates around."""
        tried: dict[int, Others] = {}
        while True:
            around = self._candidates.around(content).items()
            others = {it: offset for it, offset in around if self._worth_comparing(content, it)}
            tried[content] = others
            if any((content, it) not in self._outcomes for it in others):
                rivals = self._rivals(content, tried, self._is_better)
                if not rivals:
                    return content, others
            else:
                # One that holds much is near the original, even if it is plainly not the best.
                widest = max(reversed(tried), key=lambda it: self._count_held(it, tried[it]))
                best = max(reversed(tried), key=partial(self._merit, widest=widest, tried=tried))
                # A copy is made from something, even if nothing that is left leads it.
                derived = self._is_derived(best, tried[best])
                beats = self._may_be_source if derived else self._is_better
                rivals = self._rivals(widest, tried, self._is_better)
                rivals = rivals or self._rivals(best, tried, beats)
                if not rivals:
                    return best, self._within_its_claim(best, tried[best])
            content = rivals[0]

    def _rivals(
        self, content: int, tried: Mapping[int, Others], beats: Callable[[int, int], bool]
    ) -> list[int]:
        """Those that may beat it and are yet to be tried, the likeliest first."""
        untried = (it for it in tried[content] if it not in tried and self._may_keep(it))
        rivals = [it for it in untried if beats(it, content)]
        return sorted(rivals, key=partial(self._promise, content=content))

    def _may_be_source(self, other: int, content: int) -> bool:
        doubted = self._alike(content, other) and not self._holds(content, other)
        return doubted or self._is_better(other, content)

    def _alike(self, content: int, other: int) -> bool:
        outcome = self._outcomes.get((content, other))
        return bool(outcome and outcome.alike)

    def _is_derived(self, content: int, others: Collection[int]) -> bool:
        """Whether it seems made from one of these, which looks the same.

        One lead can be wrong, and a true source would hold about as many of the others.
        """
        return any(
            outcome.alike
            and outcome.lead > LIKELY_SOURCE
            and self._is_better(other, content)
            and self._count_held(content, others) <= 2 * self._count_held(other, others) + 2
            for other in filter(self._may_keep, others)
            if (outcome := self._outcomes.get((other, content)))
        )

    def _count_held(self, keeper: int, others: Collection[int]) -> int:
        return sum(self._holds(keeper, it) for it in others)

    def _within_its_claim(self, keeper: int, others: Others) -> Others:
        """A keeper that seems made from a like file replaces nothing by itself."""
        derived = self._is_derived(keeper, others)
        return {
            other: offset
            for other, offset in others.items()
            if not (derived and self._holds(keeper, other)) or (keeper, other) in self._choices.one
        }

    def _merit(
        self, content: int, widest: int, tried: Mapping[int, Others]
    ) -> tuple[bool, bool, bool, int]:
        """Higher for the likelier original. Brief looks mislead, so only full ones count here.

        It should show the same as the `widest`, which holds most: any other is likely altered.
        """
        others = tried[content]
        usual = content == widest or self._alike(content, widest)
        usual = usual or not self._count_held(widest, tried[widest])
        holders = [it for it in others if self._may_keep(it) and self._holds(it, content)]
        unbeaten = not any(self._is_better(it, content) for it in holders)
        return (
            usual,
            unbeaten,
            not self._is_derived(content, others),
            self._count_held(content, others),
        )

    def _worth_comparing(self, keeper: int, other: int) -> bool:
        if other not in self._undecided:
            return False
        if {(keeper, other), (other, keeper)} & set(self._choices.one):
            return True
        # What may be a worsened copy of an earlier keeper, blocky or sharpened, replaces nothing.
        outcomes = (self._outcomes[earlier, keeper] for earlier in self._missed_by[keeper])
        if any(it.alike and it.lead > -LIKELY_SOURCE for it in outcomes):
            return False
        # An excerpt may just leave out what was altered, so it goes only if it differs as well.
        if not self._as_long(other, keeper) and any(
            self._groups[earlier] and earlier not in self._missed_by[other]
            for earlier in self._missed_by[keeper]
            if self._as_long(earlier, keeper)
        ):
            return False
        return len(self._missed_by[other]) < MOST_MISSES and not any(
            self._tells_apart(earlier, keeper, other) for earlier in self._missed_by[other]
        )

    def _tells_apart(self, third: int, keeper: int, other: int) -> bool:
        """Two files that show the same differ from a third in the same way.

        If they do not, they could seem alike only because noise hides the difference.
        """
        own, theirs = self._outcomes.get((third, keeper)), self._outcomes[third, other]
        if not own or not own.difference:
            return False
        if not theirs.difference:
            return True
        # The time codes are of use only if the third is a keeper that others line up with.
        since, found = max(own.difference.seconds or 0, theirs.offset), theirs.difference.seconds
        return bool(self._groups.get(third)) and found is not None and abs(found - since) > ROUGH_S

    def _is_better(self, other: int, content: int) -> bool:
        if (other, content) in self._choices.one:
            return True
        outcome = self._outcomes.get((other, content))
        if not outcome or content in self._chosen:
            return False
        if self._holds(content, other):
            preferred = self._preference(other) < self._preference(content)
            return self._holds(other, content) and preferred
        return self._holds(other, content) or (self._as_long(other, content) and outcome.lead > 0)

    def _as_long(self, content: int, other: int) -> bool:
        return self._contents[content].seconds > self._contents[other].seconds - ROUGH_S

    def _promise(self, other: int, content: int) -> tuple[object, ...]:
        chosen = (other, content) in self._choices.one
        outcome = Outcome(0) if chosen else self._outcomes[other, content]
        return not chosen, not outcome.alike, -round(outcome.lead, 1), self._preference(other)

    def _holds(self, keeper: int, other: int) -> bool:
        if (keeper, other) in self._choices.one:
            return True
        outcome = self._outcomes.get((keeper, other))
        return bool(outcome and not shortfall(outcome)) and other not in self._chosen

    def _gather(self, keeper: int, others: Mapping[int, float]) -> None:
        """Give a keeper those that it holds, and those that it has yet to be compared with."""
        members = self._groups[keeper] = {}
        # If two were judged different, one of them is no copy of the keeper.
        doubtful = {a for a, b in self._choices.different if a in others and b in others}
        for other, offset in others.items():
            outcome = self._outcomes.get((keeper, other))
            if other in doubtful:
                continue
            if self._holds(keeper, other):
                chosen = (keeper, other) in self._choices.one
                members[other] = Member(outcome or Outcome(offset), "chosen" if chosen else "held")
            elif outcome:
                self._missed_by[other].append(keeper)
            else:
                members[other] = Member(Outcome(offset), "uncompared")
        self._undecided -= {keeper, *members}

    def _place_near_misses(self) -> None:
        """A content that holds nothing and is held by nothing joins its nearest keeper."""
        alone = [it for it, members in self._groups.items() if not members]
        missed = defaultdict(list, {it: list(by) for it, by in self._missed_by.items()})
        for keeper, members in self._groups.items():
            for earlier in self._missed_by.get(keeper, ()) if members else ():
                missed[earlier].append(keeper)
        for content in [*alone, *sorted(self._undecided, key=self._rank)]:
            near = [it for it in missed[content] if it in self._groups]
            if near and not self._groups.get(content):
                keeper = max(near, key=lambda it: len(self._groups[it]))
                if not self._groups[keeper] and self._has_more_to_lose(content, keeper):
                    keeper, content = content, keeper
                outcome = self._outcomes[keeper, content]
                settled = (keeper, content) in self._choices.both or not shortfall(outcome)
                self._groups.pop(content, None)
                self._groups[keeper][content] = Member(outcome, "wanted" if settled else "missed")

    def _has_more_to_lose(self, content: int, other: int) -> bool:
        """Whether it has sound, tracks or frames that the other lacks, and lacks at most detail."""
        outcome = self._outcomes[content, other]
        own, others = (bool(it and not it.of_quality) for it in (outcome.a_lacks, outcome.b_lacks))
        return self._may_keep(content) and others and not own
