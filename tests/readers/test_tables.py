import datetime
import decimal
import io
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from medwer_engine.readers.formats import parquet

ROWS = [("007", "café, 5 µg", "None"), ("8", "NA", "")]


@pytest.mark.parametrize(
    "content",
    [
        'id,ref,hyp\n007,"café, 5 µg",None\n8,NA,\n',
        "ID;Reference;Hypothesis\r\n007;café, 5 µg;None\r\n8;NA;\r\n".encode("cp1252"),
        'id,ref,hyp\r007,"café, 5 µg",None\r8,NA,\r',
        'id,ref,hyp\r\r\n007,"café, 5 µg",None\r\r\n8,NA,\r\r\n',
        " Id \t TEXT\tPred Text \n007\tcafé, 5 µg\tNone\n8\tNA\t\n".encode("utf-16"),
        'id, ref, hyp\n007, "café, 5 µg", None\n8, NA,\n',
        'Transcript,,\nWard 3,May,\n\nid,ref,hyp\n,,\n007,"café, 5 µg",None\n\n8,NA,\n,,\n',
        '#TYPE System.Object\n"id","ref","hyp"\n"007","café, 5 µg","None"\n"8","NA",""\n',
        "sep=|\nid|ref|hyp||\n007|café, 5 µg|None||\nid|ref|hyp||\n8|NA|||\n",
        ',id,ref,hyp\n0,007,"café, 5 µg",None\n1,8,NA,\n',
        'id,ref,hyp,end\n007,"café, 5 µg",None,1\n8,NA,,2\nTotal,,,3\n',
    ],
    ids=range(11),
)
@pytest.mark.parametrize("name", ["p.csv", "p"])
def test_tables_as_people_save_them(files, name, content):
    assert files.rows({name: content}) == ROWS


def test_lines_above_the_header_are_reported(files):
    corpus = files.read({"p.csv": "Results\nref,hyp\na,b\n"})
    assert list(map(str, corpus.notices)) == ["p.csv: passed over 1 line above the header."]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("u1,secret,secret\nu2,text,secret\n", "p.csv:1: name the columns with --id-column"),
        ("id,ref,hyp,REF\n1,a,b,c\n", "p.csv:1: duplicate column 'REF'"),
        ('id,ref,hyp\n1,"a\nb",c\n2,secret, secret,c\n', "p.csv:4: the row has 4 cells for 3"),
        ('id,ref,hyp\n1,a,b\n2,a,"secret\n3,a,b\n', "p.csv:3: a quoted cell is cut off"),
        ("id,ref,hyp\n1,a,b\n2,secr", "p.csv:3: 1 id with a null or absent hypothesis: '2'"),
        ("id,ref,hyp\n1,a,b\n,a,b\n", "p.csv:3: the row has no id"),
        ("id,ref,text,hyp\n1,a,b,c\n", "--ref-column; any of the columns 'ref', 'text' could"),
        ("id,ref,out\n1,a,b\n", "no hypothesis column"),
        ("id,ref,hyp\n", "p.csv: empty"),
        ("", "p.csv: empty"),
    ],
)
def test_broken_tables(files, content, message):
    refusal = files.refusal({"p.csv": content})
    assert message in refusal
    assert "secr" not in refusal


def test_options_name_the_columns(files):
    table = {"p.csv": "Clip,Gold,Model A,Model B\nx,r,a,b\n"}
    named = {"id_column": "clip", "ref_column": "GOLD", "hyp_columns": ("model a", "Model B")}
    assert files.rows(table, **named) == [("x", "r", "a", "b")]
    assert [s.name for s in files.read(table, **named).systems] == ["Model A", "Model B"]
    for option in ("id_column", "ref_column"):
        assert "no column 'typo'" in files.refusal(table, **{**named, option: "typo"})


def test_columns_by_number_where_there_is_no_header(files):
    tables = {"r": "u1,a b\nu2,text\n", "h.tsv": "u2\tc, d\nu1\te, f\n"}
    assert "r:1: this looks like a table without a header" in files.refusal(tables, ["r", "r"])
    rows = files.rows(tables, id_column="1", ref_column="2", hyp_columns=("2",))
    assert rows == [("u1", "a b", "e, f"), ("u2", "text", "c, d")]


def test_a_cell_longer_than_the_csv_modules_default_limit(files):
    text = "word " * 100_000
    assert files.rows({"p.csv": f"ref,hyp\n{text},b\n"}) == [("1", text, "b")]


def test_stray_quotes_in_a_tsv_swallow_no_rows(files):
    rows = files.rows({"p.tsv": 'id\tref\thyp\n1\t"Stop\ta\n2\tnow"\tb\n3\t"No" he said\tc\n'})
    assert [row[1] for row in rows] == ['"Stop', 'now"', '"No" he said']


def test_a_blank_row_in_a_lone_column_keeps_its_place(files):
    rows = files.rows({"r.csv": "text\na\nb\nc\n\n", "h.csv": 'text\n\nb\n""\n'})
    assert rows == [("1", "a", ""), ("2", "b", "b"), ("3", "c", "")]


def test_fields_of_a_table(files):
    corpus = files.read({"p.csv": "ref;hyp; START;End;Ward;Keywords\na;b;2,5;7E+00;007; \n"})
    assert corpus.fields == [{"start": 2.5, "end": 7, "Ward": "007"}]


def as_parquet(rows, **options):
    out = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(rows), out, **options)
    return out.getvalue()


def test_eka_columns_are_read_without_the_audio(files, monkeypatch):
    rows = [
        {
            "file_name": f"{number}.wav",
            "audio": {"bytes": bytes([number]) * 2_000_000, "path": f"{number}.wav"},
            "text": "take dolo",
            "medical_entities": '[["dolo", "drugs", [[5, 9]]]]',
        }
        for number in range(2)
    ]
    sizes = []

    class Counting(io.FileIO):
        def read(self, size=-1):
            sizes.append(size)
            return super().read(size)

    batches = parquet._batches
    monkeypatch.setattr(parquet, "_batches", lambda name, file: batches(name, Counting(file.name)))
    inputs = {"eka.parquet": as_parquet(rows, compression="none"), "h": "0 take\n1 dolo\n"}
    corpus = files.read(inputs, hyp_format="kaldi")
    assert corpus.systems[0].hyps == ["take", "dolo"]
    assert corpus.fields[1]["audio"] == "1.wav"
    assert 0 < sum(sizes) < 200_000


def test_parquet_values_become_plain_json(files):
    row = {"ref": "a", "hyp": "b", "raw": b"x", "blobs": [b"x"], "nan": float("nan")}
    row |= {"day": datetime.date(2020, 1, 2), "dose": decimal.Decimal("2.50"), "keywords": ["a"]}
    assert files.read({"p.parquet": as_parquet([row])}).fields == [
        {"nan": None, "day": "2020-01-02", "dose": "2.50", "keywords": ["a"]}
    ]


def test_a_folder_of_parquet_parts(files):
    parts = {f"d/{n}.parquet": as_parquet([{"id": n, "ref": "a", "hyp": "b"}]) for n in (1, 2)}
    assert files.read(parts, ["d"]).ids == ["1", "2"]


def test_a_cut_off_parquet_file(files):
    content = as_parquet([{"ref": "a", "hyp": "b"}])[:-20]
    assert "p.parquet: not a Parquet file, or a cut-off" in files.refusal({"p.parquet": content})


def test_parquet_says_how_to_install_its_extra(files, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert 'pip install ".[parquet]"' in files.refusal({"p.parquet": b"PAR1"})
