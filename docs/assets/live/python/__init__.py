"""The Python that runs in the site's worker. It needs no browser, so the tests import it too."""
