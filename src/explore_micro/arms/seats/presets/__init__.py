"""Ready-made seats for well-known agents. Each adds the box and drops the tools that reach outside."""
