"""Write a graph for other programs."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, TextIO
from xml.sax.saxutils import escape

from vidmine_db.formats.results import export

GRAPHML_TYPES = {int: "long", float: "double", bool: "boolean"}
ENDS = ("id", "source", "target")
_NOT_XML = re.compile("[\ufffe\uffff]")
# Gephi names a node by its `label` and draws an edge by its `weight`, so these are written twice.
GEPHI_NAMES = {"title": "label", "seconds": "weight"}


Rows = Sequence[Mapping[str, Any]]
"""Nodes, each with an `id`; or edges, each with a `source` and a `target`."""


def write_json(nodes: Rows, edges: Rows, out: TextIO, *, kind: str, directed: bool) -> None:
    """The node-link form, which D3 and NetworkX read."""
    heading = {"directed": directed, "multigraph": False, "graph": {"kind": kind}}
    out.write(json.dumps(heading).removesuffix("}"))
    for name, rows in (("nodes", nodes), ("edges", edges)):
        out.write(f',\n"{name}": ')
        export.write_json(out, list(rows[0]) if rows else [], (list(row.values()) for row in rows))
    out.write("}\n")


def write_graphml(nodes: Rows, edges: Rows, out: TextIO, *, kind: str, directed: bool) -> None:
    """GraphML, which Gephi, yEd and Cytoscape read. ElementTree takes three times as long."""
    out.write('<?xml version="1.0" encoding="UTF-8"?>\n')
    out.write('<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
    for element, rows in (("node", nodes), ("edge", edges)):
        for field, value in rows[0].items() if rows else ():
            if field not in ENDS:
                type_ = GRAPHML_TYPES.get(type(value), "string")
                for name in _names(field):
                    out.write(
                        f'<key id="{element}_{name}" for="{element}" '
                        f'attr.name="{name}" attr.type="{type_}"/>\n'
                    )
    direction = "directed" if directed else "undirected"
    out.write(f'<graph id="{kind}" edgedefault="{direction}">\n')
    for vertex in nodes:
        out.write(f'<node id="{vertex["id"]}">{_data("node", vertex)}</node>\n')
    for edge in edges:
        ends = f'source="{edge["source"]}" target="{edge["target"]}"'
        out.write(f"<edge {ends}>{_data('edge', edge)}</edge>\n")
    out.write("</graph>\n</graphml>\n")


def _data(element: str, item: Mapping[str, Any]) -> str:
    cells = []
    for field, value in item.items():
        if field not in ENDS and value is not None:
            text = _text(value)
            cells += [f'<data key="{element}_{name}">{text}</data>' for name in _names(field)]
    return "".join(cells)


def _names(field: str) -> list[str]:
    return [field, GEPHI_NAMES[field]] if field in GEPHI_NAMES else [field]


def _text(value: object) -> str:
    if not isinstance(value, str):
        return str(value).lower()
    # XML has no way to write control characters, or these two.
    return escape(_NOT_XML.sub("\N{REPLACEMENT CHARACTER}", export.printable(value)))
