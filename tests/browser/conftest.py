import pytest
from playwright.sync_api import expect

PATIENCE = 120_000  # ms. It bounds a hang: no test here is about speed.

expect.set_options(timeout=PATIENCE)


@pytest.fixture
def page(page):
    page.set_default_timeout(PATIENCE)
    return page
