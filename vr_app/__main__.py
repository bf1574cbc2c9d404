"""Where the program begins."""

import signal


def main() -> None:
    # While the command line loads, and once it is done, Ctrl-C has nothing to tidy and needs no traceback.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    from vr_app import cli

    cli.main()


if __name__ == "__main__":
    main()
