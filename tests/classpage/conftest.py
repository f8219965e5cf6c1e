from tests.web.tabs import browser, driver

__all__ = ["browser", "driver"]
