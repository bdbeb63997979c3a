"""A kept card in live use: installed in an agent, behind a switch."""
