"""Graphs as other programs read them."""

import io
from xml.etree import ElementTree

from vidmine_db.api.graphs import Edge, Vertex
from vidmine_db.formats.results.graph_files import write_graphml


def test_graphml_has_the_label_and_the_weight_that_gephi_looks_for():
    vertices = tuple(Vertex(n, n, f"<火箭> {n}", None, 0, 8, 1, False) for n in (1, 2))
    out = io.StringIO()
    write_graphml(
        [vars(it) for it in vertices],
        [vars(Edge(1, 2, 7.5, False))],
        out,
        kind="videos",
        directed=False,
    )
    root = ElementTree.fromstring(out.getvalue())

    def attribute(name):
        key = root.find(f"{{*}}key[@attr.name='{name}']")
        data = root.findall(f".//{{*}}{key.get('for')}/{{*}}data[@key='{key.get('id')}']")
        return key.get("attr.type"), [it.text for it in data]

    assert attribute("label") == attribute("title") == ("string", ["<火箭> 1", "<火箭> 2"])
    assert attribute("weight") == attribute("seconds") == ("double", ["7.5"])
