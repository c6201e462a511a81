"""Write small metadata files, and look at what was made of them."""

import csv
import io
import json

import openpyxl

from vidmine_db.formats.metadata.reader import MetadataReader


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def as_lines(*rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def save(path, contents):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return path


def save_workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def read(path, **options):
    """A file's rows, and its problems."""
    reader = MetadataReader(str(path), **options)
    return list(reader.rows()), reader.problems


def stored(conn, columns):
    rows = conn.execute(f"SELECT {columns} FROM vidmine.videos ORDER BY id").fetchall()
    return rows if "," in columns else [value for (value,) in rows]


def row_versions(conn):
    """Differs after any write to the catalogue, even of equal values, and any use of an id."""
    tables = ("videos", "problems", "former_locations")
    return [
        conn.execute(query).fetchall()
        for table in tables
        for query in (
            f"SELECT id, xmin::text, ctid FROM vidmine_data.{table} ORDER BY id",
            f"SELECT last_value, is_called FROM vidmine_data.{table}_id_seq",
        )
    ]
