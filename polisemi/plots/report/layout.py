"""The page of a report, and its sections. `Markup` is HTML, and every other value is escaped."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from importlib.resources import files

from markupsafe import Markup

from polisemi.display.numbers import cell_text
from polisemi.plots import palette
from polisemi.plots.report.charts import scripts_for
from polisemi.storage.files import PathLike, as_path, replacing

Part = str | None

# The browser itself refuses any request to the network. Vega compiles its expressions with eval.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data: blob:"
_SCRIPT_POLICY = "; script-src 'unsafe-inline' 'unsafe-eval'"
_DOCUMENT = Markup("""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{title}</title>
<style>:root {{ {colors} }}
{style}</style>
</head>
<body>
{body}
{scripts}
</body>
</html>
""")


@dataclass(frozen=True, repr=False)
class Report:
    """A report: one page of HTML that needs no network. A notebook shows it in a frame."""

    title: str
    html: str

    def save(self, path: PathLike) -> None:
        """Write the page to a file. A failure leaves an existing file as it was."""
        target = as_path(path)
        if target.suffix.lower() not in (".html", ".htm"):
            raise ValueError(f"cannot save a report as {target.name}: end it in .html")
        with replacing(target) as draft:
            draft.write_bytes(self.html.encode(errors="replace"))

    def __repr__(self) -> str:
        return f'Report "{self.title}": write it with .save("report.html")'

    def _repr_html_(self) -> str:
        frame = Markup(
            '<iframe title="{}" sandbox="allow-scripts" style="width:100%;height:640px;border:0" '
            'srcdoc="{}"></iframe>'
        )
        # In a frame, a bare fragment would lead to the notebook's own address.
        return str(frame.format(self.title, self.html.replace('href="#', 'href="about:srcdoc#')))


@dataclass(frozen=True)
class Section:
    """A part of a page that is listed in its contents."""

    title: str
    body: Markup


def joined(parts: Iterable[Part]) -> Markup:
    """Return parts one after another, with plain strings as paragraphs."""
    return Markup("\n").join(
        part if isinstance(part, Markup) else Markup("<p>{}</p>").format(part)
        for part in parts
        if part
    )


def section(title: str, *parts: Part) -> Section:
    """Return a titled section."""
    return Section(title, joined(parts))


def details(summary: str, *parts: Part, opened: bool = False) -> Markup:
    """Return parts that are folded away under a line, until the reader clicks it."""
    template = Markup("<details{}><summary>{}</summary>{}</details>")
    return template.format(" open" if opened else "", summary, joined(parts))


def note(text: str) -> Markup:
    """Return a paragraph in small print."""
    return Markup('<p class="note">{}</p>').format(text)


def notice(text: str) -> Markup:
    """Return a paragraph that stands out, for what the reader should act on."""
    return Markup('<p class="notice">{}</p>').format(text)


def facts(values: Mapping[str, object]) -> Markup:
    """Return a row of headline figures, each above its name."""
    item = Markup("<div><dt>{}</dt><dd>{}</dd></div>")
    shown = (item.format(name, cell_text(value, grouped=True)) for name, value in values.items())
    return Markup('<dl class="facts">{}</dl>').format(Markup().join(shown))


def page(title: str, *parts: Section | Part) -> Report:
    """Return a report of the sections. Other parts come first, between the title and contents."""
    sections = list(enumerate((part for part in parts if isinstance(part, Section)), start=1))
    link = Markup('<a href="#section-{}">{}</a>')
    block = Markup('<section id="section-{}">\n<h2>{}</h2>\n{}\n</section>\n')
    body = Markup("<header>\n<h1>{}</h1>\n{}\n</header>\n<nav>{}</nav>\n<main>\n{}</main>").format(
        title,
        joined(part for part in parts if not isinstance(part, Section)),
        Markup(" ").join(link.format(number, part.title) for number, part in sections),
        Markup().join(block.format(number, part.title, part.body) for number, part in sections),
    )
    return Report(title, document(title, body))


def document(title: str, body: Markup) -> str:
    """Return a whole HTML file around a body."""
    scripts = scripts_for(body)
    names = ("PRIMARY", "ALERT", "INK", "MUTED", "NEUTRAL", "GRID", "FONT")
    return str(
        _DOCUMENT.format(
            policy=_POLICY + (_SCRIPT_POLICY if scripts else ""),
            title=title,
            colors="; ".join(f"--{name.lower()}: {getattr(palette, name)}" for name in names),
            style=Markup(files(__package__).joinpath("report.css").read_text("utf-8")),
            body=body,
            scripts=scripts,
        )
    )
