"""An outside package. Each module is one example of docs/extending.md."""
