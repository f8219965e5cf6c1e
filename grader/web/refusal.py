"""A request that is turned down, in words for whoever made it."""


class Refusal(Exception):
    """`reason` is a stable name for the page's script; `details` go to it as well."""

    def __init__(self, status: int, reason: str, message: str, **details: object) -> None:
        super().__init__(message)
        self.status, self.reason, self.details = status, reason, details
