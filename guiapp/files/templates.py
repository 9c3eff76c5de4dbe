"""Fills the HTML templates. Every value is escaped, so users' text stays text."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from guiapp import __version__


def html_page(template: str, **values: object) -> str:
    environment = Environment(
        loader=PackageLoader("guiapp_resources", "templates", encoding="utf-8"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(template).render(version=__version__, **values)
