"""The command line, the pytest plug-in and the Python API."""
