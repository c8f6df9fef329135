"""Letter the appendices, and keep every page's numbers and citations current."""

import functools
from collections.abc import Sequence
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.transforms import SphinxTransform


def number_of(env: BuildEnvironment, docname: str, node: nodes.Element) -> str:
    """The book's number for a theorem, exercise, figure or equation, or "" if it has none."""
    for numbers in env.toc_fignumbers.get(docname, {}).values():
        if node["ids"] and node["ids"][0] in numbers:
            return ".".join(map(str, numbers[node["ids"][0]]))
    return ""


def box_title(env: BuildEnvironment, docname: str, box: nodes.Element) -> list[nodes.Node]:
    """The whole title of a theorem, exercise, solution or admonition, as in "Lemma 5.1 (Local norms)"."""
    title = box[0].children if isinstance(box[0], nodes.title) else []
    kind = box.get("realtype") or ("exercise" if "exercise" in box["classes"] else "")
    # Only its LaTeX builder has sphinx-exercise put the number in the title.
    if not kind or (title and title[0].astext().startswith("Exercise")):
        return list(title)
    return [nodes.Text(f"{kind.title()} {number_of(env, docname, box)}".strip()), *title]


def letter_appendices(app: Sphinx, env: BuildEnvironment) -> list[str]:
    if app.config.book_first_appendix not in env.toc_secnumbers:
        return []
    (first,) = env.toc_secnumbers[app.config.book_first_appendix][""]

    def lettered(number: Sequence[Any]) -> Any:
        if number and number[0] >= first:
            return (chr(ord("A") + number[0] - first), *number[1:])
        return number

    for docname, sections in env.toc_secnumbers.items():
        for numbers in (sections, *env.toc_fignumbers.get(docname, {}).values()):
            numbers.update({anchor: lettered(number) for anchor, number in numbers.items()})
        for node in (env.titles[docname], *env.tocs[docname].findall(nodes.reference)):
            if "secnumber" in node:
                node["secnumber"] = lettered(node["secnumber"])
    return []


def rewrite_all_after_a_change(app: Sphinx, env: BuildEnvironment, changed: list[str]) -> None:
    """A new theorem renumbers its neighbours, and Sphinx would leave references to them stale."""
    if changed:
        app.connect("env-updated", lambda app, env: env.found_docs)


class _Remembering:
    """An environment that loads each page once."""

    def __init__(self, env: BuildEnvironment) -> None:
        self.env, self.get_doctree = env, functools.cache(env.get_doctree)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.env, name)


def remember_pages(app: Sphinx, env: BuildEnvironment) -> None:
    """Sphinx would unpickle a whole page for each numbered reference to it, which is half of its work."""
    domain: Any = env.get_domain("std")
    resolve, remembering = domain._resolve_numref_xref, _Remembering(env)
    domain._resolve_numref_xref = lambda _, *others: resolve(remembering, *others)


class FreeLabels(SphinxTransform):
    """The heading "Local norms" must not take the anchor of the lemma labelled local-norms."""

    default_priority = 5

    def apply(self, **kwargs: Any) -> None:
        labels = {box["label"] for box in self.document.findall(nodes.Element) if "realtype" in box}
        for section in self.document.findall(nodes.section):
            if section["ids"] and (anchor := section["ids"][0]) in labels:
                section["ids"][0] = f"{anchor}-section"
                self.document.ids[f"{anchor}-section"] = self.document.ids.pop(anchor)
                self.document.nameids.update(dict.fromkeys(section["names"], f"{anchor}-section"))


def find_bibliographies(app: Sphinx, config: Config) -> None:
    config.bibtex_bibfiles = sorted(f"chapters/{path.name}" for path in app.srcdir.glob("chapters/*.bib"))


def setup(app: Sphinx) -> None:
    app.add_config_value("book_first_appendix", "", "env")
    app.add_transform(FreeLabels)
    app.connect("config-inited", find_bibliographies)
    app.connect("env-before-read-docs", rewrite_all_after_a_change)
    app.connect("env-updated", remember_pages)
    app.connect("env-get-updated", letter_appendices, priority=900)
