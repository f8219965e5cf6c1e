"""The page on which people mark what the judge cannot: `grade mark`, and a served quiz's."""

from grader.web.marking.pages import blueprint

__all__ = ["blueprint"]
