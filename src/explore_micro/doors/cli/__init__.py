"""The command line."""

INTERRUPTED = 130


def start() -> None:
    """The `explore-micro` program. Its imports stand inside, so that Ctrl-C among them is caught too."""
    try:
        import gc

        # Python's default has the collector walk over each import's classes again and again.
        gc.set_threshold(20_000)
        from explore_micro.doors.cli.main import main

        main()
    except KeyboardInterrupt:
        raise SystemExit(INTERRUPTED) from None
