"""A real MCP client, called as a plain function."""

import os
import sys
from contextlib import contextmanager

import mcp
from anyio.from_thread import start_blocking_portal


def stdio(*arguments, **environment):
    return mcp.StdioServerParameters(
        command=sys.executable,
        args=["-m", "physiclaw", "mcp", *arguments],
        env=os.environ | environment,
    )


@contextmanager
def mcp_client(server, **options):
    """Yields a function that calls a tool and returns its text, with the client as an attribute."""
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(mcp.Client(server, **options)) as client,
    ):

        def call(tool, **arguments):
            return portal.call(client.call_tool, tool, arguments).content[0].text

        call.portal, call.client = portal, client
        yield call
