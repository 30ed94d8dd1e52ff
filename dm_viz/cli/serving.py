"""dmviz, with no command"""

import argparse


def add(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", help="the address to listen on: 127.0.0.1 unless given; 0.0.0.0 serves a room")
    parser.add_argument("--port", type=_port, help="8501, or the next free one, unless given")
    parser.add_argument("--no-browser", action="store_true", help="do not open the app in a browser")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    # The other commands start in a fraction of the time that importing Streamlit takes.
    from dm_viz.web.launch import serve

    serve(arguments.host, arguments.port, browser=not arguments.no_browser)


def _port(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 65535:
        raise argparse.ArgumentTypeError("expected a port from 1 to 65535")
    return int(text)
