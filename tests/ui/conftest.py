from ui.browsing import browser, dashboard, visitor

__all__ = ["browser", "dashboard", "visitor"]
