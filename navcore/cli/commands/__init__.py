"""The commands and their options. Each imports what it needs, so that all start quickly."""

import typer

from navcore.cli.commands import data, models, site

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def dashboard(context: typer.Context) -> None:
    """How people move through a site. With no command, starts the dashboard on the sample."""
    if context.invoked_subcommand is None:
        data.serve()


for command in (
    data.serve,
    data.sessions,
    data.save,
    models.learn,
    models.predict,
    models.evaluate,
    models.sweep,
    models.canonical,
    models.study,
    site.report,
    site.funnel,
    site.pages,
    site.compare,
    site.what_if,
):
    app.command()(command)
