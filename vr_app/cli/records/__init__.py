"""`records`: who trained, on what, and who signed it off."""

import typer

from vr_app.cli.records import assessing, export, filing, history, people, safety, signing_in

app = typer.Typer(help="Keep trainees' records.", no_args_is_help=True, rich_markup_mode=None)
app.command("import")(people.import_)
app.command()(people.people)
app.command()(people.add_person)
app.command()(people.change_person)
app.command()(filing.add)
app.command()(export.export)
app.command()(export.send)
app.command()(assessing.attempts)
app.command()(assessing.show)
app.command()(assessing.sign)
app.command()(assessing.override)
app.command()(assessing.action)
app.command()(history.history)
app.command()(history.due)
app.command()(history.refresher)
app.command()(history.drill_log)
app.command()(safety.encrypt)
app.command()(safety.passphrase)
app.command()(safety.decrypt)
app.command()(safety.backup)
app.command()(safety.restore)
app.command()(safety.export_person)
app.command()(safety.open_export)
app.command()(safety.erase)
app.command()(signing_in.password)
app.command()(signing_in.directory)
