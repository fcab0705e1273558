"""One module per subcommand. Each defines `command`, a function or a `typer.Typer`."""
