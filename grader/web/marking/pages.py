"""The marking pages. Whoever mounts them decides who may come in."""

import hashlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import Annotated, Literal

from flask import Blueprint, Response, abort, request
from msgspec import Meta, Struct

from grader.answers.pictures import media_type
from grader.gradebook.marks import MarkingSource
from grader.gradebook.overrides import parse_score
from grader.gradebook.records import StudentRecord
from grader.support.errors import UserError
from grader.web.marking.dealer import Dealer, Decision
from grader.web.marking.pictures import Darkroom, turned
from grader.web.marking.piles import Pile, Stack, mark_of
from grader.web.marking.showing import ShownAnswer, ShownWork
from grader.web.pages import page
from grader.web.refusal import Refusal
from grader.web.site import body, download, go_to, reply

_COMMENTS_OFFERED = 200
_DRAWN_AHEAD = 3


class _Worth(Struct, forbid_unknown_fields=True):
    item: Annotated[str, Meta(min_length=1, max_length=500)]
    points: float


class _Move(Struct, forbid_unknown_fields=True):
    """What a page asks for: `to` is a pile, and without it the next that waits."""

    tab: Annotated[str, Meta(max_length=64)]
    named: bool = False
    pile: str = ""  # on show
    to: str = ""
    decision: Decision | None = None
    rubric: Annotated[tuple[_Worth, ...], Meta(max_length=200)] = ()


def blueprint(source: MarkingSource | Dealer, marker: Callable[[], str]) -> Blueprint:
    """`marker` gives the name of whoever makes the present request."""
    pages = _MarkingPages(source if isinstance(source, Dealer) else Dealer(source), marker)
    routes = Blueprint("marking", __name__)
    routes.get("/")(pages.overview)
    routes.get("/parts/<part>")(pages.part)
    routes.get("/parts/<part>/all")(pages.all_answers)
    routes.post("/parts/<part>/move")(pages.move)
    routes.post("/parts/<part>/hold")(pages.hold)
    routes.get("/work/<part>/<pile>/files")(pages.files)
    routes.get("/work/<part>/<pile>/<any(file,picture):sort>/<int:index>")(pages.original)
    routes.get("/work/<part>/<pile>/<any(file,picture):sort>/<int:index>/pages")(pages.count)
    routes.get("/work/<part>/<pile>/<any(file,picture):sort>/<int:index>/<int:number>")(pages.drawn)
    routes.post("/held/<held>")(pages.settle)
    return routes


Sort = Literal["file", "picture"]
_HELD = "-"  # in the place of a part, where a whole record is meant


class _MarkingPages:
    def __init__(self, dealer: Dealer, marker: Callable[[], str]) -> None:
        self.dealer, self.source, self.marker = dealer, dealer.source, marker
        self._darkroom, self._ahead = Darkroom(), ThreadPoolExecutor(1)
        self._held: dict[str, StudentRecord] = {}

    def _page(self, name: str, **context: object) -> Response:
        title = self.source.release.conventions.title
        return page(f"marking/{name}", title=title, marker=self.marker(), **context)

    @contextmanager
    def _stack(self, part: str) -> Iterator[Stack]:
        with self.dealer.stacks() as stacks:
            if part not in stacks:
                raise Refusal(404, "part", "Nothing in this part is waiting for a person.")
            yield stacks[part]

    def overview(self) -> Response:
        self.dealer.take_in_work()
        secret = self.source.release.secret
        self._held = {
            hashlib.sha256(f"{secret}\0{record.id}".encode()).hexdigest()[:16]: record
            for record in self.source.held()
        }
        with self.dealer.stacks() as stacks:
            return self._page(
                "overview", stacks=stacks.values(), held=self._held, trouble=self.dealer.trouble
            )

    def part(self, part: str) -> Response:
        with self._stack(part) as stack:
            return self._page("part", stack=stack)

    def all_answers(self, part: str) -> Response:
        with self._stack(part) as stack:
            return self._page("all", stack=stack, named=_is_named())

    def move(self, part: str) -> Response:
        """Saves what was decided, and shows another answer, in one request."""
        move, who = body(_Move), self.marker()
        with self._stack(part) as stack:
            if move.decision:
                self.dealer.save(stack, _pile(stack, move.pile), who, move.decision)
            for worth in move.rubric:
                self.source.marks.set_worth(part, worth.item, worth.points, who)
                self.dealer.publish_soon()
        with self._stack(part) as stack:
            pile, shared = stack.piles.get(move.to), None
            if pile:
                shared = self.dealer.holds.take(move.tab, pile.id, who)
            elif not (pile := self.dealer.deal(stack, move.tab, who, skipping=move.pile)):
                if move.decision:
                    self.dealer.publish_soon(0)
                return self._finished(stack)
            for later in islice(stack.waiting.values(), _DRAWN_AHEAD + 1):
                for key in later.first.result.pictures if later.first.result else ():
                    self._ahead.submit(self._draw_ahead, key)
            return self._answer(stack, pile, move.named, shared)

    def _draw_ahead(self, key: str) -> None:
        self._darkroom.pages(self.source.picture(key))

    def _finished(self, stack: Stack) -> Response:
        with self.dealer.stacks() as stacks:
            others = (each for each in stacks.values() if each.waiting and each is not stack)
            following = max(others, key=lambda each: each.part.written, default=None)
            html = self._page("finished", stack=stack, following=following)
        return reply(pile="", html=html.get_data(as_text=True))

    def _answer(self, stack: Stack, pile: Pile, named: bool, shared: str | None) -> Response:
        shown = ShownAnswer(self.source, pile.first, named)
        by_hand = {
            part.id: mark_of(replace(pile.first, part=part.id, result=result), self.source.marks)
            for part, result in shown.other_parts
        }
        html = self._page(
            "answer",
            stack=stack,
            pile=pile,
            shown=shown,
            by_hand=by_hand,
            shared=shared,
            mark=pile.mark or stack.precedents.get(pile.first.alike),
            rubric=self.source.marks.items(stack.part.id),
            comments=list(islice(stack.comments, _COMMENTS_OFFERED)),
        )
        return reply(pile=pile.id, version=pile.version, html=html.get_data(as_text=True))

    def hold(self, part: str) -> Response:
        """An open page says now and then that it still is. One that closes names no pile."""
        move = body(_Move)
        with self._stack(part) as stack:
            pile = move.pile if move.pile in stack.piles else ""
            self.dealer.holds.take(move.tab, pile, self.marker())
        return reply()

    def settle(self, held: str) -> Response:
        if held not in self._held:
            raise Refusal(409, "settled", "This has been settled meanwhile.")
        record, form = self._held[held], request.form
        score = None
        if "excuse" not in form:
            score = parse_score(form.get("score", ""), record.max_score, "this set")
        self.source.override(record.id, score, self.marker(), form.get("why", "").strip())
        del self._held[held]
        self.dealer.publish_soon(0)
        return go_to(".overview")

    def _work(self, part: str, pile: str) -> tuple[ShownWork, tuple[str, ...]]:
        """A student's files, and the keys of their answer's pictures."""
        if part == _HELD:
            return ShownWork(self.source, self._held.get(pile) or abort(404), True), ()
        with self._stack(part) as stack:
            answer = _pile(stack, pile).first
        pictures = answer.result.pictures if answer.result else ()
        return ShownWork(self.source, answer.record, _is_named()), pictures

    def files(self, part: str, pile: str) -> Response:
        files = self._work(part, pile)[0].shown_files()
        html = self._page("files", files=files, part=part, pile=pile, named=_is_named())
        return reply(html=html.get_data(as_text=True))

    def _file(self, part: str, pile: str, sort: Sort, index: int) -> tuple[str, bytes]:
        work, pictures = self._work(part, pile)
        if index >= len(work.files if sort == "file" else pictures):
            abort(404)
        if sort == "file":
            return work.files[index]
        data = self.source.picture(pictures[index])
        suffix = (media_type(data) or "/bin").partition("/")[2].removesuffix("+xml")
        return f"picture-{index + 1}.{suffix}", data

    def original(self, part: str, pile: str, sort: Sort, index: int) -> Response:
        """Only ever as a download, of a type that no browser opens."""
        name, data = self._file(part, pile, sort, index)
        response = download("".join(filter(str.isprintable, name.rpartition("/")[2])), data)
        response.mimetype = "application/octet-stream"
        return response

    def count(self, part: str, pile: str, sort: Sort, index: int) -> Response:
        try:
            return reply(pages=len(self._darkroom.pages(self._file(part, pile, sort, index)[1])))
        except UserError as error:
            return reply(pages=0, message=f"This cannot be shown here. {error}")

    def drawn(self, part: str, pile: str, sort: Sort, index: int, number: int) -> Response:
        pages = self._darkroom.pages(self._file(part, pile, sort, index)[1])
        if number >= len(pages):
            abort(404)
        picture = turned(pages[number], request.args.get("turn", 0, type=int))
        return Response(picture, mimetype=media_type(picture))


def _pile(stack: Stack, id: str) -> Pile:
    if id not in stack.piles:
        raise Refusal(409, "changed", "This answer has changed, or is settled. → goes on.")
    return stack.piles[id]


def _is_named() -> bool:
    return request.args.get("named") == "1"
