"""Serves the page to this computer alone, whatever the user's Streamlit configuration says."""

import gc
import importlib
import os
import signal
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
import uvicorn
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.web.bootstrap import load_config_options

from prpy.workbench.app.training import POOL

# These rank above the user's files and environment variables.
_OPTIONS = {
    "browser.gatherUsageStats": False,
    "client.disableDataExport": True,  # its CSV file would let a spreadsheet run =1+1
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "minimal",
    "global.developmentMode": False,
    "global.disableWidgetStateDuplicationWarning": True,  # a Form gives both on purpose
    "logger.hideWelcomeMessage": True,
    "runner.magicEnabled": False,
    "runner.postScriptGC": False,  # a full collection after each click delays the next one
    "runner.enforceSerializableSessionState": False,
    "server.allowedHosts": [],
    "server.baseUrlPath": "",
    "server.disconnectedSessionTTL": 1800,  # the results outlast a laptop's nap
    "server.enableAgentApi": False,
    "server.enableCORS": True,
    "server.enableXsrfProtection": True,
    "server.fileWatcherType": "none",
    "server.headless": True,
    "theme.base": "light",  # a URL here would be downloaded
    "theme.font": "sans-serif",
    "theme.headingFont": "sans-serif",
    "theme.codeFont": "monospace",
    "theme.fontFaces": [],
    "theme.baseFontSize": 15,
    "theme.primaryColor": "#1f6fb2",
    "theme.textColor": "#1d2733",
    "theme.backgroundColor": "#ffffff",
    "theme.secondaryBackgroundColor": "#f2f5f8",
}
# Tells the browser to load nothing from another host.
_POLICY = "default-src 'self' 'unsafe-inline' 'wasm-unsafe-eval' data: blob:"


def _is_local(headers: Headers) -> bool:
    host = headers.get("host", "")
    own = f"http://{host}"
    return (
        host.partition(":")[0] in ("127.0.0.1", "localhost") and headers.get("origin", own) == own
    )


class LocalOnly:
    """Turns away requests from other sites' pages.

    Streamlit would refuse them too, but only after asking a web service for this computer's
    public address.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append("Content-Security-Policy", _POLICY)
            await send(message)

        if scope["type"] == "lifespan" or _is_local(Headers(scope=scope)):
            await self.app(scope, receive, send_with_policy)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            refusal = PlainTextResponse("Open the address that prpy app printed.", 403)
            await refusal(scope, receive, send)


def _load_libraries() -> None:
    """Frozen, their objects no longer make the garbage collector stall a redraw."""
    for name in ("pandas", "sklearn.ensemble", "matplotlib.figure"):
        importlib.import_module(name)
    gc.freeze()


def serve(listener: socket.socket, on_ready: Callable[[], None]) -> None:
    """Answer on the given socket until Ctrl-C."""

    @asynccontextmanager
    async def lifespan(_app: st.App) -> AsyncIterator[None]:
        on_ready()
        yield
        POOL.close()

    load_config_options(_OPTIONS)
    _load_libraries()
    # Python's resource tracker removes the semaphores of a stopped training, but warns of them.
    filters = [os.environ.get("PYTHONWARNINGS"), "ignore:resource_tracker:UserWarning"]
    os.environ["PYTHONWARNINGS"] = ",".join(filter(None, filters))
    script = Path(__file__).with_name("entry.py")
    app = st.App(script, lifespan=lifespan, middleware=[Middleware(LocalOnly)])
    # Without pings, reading a large table that keeps the server busy cannot drop the connection.
    config = uvicorn.Config(
        app, log_level="warning", ws_ping_interval=None, timeout_graceful_shutdown=1
    )
    # Uvicorn passes Ctrl-C on once it has stopped. Python's own handler would wait for a redraw.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    uvicorn.Server(config).run([listener])
