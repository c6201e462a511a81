"""Write a graph for other programs."""

import json
import re
from dataclasses import fields
from typing import TextIO
from xml.sax.saxutils import escape

from vidmine_db.formats.results import export
from vidmine_db.pipeline.graphs.results import Edge, Graph, Vertex

GRAPHML_TYPES = {int: "long", float: "double", bool: "boolean"}
ENDS = ("id", "source", "target")
# Gephi names a node by its `label` and draws an edge by its `weight`, so these are written twice.
GEPHI_NAMES = {"title": "label", "seconds": "weight"}


def write_json(graph: Graph, out: TextIO) -> None:
    """The node-link form, which D3 and NetworkX read."""
    heading = {"directed": graph.directed, "multigraph": False, "graph": {"kind": graph.kind}}
    out.write(json.dumps(heading).removesuffix("}"))
    for name, kind, items in (("nodes", Vertex, graph.vertices), ("edges", Edge, graph.edges)):
        out.write(f',\n"{name}": ')
        columns = [field.name for field in fields(kind)]
        export.write_json(out, columns, (list(vars(item).values()) for item in items))
    out.write("}\n")


def write_graphml(graph: Graph, out: TextIO) -> None:
    """GraphML, which Gephi, yEd and Cytoscape read."""
    out.write('<?xml version="1.0" encoding="UTF-8"?>\n')
    out.write('<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
    for element, kind in (("node", Vertex), ("edge", Edge)):
        for field in fields(kind):
            if field.name not in ENDS:
                type_ = next((t for k, t in GRAPHML_TYPES.items() if field.type is k), "string")
                for name in _names(field.name):
                    out.write(
                        f'<key id="{element}_{name}" for="{element}" '
                        f'attr.name="{name}" attr.type="{type_}"/>\n'
                    )
    direction = "directed" if graph.directed else "undirected"
    out.write(f'<graph id="{graph.kind}" edgedefault="{direction}">\n')
    for vertex in graph.vertices:
        out.write(f'<node id="{vertex.id}">{_data("node", vertex)}</node>\n')
    for edge in graph.edges:
        ends = f'source="{edge.source}" target="{edge.target}"'
        out.write(f"<edge {ends}>{_data('edge', edge)}</edge>\n")
    out.write("</graph>\n</graphml>\n")


def _data(element: str, item: Vertex | Edge) -> str:
    return "".join(
        f'<data key="{element}_{name}">{_text(value)}</data>'
        for field, value in vars(item).items()
        if field not in ENDS and value is not None
        for name in _names(field)
    )


def _names(field: str) -> list[str]:
    return [field, GEPHI_NAMES[field]] if field in GEPHI_NAMES else [field]


def _text(value: object) -> str:
    if not isinstance(value, str):
        return json.dumps(value)
    # XML has no way to write control characters, or these two.
    return escape(re.sub("[\ufffe\uffff]", "\N{REPLACEMENT CHARACTER}", export.printable(value)))
