"""One module per command. Each imports the engine inside its function, so that `--help` stays quick."""
