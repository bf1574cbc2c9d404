"""The frame of an HTML report: one file that needs no network, and prints well."""

import importlib.metadata
from pathlib import Path

from files.output import write_text


def write_report(path: Path, template: Path, **values: object) -> None:
    """Fills a template that extends `report.html`. Every value is escaped, so that text stays text."""
    import jinja2  # which `--version` must not wait for

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([template.parent, Path(__file__).parent]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    write_text(path, environment.get_template(template.name).render(**values))


def product_version() -> str:
    try:
        return importlib.metadata.version("musterdeck")
    except importlib.metadata.PackageNotFoundError:
        return "(not installed)"
