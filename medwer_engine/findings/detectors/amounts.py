"""A value, sign, range or comparator changes, or an amount is lost or invented."""

import re

from medwer_engine.findings.changes import changes
from medwer_engine.findings.detectors import Alone, ItemDetector
from medwer_engine.findings.detectors.units import compare_units, is_converted, measure_stems
from medwer_engine.findings.pair import ECHO_REACH, Change, Item, Pair, Side, overlapping
from medwer_engine.support.spans import Range
from medwer_engine.tokens.kinds import FREE, HYPHEN, JOINED, LINK, NUMBER, UNIT, WORD
from medwer_engine.tokens.quantities import ONE, Amount, Figure, figure, with_singles
from medwer_engine.tokens.tokenizer import Tokens

_TERM_REACH = 4
_READING_REACH = 6
_SHARES = {3: "a third", 4: "a quarter", 5: "a fifth", 10: "a tenth"}
_LONGEST_SHOWN = 24
_LONGEST_PAIR = 12
_MARKS = re.compile("[-/]")
_SIGNED = re.compile(r"^-|[+-]$")
_BETWEEN_GROUPS = re.compile("[-/: ]")
_ORDINAL_OR_HOUR = re.compile(r"(st|nd|rd|th|:00)$")


class Amounts(ItemDetector[Amount]):
    """Judges each amount that has a wrong token."""

    @staticmethod
    def concerns(pair: Pair) -> object:
        if NUMBER in pair.kinds_near or UNIT in pair.kinds_near:
            return True
        measures = pair.language.parts[measure_stems]
        return pair.touches(measures) or (
            pair.touches(pair.language.vocabulary.comparator_words)
            and any(
                not measures.isdisjoint(pair.ref.near(start, stop, _TERM_REACH))
                for start, stop, _, _ in pair.edits
            )
        )

    def changes(self) -> list[Change[Amount]]:
        ref, hyp = _items(self.ref.tokens), _items(self.hyp.tokens)
        # Two-sided changes go first: they may take in a neighbour, as 25 does for `two five`.
        return sorted(changes(self.pair, ref, hyp), key=lambda item: not (item.ref and item.hyp))

    def changed(self, ref: Item[Amount], hyp: Item[Amount], echoed: bool) -> None:
        said, heard = ref.about, hyp.about
        if (said.vague or heard.vague) and self._is_one_for_a(said, heard):
            return
        if self._is_same_pair(said, heard) or self._is_remarked(said, heard):
            return
        if self._is_relinked(said, heard):
            return
        if is_converted(self.pair.language, said, heard):
            self.report("number.same_amount", ref.at, hyp.at)
            return
        if _is_corrected(self.ref, said, heard):
            self.report("number.slip", ref.at, hyp.at, **self._both(said, heard))
            return
        if said.value.cardinal != heard.value.cardinal:
            if self._is_regrouped(said, heard):
                return
            self._value_changed(said, heard)
        elif said.comparator != heard.comparator:
            before, after = said.comparator, heard.comparator
            is_reversed = before and after and (before in "<≤") != (after in "<≤")
            rule = "number.limit_reversed" if is_reversed else "number.limit_changed"
            fate = "changes" if before and after else "is lost" if before else "was not said"
            self.report(rule, ref.at, hyp.at, fate=fate, **self._both(said, heard))
        if (said.unit, said.form) != (heard.unit, heard.form):
            compare_units(self.pair, ref, hyp)

    def alone(self, lone: Alone[Amount]) -> None:
        side, other, amount = lone.own, lone.other, lone.item.about
        numbers = [at for at in range(*lone.item.at) if side.kinds[at] == NUMBER and side.wrong[at]]
        is_idiom = amount.value == ONE and amount.unit in self.cues["moment"]
        loses_unit = bool(amount.unit) and side.wrong[amount.stop - 1] and not is_idiom
        is_dose = amount.unit in self.cues["dose unit"]
        # `a week` has only its unit to lose. One that was not said is mostly a misheard `today`.
        if loses_unit and lone.is_lost and NUMBER not in side.kinds[amount.start : amount.stop]:
            is_period = amount.unit in self.pair.language.vocabulary.periods
            numbers = [amount.stop - 1] if is_period or is_dose else []
        if amount.vague or not numbers or _is_there_anyway(side, numbers[0], other):
            return
        # The same dose with other words is another dose: `ten units with lunch`.
        goes_on = is_dose and any(
            side.is_amid_errors(amount.start, amount.stop + n) for n in (0, 1)
        )
        if lone.is_stutter("drug") and not goes_on:
            return
        start, stop = side.facing(numbers[0], numbers[-1] + 1)
        instead = other.stems[start:stop]
        has_unit = bool(amount.unit or amount.form)
        # `a week` is one week.
        opening = instead or other.stems[max(0, start - 1) : start]
        is_rough = not self.cues["some"].isdisjoint(other.near(start, stop, 1))
        has_article = len(opening) == 1 and opening[0] in self.cues["article"] and not is_rough
        if has_unit and has_article and not side.wrong[amount.stop - 1]:
            said, heard = (amount.value, ONE) if lone.is_lost else (ONE, amount.value)
            if said != heard:
                change = f"{said.text} becomes {heard.text}: {_size_of_change(said, heard)}"
                self.report("number.value", *lone.places(), change=change)
            return
        is_implied = amount.value == ONE and not (instead or is_dose or loses_unit)
        sounds_alike = not self.cues["number sound"].isdisjoint(instead)
        if is_implied or (sounds_alike and not lone.is_lost and not has_unit):
            rule = "other.number"
        elif is_dose and not lone.is_lost:
            rule = "number.dose_added"
        elif _is_measured(side, amount) or (lone.is_lost and _is_in_a_note(side, amount)):
            rule = f"number.{lone.event}"
        else:
            rule = "other.number"
        # Where a stray number stands for a word with content, that word is what matters.
        if (
            lone.is_lost
            or rule != "other.number"
            or not any(map(other.is_content, range(start, stop)))
        ):
            self.report(rule, *lone.places(), amount=self._shown(amount))

    def _is_relinked(self, said: Amount, heard: Amount) -> bool:
        ref, hyp = self.ref, self.hyp
        is_one_link = ref.is_wrong(said.start, said.stop) != hyp.is_wrong(heard.start, heard.stop)
        is_said_longer = said.stop - said.start >= heard.stop - heard.start
        longer = (ref, said, hyp) if is_said_longer else (hyp, heard, ref)
        is_regrouped = said.value.cardinal != heard.value.cardinal
        return is_regrouped and (
            (is_one_link and _only_links_differ(*longer)) or self._repeats_its_unit(*longer)
        )

    def _repeats_its_unit(self, side: Side, amount: Amount, other: Side) -> bool:
        """`3 x 4 mm` against `3 mm x 4 mm`."""
        start, stop = side.facing(amount.start, amount.stop)
        kept = [at for at in range(start, stop - 1) if other.tokens.keys[at] != amount.unit]
        if len(kept) >= stop - start - 1:
            return False
        words = " ".join(other.tokens.words[at] for at in (*kept, stop - 1))
        read = Tokens(words, self.pair.language).quantities
        return [quantity[2:] for quantity in read] == [amount[2:]]

    def _value_changed(self, said: Amount, heard: Amount) -> None:
        ref, hyp = self.ref, self.hyp
        ref_at, hyp_at = _with_neighbours(ref, said), _with_neighbours(hyp, heard)
        matters = _is_measured(ref, said) or _is_measured(hyp, heard)
        rule = "value" if matters and not (said.vague and heard.vague) else "unmeasured"
        if said.vague and ref.tokens.breaks[said.start - 1] == JOINED and not heard.vague:
            rule = "unmeasured"  # The 2 of SpO2 is part of a name.
        if _is_cut_short(ref, said, heard) or _is_cut_short(hyp, heard, said):
            rule = "range_cut"
        ref_numbers, hyp_numbers = _numbers(ref, *ref_at), _numbers(hyp, *hyp_at)
        slight = False
        if (ref_at, hyp_at) == (said[:2], heard[:2]):
            change = f"{self._shown(said)} becomes {self._shown(heard)}"
            # There is no factor between two stages, or between the numbers of two units.
            is_rank = not said.unit and ref.follows("roman", said.start)
            if not is_rank and (said.unit == heard.unit or not (said.unit and heard.unit)):
                change += f": {_size_of_change(said.value, heard.value)}"
                slight = _is_slight(said.value, heard.value)
        elif "".join(ref_numbers) == "".join(hyp_numbers):
            fused = len(ref_numbers) > len(hyp_numbers)
            change = "separate numbers run together" if fused else "one number is split in parts"
        else:
            change = "the numbers change"
        if rule == "value" and not self._is_believable(said, heard, ref_at, hyp_at):
            rule = "garbled"
        name = "other.number" if self._is_doubtful(said, heard, rule) else f"number.{rule}"
        self.report(name, ref_at, hyp_at, change=change, slight=slight)

    def _is_believable(self, said: Amount, heard: Amount, ref_at: Range, hyp_at: Range) -> bool:
        """Any dose is. Another number is not, if in pieces, without its unit, or in garble."""
        ref, hyp = self.ref, self.hyp
        if heard.form or heard.unit.partition(" ")[0] in self.cues["dose unit"]:
            return True
        is_split = len(_numbers(hyp, *hyp_at)) > max(1, len(_numbers(ref, *ref_at)))
        is_repeated = said.value.text in hyp.near(*hyp_at, ECHO_REACH) and ref.is_talk(said.start)
        is_garble = ref.is_amid_errors(*ref_at) and hyp.is_amid_errors(*hyp_at)
        return not (is_split or is_repeated or is_garble or (said.unit and not heard.unit))

    def _is_doubtful(self, said: Amount, heard: Amount, rule: str) -> bool:
        """It is no dose, and is outside care, or is a slip that the speaker put right."""
        ref, hyp = self.ref, self.hyp
        if _is_a_dose(ref, said) or _is_a_dose(hyp, heard):
            return False
        is_repeated = said.value.text in hyp.near(*heard[:2], ECHO_REACH)
        # `a third-year student` counts nothing, unless it is of a pregnancy or the like.
        is_rank = said.value.text != said.value.cardinal and heard.value.size is not None
        if is_rank and ref.tokens.breaks[said.start] == HYPHEN:
            return not ref.terms_in(said.start - _TERM_REACH, said.stop + _TERM_REACH)
        return _is_outside_care(ref, said) or (
            rule == "unmeasured" and is_repeated and ref.is_talk(said.start)
        )

    def _is_regrouped(self, said: Amount, heard: Amount) -> bool:
        """The same digits in other groups: `one oh 2.4`, `the 9th of the 6th`, `1:00` for one."""
        ref, hyp = self.ref, self.hyp
        if _is_a_dose(ref, said) or _is_a_dose(hyp, heard):
            return False
        places = _run_of_numbers(ref, said), _run_of_numbers(hyp, heard)
        ours, theirs = _groups(ref, *places[0]), _groups(hyp, *places[1])
        if any(_is_misheard_link(hyp, at) for at in range(*places[1])):
            ours = ".".join(ours).split(".")
            if ours == theirs:
                self.report("other.number", *places)
            return ours == theirs
        if (
            not (ours and theirs)
            or _digits(ours).isdisjoint(_digits(theirs))
            or (said.unit and heard.unit and said.unit != heard.unit)
        ):
            return False
        # Two readings that run together are another reading, but `39 point, um, point 2` is one.
        is_fused = len(theirs) <= len(ours) and not any(part[:2] == "0." for part in ours)
        is_reading = _is_measured(ref, said) or _is_measured(hyp, heard)
        if is_fused and is_reading and len(ours) + len(theirs) > 2:
            return False
        self.report("other.number", *places)
        return True

    def _is_same_pair(self, said: Amount, heard: Amount) -> bool:
        """20/40 is read out as `twenty forty`, and 30/500 as `thirty five hundred`."""
        for side, own, theirs in ((self.ref, said, heard), (self.hyp, heard, said)):
            if len(parts := own.value.text.split("/")) != 2 or theirs.value.size is None:
                continue
            other = self.pair.other(side)
            at = _with_neighbours(other, theirs)
            numbers = [n for n in range(*at) if other.kinds[n] == NUMBER]
            words = " ".join(other.tokens.words[n] for n in numbers).split()[:_LONGEST_PAIR]
            last = other.amounts_in(at[1] - 1, at[1])
            if (
                last
                and (last[0].unit, last[0].form) == (own.unit, own.form)
                and any(
                    [self._read(words[:cut]), self._read(words[cut:])] == parts
                    for cut in range(1, len(words))
                )
            ):
                places = (own[:2], at) if side is self.ref else (at, own[:2])
                self.report("number.same_pair", *places)
                return True
        return False

    def _is_remarked(self, said: Amount, heard: Amount) -> bool:
        """The same groups of digits: 12-2019 and 12/2019, `5, 7, 1961` and 5/7/1961."""
        places = _with_neighbours(self.ref, said), _with_neighbours(self.hyp, heard)
        groups, others = (
            [part.lstrip("0") for key in _numbers(side, *at) for part in _MARKS.split(key)]
            for side, at in zip((self.ref, self.hyp), places, strict=True)
        )
        is_alike = (said.unit, said.form, said.comparator) == (
            heard.unit,
            heard.form,
            heard.comparator,
        )
        if groups != others or len(groups) < 2 or not is_alike or not all(map(str.isdigit, groups)):
            return False
        if (
            said.value.cardinal == heard.value.cardinal
            or said.value.unsigned == heard.value.unsigned
        ):
            return False
        # No one reads 5-325 or 12-2019 as a range, while 7-10 for 7/10 misleads.
        if not said.unit and (len(groups) > 2 or len(groups[1]) > len(groups[0]) + 1):
            self.report("number.same_pair", *places)
        elif not said.unit and places == (said[:2], heard[:2]):
            self.report("number.remarked", places[0], places[1], **self._both(said, heard))
        else:
            return False
        return True

    def _read(self, words: list[str]) -> str:
        return " ".join(Tokens(" ".join(words), self.pair.language).keys)

    def _is_one_for_a(self, said: Amount, heard: Amount) -> bool:
        """`one second` against `a second`, which alone reads as an ordinal."""
        return any(
            single.value == ONE and single.unit in side.tokens.items[ordinal.stop - 1].readings
            for side, ordinal, single in ((self.ref, said, heard), (self.hyp, heard, said))
        )

    def _both(self, said: Amount, heard: Amount) -> dict[str, str]:
        return {"said": self._shown(said), "heard": self._shown(heard)}

    def _shown(self, amount: Amount) -> str:
        unit = amount.unit
        if unit in self.pair.language.vocabulary.periods and amount.value != ONE:
            unit = "s ".join(unit.split()) if " " in unit else f"{unit}s"
        text = f"{amount.comparator}{amount.value.text} {unit}".rstrip()
        return text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "…"


def _items(tokens: Tokens) -> list[Item[Amount]]:
    amounts = with_singles(tokens.items, tokens.keys, tokens.quantities, tokens.language)
    return [Item(amount.start, amount.stop, _name(amount), "", amount) for amount in amounts]


def _name(amount: Amount) -> str:
    return f"{amount.comparator}{amount.value.text} {amount.unit} {amount.form}"


def _is_corrected(side: Side, slip: Amount, heard: Amount) -> bool:
    """`four years, four hours ago` as `four hours ago`: only the slip is lost."""
    if _name(slip) == _name(heard) or not slip.unit or not side.clauses.pauses(slip.stop - 1):
        return False
    return any(
        later.value == slip.value and _name(later) == _name(heard) and side.is_wrong(*later[:2])
        for at in side.spoken(slip.stop, slip.stop + _TERM_REACH)[:1]
        for later in side.amounts_in(at, at + 1)
    )


def _with_neighbours(side: Side, amount: Amount) -> Range:
    """An amount together with wrong bare numbers that lead up to it or trail it."""
    start, stop = amount.start, amount.stop
    while (
        start
        and side.kinds[start - 1] == NUMBER
        and side.wrong[start - 1]
        and side.is_open(start - 1, start)
    ):
        start -= 1
    for later in side.amounts_in(stop, stop + _TERM_REACH):
        if later.start == stop and side.kinds[stop - 1] == NUMBER and side.wrong[stop]:
            stop = later.stop
    return start, stop


def _numbers(side: Side, start: int, stop: int) -> list[str]:
    return [side.stems[at] for at in side.spoken(start, stop) if side.kinds[at] == NUMBER]


def _run_of_numbers(side: Side, amount: Amount) -> Range:
    """An amount, with the numbers that run on from it past fillers, commas and links."""
    ends = []
    for end, step in ((amount.start, -1), (amount.stop - 1, 1)):
        for at in range(end + step, end + step * _LONGEST_PAIR, step):
            if not 0 <= at < len(side.stems) or side.clauses.ends_sentence(min(at, at - step)):
                break
            if side.kinds[at] == NUMBER or side.is_a("month", at):
                end = at
            elif not (
                side.kinds[at] in LINK + FREE
                or side.is_a("between numbers", at)
                or _is_misheard_link(side, at)
            ):
                break
        ends.append(end)
    return ends[0], ends[1] + 1


def _is_misheard_link(side: Side, at: int) -> bool:
    """One wrong word of an Indian script between two numbers: `130 बाएं 80`."""
    is_between = side.kinds[max(0, at - 1) : at + 2] == NUMBER + WORD + NUMBER
    return is_between and bool(side.wrong[at]) and side.tokens.language.is_native(side.stems[at])


def _groups(side: Side, start: int, stop: int) -> list[str]:
    """The groups of digits in a range, a month as its number. None if a sign or letter is lost."""
    if any(_SIGNED.search(amount.value.text) for amount in side.amounts_in(start, stop)):
        return []
    names = side.tokens.language.names["month"] | dict.fromkeys(side.cues["oh"], "0")
    groups = [
        names.get(part, part)
        for at in range(start, stop)
        if side.kinds[at] == NUMBER or side.stems[at] in names
        for part in _BETWEEN_GROUPS.split(_ORDINAL_OR_HOUR.sub("", side.stems[at]))
    ]
    return groups if "".join(groups).replace(".", "").isdigit() else []


def _digits(groups: list[str]) -> set[str]:
    """In a row, with and without the zeros that open a group."""
    return {"".join(groups), "".join(group.lstrip("0") for group in groups)}


def _is_a_dose(side: Side, amount: Amount) -> bool:
    is_taken = amount.form or amount.unit.partition(" ")[0] in side.cues["dose unit"]
    return bool(is_taken) or side.is_about_medicine(amount.start, amount.stop, 2)


def _is_outside_care(side: Side, amount: Amount) -> bool:
    """A price, an address, or the number of a page or a chapter."""
    if amount.unit:
        return amount.unit in side.cues["money"]
    before = side.spoken(amount.start - _READING_REACH, amount.start)
    lead = [at for at in before if side.is_content(at) and side.kinds[at] != NUMBER][-1:]
    return any(side.is_a("outside care", at) for at in lead)


def _is_in_a_note(side: Side, amount: Amount) -> bool:
    """In clinical dictation, a number seldom stands for nothing."""
    near = side.terms_in(amount.start - 3 * _TERM_REACH, amount.stop + 3 * _TERM_REACH)
    is_in_a_sentence = side.runs_on(amount.start - 1)  # Not the number of a list's item.
    return (
        bool(near)
        and is_in_a_sentence
        and not (side.is_talk(amount.start) or _is_outside_care(side, amount))
    )


def _only_links_differ(side: Side, amount: Amount, other: Side) -> bool:
    """`two or three days` against `2-3 days`."""
    own = amount.start, amount.stop
    facing, links = side.facing(*own), side.cues["range word"]
    return _numbers(side, *own) == _numbers(other, *facing) and all(
        text.stems[at] in links or text.tokens.keys[at] in links
        for text, place in ((side, own), (other, facing))
        for at in range(*place)
        if text.wrong[at]
    )


def _is_cut_short(side: Side, amount: Amount, whole: Amount) -> bool:
    """`seven to days` is plainly a broken range, so no one takes it for seven."""
    is_linked = side.runs_on(amount.stop - 1) and side.is_a("range word", amount.stop)
    return is_linked and not amount.unit and whole.value.low == amount.value.text


def _is_there_anyway(side: Side, at: int, other: Side) -> bool:
    """The other side has this number too, grouped otherwise, or once for a stutter."""
    start, stop = side.facing(at, at + 1)
    is_stutter = side.near(at, at + 1, 2).count(side.stems[at]) > 1
    return any(
        other.stems[n] == side.stems[at] and (other.wrong[n] or is_stutter)
        for n in other.spoken(start - _TERM_REACH, stop + _TERM_REACH)
    )


def _is_measured(side: Side, amount: Amount) -> bool:
    """A dose, a reading or a duration, unlike a house number or a date."""
    start, stop = amount.start, amount.stop
    if _is_in_a_code(side, amount) or _is_outside_care(side, amount):
        return False
    return bool(
        amount.unit
        or amount.form
        or amount.comparator
        or (amount.value.size and "." in side.tokens.words[start])
        or side.is_about_medicine(start, start, 1)
        or side.follows("clinical letters", start)
        or side.terms_in(start - _TERM_REACH, stop + 1)
        or overlapping(side.schedules, stop, stop + 1)
        or _follows_a_reading(side, start)
    )


def _is_in_a_code(side: Side, amount: Amount) -> bool:
    """After a letter or two that mean nothing, as in the postcode SW4 0NG."""
    at = amount.start - 1
    while at >= max(0, amount.start - 2) and side.kinds[at] == NUMBER:
        at -= 1
    if not side.runs_on(at) or side.kinds[at] != WORD or len(side.stems[at]) > 2:
        return False
    if side.is_a("clinical letters", at) or side.terms_in(at - _TERM_REACH, amount.stop + 1):
        return False
    if (
        side.is_a("reading", at)
        or amount.unit in side.cues["dose unit"]
        or "." in amount.value.text
    ):
        return False
    return side.is_content(at) and not side.tokens.language.is_native(side.stems[at])


def _follows_a_reading(side: Side, start: int) -> bool:
    """`pH was 7.1`, `sats fell to the mid 80s`, and any acronym that labels a number."""
    for at in range(start - 1, max(-1, start - 1 - _READING_REACH), -1):
        if side.clauses.ends_sentence(at) or side.is_a("not a reading", at):
            break
        if side.is_a("reading", at):
            return True
        if side.is_content(at) and not side.is_a("trend", at):
            is_acronym = len(side.stems[at]) > 2 and side.written(at).isupper()
            return is_acronym and side.kinds[at] == WORD and not side.tokens.text.isupper()
    return False


def _size_of_change(said: Figure, heard: Figure) -> str:
    """How far a number is out, in words: `10x too high`, `a third less`."""
    if heard.unsigned == said.unsigned:
        return "the sign changes"
    if not (said.size and heard.size) or said.size == heard.size:
        return "the range changes" if said.low or heard.low else "the value changes"
    ratio = max(said.size, heard.size) / min(said.size, heard.size)
    if ratio >= 2:
        size = f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.3g}"
        return f"{size}x too {'high' if heard.size > said.size else 'low'}"
    share = abs(heard.size - said.size) / said.size
    named = next((name for part, name in _SHARES.items() if abs(share * part - 1) < 1e-9), None)
    percent = f"{share:.0%}" if share >= 0.01 else "under 1%"
    return f"{named or percent} {'more' if heard.size > said.size else 'less'}"


def _is_slight(said: Figure, heard: Figure) -> bool:
    """A number, or each end of a range, is out by less than a tenth."""
    ours, theirs = (
        [figure(end).size for end in number.text.split("-")] for number in (said, heard)
    )
    return len(ours) == len(theirs) and all(
        a and b and abs(a - b) < a / 10 for a, b in zip(ours, theirs, strict=True)
    )
