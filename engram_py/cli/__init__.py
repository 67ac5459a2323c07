"""The command line: parse, call Project, print. Each command has a module of its name."""
