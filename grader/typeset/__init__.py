"""One wording, in Markdown with TeX, for every output format."""

from grader.typeset.html import to_html
from grader.typeset.markdown import escape_markdown
from grader.typeset.text import to_text

__all__ = ["escape_markdown", "to_html", "to_text"]
