"""The `records` commands, in the test's own process."""

import io
import os
from unittest import mock

from tests.support import musterdeck_here


def records(*arguments, **variables):
    """With no terminal, and with these environment variables."""
    with mock.patch.dict(os.environ, variables), mock.patch("sys.stdin", io.StringIO()):
        return musterdeck_here("records", *arguments)
