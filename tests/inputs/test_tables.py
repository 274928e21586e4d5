"""Text as people save it: each form gives the clean file's columns, or a message that names the cause."""

import csv
import io
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tui_infer.errors import UserError
from tui_infer.inputs.sources import read_table

CLEAN = "dose,arm,y\n1.5,low,1200.25\n2,high,-3.5\n3,low,4.125\n4,high,15000\n"
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
HEADER, BODY = CLEAN.split("\n", 1)
FORMS = {
    "comma": CLEAN,
    "tab": CLEAN.replace(",", "\t"),
    "semicolon": CLEAN.replace(",", ";"),
    "decimal commas": EUROPEAN,
    "tab and decimal commas": EUROPEAN.replace(";", "\t"),
    "space and decimal commas": EUROPEAN.replace(";", " "),
    "quoted decimal commas": "".join(f'"{line}"\n'.replace(";", '","') for line in EUROPEAN.splitlines()),
    "thousands commas": CLEAN.replace("1200.25", '"1,200.25"').replace("15000", '"15,000"'),
    "thousands points": EUROPEAN.replace("1200", "1.200").replace("15000", "15.000"),
    "thousands spaces": EUROPEAN.replace("1200", "1\u202f200").replace("15000", "15\xa0000"),
    "aligned": "dose  arm        y\n 1.5  low  1200.25\n   2  high    -3.5\n   3  low    4.125\n   4  high   15000",
    "aligned by tabs": CLEAN.replace(",", "\t").replace("low\t", "low\t\t"),
    "printed by R": "  dose arm y\n1 1.5 low 1200.25\n2 2 high -3.5\n3 3 low 4.125\n4 4 high 15000\n",
    "write.table": '"dose" "arm" "y"\n' + "".join(f'"{n}" {r}\n' for n, r in enumerate(BODY.split())).replace(",", " "),
    "write.csv": '"","dose","arm","y"\n' + "".join(f'"r{n}",{row}\n' for n, row in enumerate(BODY.split())),
    "row names unnamed": HEADER + "\n" + "".join(f"{n},{row}\n" for n, row in enumerate(BODY.split())),
    "markdown": "|dose|arm|y|\n|---|:--|--:|\n" + "".join(f"| {row} |\n" for row in BODY.split()).replace(",", " | "),
    "fenced": f"```csv\n{CLEAN}```\n",
    "byte-order mark": "\ufeff" + CLEAN,
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "all quoted": "".join(f'"{line}"\n'.replace(",", '","') for line in CLEAN.splitlines()),
    "spaces after commas": CLEAN.replace(",", ", ").replace("low", '"low"'),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator below": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "empty rows": "\n\n" + CLEAN.replace("\n2", "\n\n,,\n  \n2") + ',,\n"","",""\n\n',
    "title": "Trial\n" + CLEAN,
    "title and gap": "The trial of 2024\n\n" + CLEAN,
    "padded title": "The trial of 2024,,\n,,\n" + CLEAN,
    "title with commas": "Doses, arms, and responses\n" + CLEAN,
    "title that is a year": "2024\n" + CLEAN,
    "title above semicolons": "Doses, arms, and responses\n" + EUROPEAN,
    "title above spaces": "Three word title\n\n" + CLEAN.replace(",", "  "),
    "long title above spaces": "Results of the trial in 2024\n" + CLEAN.replace(",", " "),
    "export details": "Exported,2024-01-05\nRows,4\nBy,lab 2\n\n" + CLEAN,
    "padded details": "Exported,2024-01-05,\nRows,4,\n" + CLEAN,
    "comments": "# a, b, c\n#more\n" + CLEAN,
    "sep line": "sep=;\n" + EUROPEAN,
    "group names": "design,,outcome\n" + CLEAN,
    "units": f"{HEADER}\n(mg),,[kg]\n{BODY}",
    "footnote": CLEAN + "\nSource: the trial,,\n",
    "totals": CLEAN + "10.5,Total,16200.875\n",
    "labelled totals": CLEAN + "Total,,16200.9\nMean,,4050.2\n",
    "total of unrounded values": CLEAN + "Total (n=4),,16200.876\n",
    "totals with no label": CLEAN + ",,16200.875\n",
    "names respelt": " Dosé ,ARM,Y\n" + BODY,
    "typographic minus": CLEAN.replace("-", "−"),
    "units with no brackets": f"{HEADER}\nmg,,kg/ha\n{BODY}",
    "labels": f"{HEADER}\nAmount,Treatment,Yield\n{BODY}",
    "labels and units": f"{HEADER}\nAmount,Treatment,Yield\nmg,-,kg\n{BODY}",
    "questions and ids": f'{HEADER}\n"How much, roughly?",Which arm?,Yield\n'
    + ",".join(f'"{{""ImportId"":""QID{n}""}}"' for n in range(3))
    + f"\n{BODY}",
    "questions above the names": "How much was given?,Which arm was it?,What was the yield?\n" + CLEAN,
    "a question on two lines": f'{HEADER}\n"How much?\nIn mg",Arm,Yield\n{BODY}',
    "dashes for units": f"{HEADER}\n-,,-\n{BODY}",
    "invisible characters": CLEAN.replace("low", "low\u200b", 1).replace("-3.5", "\u200e-3.5"),
    "two rows of names": "Design,Group,Outcome\n" + CLEAN,
    "dollars": CLEAN.replace("1200.25", '"$1,200.25"')
    .replace("-3.5", "($3.50)")
    .replace("4.1", "$4.1")
    .replace("150", "$150"),
    "euros": EUROPEAN.replace("1200,25", "1.200,25 €")
    .replace("-3,5", "-3,50 €")
    .replace("125", "125 €")
    .replace("15000", "15.000 €"),
    "exponents": CLEAN.replace("15000", "1.5E+04"),
}


def read(text, tmp_path):
    (tmp_path / "data.csv").write_bytes(text.encode())
    return read_table(tmp_path / "data.csv")


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_table(form, tmp_path):
    for table in (read(FORMS[form], tmp_path), read_table(FORMS[form])):
        assert (table.rows, len(table.names)) == (4, 3)
        assert table.numbers("dose").tolist() == [1.5, 2, 3, 4]
        assert table.numbers("y").tolist() == [1200.25, -3.5, 4.125, 15000]
        assert (table.factor("arm").levels, table.factor("arm").codes.tolist()) == (("high", "low"), [1, 0, 1, 0])
        assert [table.is_numeric(name) for name in table.names] == [True, False, True]


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("hours\n3\n5\n", {"hours": [3, 5]}),
        ("3\n5\n", {"V1": [3, 5]}),
        ("NA\n3\n5\n", {"V1": [math.nan, 3, 5]}),
        ("body mass\n3\n5\n", {"body mass": [3, 5]}),
        ("mass, kg\n3\n5\n", {"mass, kg": [3, 5]}),
        ("Failure times\nhours\n3\n5\n", {"hours": [3, 5]}),
        ("Failures\n\nhours\n3\n5\n", {"hours": [3, 5]}),
        ("mass\n1,5\n2\n2,25\n", {"mass": [1.5, 2, 2.25]}),
        ("Masses, 2024\nmass\n1,5\n2,25\n", {"mass": [1.5, 2.25]}),
        ('"","x"\n"1",3\n"2",5\n', {"x": [3, 5]}),
        ('"x"\n"1" 3\n"2" 5\n', {"x": [3, 5]}),
        ("x,y\n1,5\n2,7\n", {"x": [1, 2], "y": [5, 7]}),
        ("x,y\n1,5\n", {"x": [1], "y": [5]}),
        ("Stopping distances\nx,y\n1,5\n2,7\n", {"x": [1, 2], "y": [5, 7]}),
        ("Cars, 1920\nx,y\n1,5\n2,7\n", {"x": [1, 2], "y": [5, 7]}),
        ("By,Ann\nRows,2\n\nx,y\n1,5\n2,7\n", {"x": [1, 2], "y": [5, 7]}),
        ("Cars\n1.5,5\n2.5,7\n", {"V1": [1.5, 2.5], "V2": [5, 7]}),
        ("1,2,3\n4,5,6\n", {"V1": [1, 4], "V2": [2, 5], "V3": [3, 6]}),
        ("1,,\n4,5,6\n7,8,9\n", {"V1": [1, 4, 7], "V2": [math.nan, 5, 8], "V3": [math.nan, 6, 9]}),
        ("a,1\nb,2\na,3\n", {"V1": None, "V2": [1, 2, 3]}),
        ("land,2019,2020\nUK,5,6\nFR,7,8\n", {"land": None, "2019": [5, 7], "2020": [6, 8]}),
        ("dose,10,20\n1,5,6\n2,7,8\n", {"dose": [1, 2], "10": [5, 7], "20": [6, 8]}),
        ("body mass  dose\n  3.5      1\n  4.5      2\n", {"body mass": [3.5, 4.5], "dose": [1, 2]}),
        ("x,x,y\n1,2,3\n", {"x_1": [1], "x_2": [2], "y": [3]}),
        ("# cases,y\n1,2\n3,4\n", {"# cases": [1, 3], "y": [2, 4]}),
        ("# x y\n1 2\n3 4\n", {"x": [1, 3], "y": [2, 4]}),
        ("x,y\n1,\n#N/A,n/a\n.,4\n", {"x": [1, math.nan, math.nan], "y": [math.nan, math.nan, 4]}),
        ("x;y\n1,234;2\n5,678;3\n", {"x": [1.234, 5.678], "y": [2, 3]}),
        ("x;y\n1.234;2\n5.678;3\n", {"x": [1.234, 5.678], "y": [2, 3]}),
        ("x,y\n7%,2\n12.5%,3\n", {"x": [0.07, 0.125], "y": [2, 3]}),
        ('x,note\n1,"a, ""b""\nc"\n2,5" pipe\n', {"x": [1, 2], "note": None}),
        ("g,y\nmean,1\nsum,2\nmedian,4\ntotal,3\n", {"g": None, "y": [1, 2, 4, 3]}),
        ("g,y\na,1\nb,2\nNew York,\n", {"g": None, "y": [1, 2, math.nan]}),
        ("g,y\na,0\nb,1\nc,0\n,1\n", {"g": None, "y": [0, 1, 0, 1]}),
        ("x\n1\n\n2\n3\n\n\n", {"x": [1, math.nan, 2, 3]}),
        ('Title\n\nx\n""\n2\n3\n', {"x": [math.nan, 2, 3]}),
        ("1\n2\n\n3\n", {"V1": [1, 2, math.nan, 3]}),
        ("x\n\n1\n\n2\n\n3\n", {"x": [1, 2, 3]}),
        ('"mass\n(kg)"\n1\n2\n', {"mass (kg)": [1, 2]}),
        ('"x"\n"1" 3\n\n"2" 5\n', {"x": [3, 5]}),
        ("x\n1 200\n2 300\n1 500\n", {"x": [1200, 2300, 1500]}),
        ("x\n1 200\n2 300\n3 500\n", {"x": [200, 300, 500]}),
        ("x\n7 200\n9 300\n12 5\n", {"x": [200, 300, 5]}),
        ("share of all\n12,5 %\n50 %\n", {"share of all": [0.125, 0.5]}),
        ("x,y\n0,1\n50%,2\n", {"x": [0, 0.5], "y": [1, 2]}),
        ("2019,2020\n1.5,2\n2.5,3\n", {"2019": [1.5, 2.5], "2020": [2, 3]}),
        ("1901\t1950\n1920\t1999\n", {"V1": [1901, 1920], "V2": [1950, 1999]}),
        (",0,1\n0,1.5,2\n1,2.5,3\n", {"0": [1.5, 2.5], "1": [2, 3]}),
        ("x;y\n−1,5;1\n–2e-1;2\n", {"x": [-1.5, -0.2], "y": [1, 2]}),
        ("x, y\n1, 5\n2,7\n", {"x": [1, 2], "y": [5, 7]}),
        ("""Three word title\nx y\n"1" 3 4\n"2" 5 6\n""", {"x": [3, 5], "y": [4, 6]}),
        ("x,y\n,-\n3,4\n5,6\n", {"x": [3, 5], "y": [4, 6]}),
        ("g,h\na,b\nc,d\n", {"g": None, "h": None}),
    ],
)
def test_the_table_is_found(text, columns):
    table = read_table(text)
    assert table.names == tuple(columns)
    for name, values in columns.items():
        assert table.is_numeric(name) == (values is not None)
        if values is not None:
            np.testing.assert_array_equal(table.numbers(name), values)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n\t\n", "is empty"),
        ("x,y\n\n,\n", "no rows of values"),
        ("1,5\n2,5\n", "'1,5' is ambiguous"),
        ("x\ty\n1,234\t2\n5,678\t3\n", r"'1,234' in row 1 \(line 2\) of 'x' is ambiguous"),
        ("x;y\n1.234;2,5\n5.678;3\n", "'1.234' in row 1 .* is ambiguous"),
        ("x;y\n1.5;2\n2,5;3\n3,5;4\n", "'1.5' in row 1 .* different decimal mark"),
        ("x,y\n1,2\n3\n4,5\n", "line 3, '3', has 1 where the table has 2"),
        ("x,y\n1,2\n3,4,5\n4,5\n", "line 3"),
        ("x,y\n1,2,5\n3,4\n4,5\n6,7\n", "line 2"),
        ("x,y\n1,5,2\n3,5,4\n4,5,6\n", "decimal comma"),
        ('x,y\n1,"2\n3,4\n5,6\n', "quote .* line 2 is not closed"),
        ('x,g\n1,"a\n3,b\n5,"c"\n6,d\n', "quote .* line 2 is not closed"),
        ("x,y\n1,2\n\noops,4\n5,6\n", r"'oops' in row 2 \(line 4\) of 'x' is not a number"),
        ("x,y\noops,2\n3,4\n5,6\n", "'oops' in row 1"),
        ("x\noops\n3\n5\n", "'oops' in row 1"),
        ("x\n3\nnot done\n5\n6\n", "'not done' in row 2"),
        ("x\n3\n5\nnot done\n", "'not done' in row 3"),
        ("x,g\n1,a\n\noops,b\n3,a\n5,b\n", "'oops' in row 2"),
        ("x,g\noops,a\n3,a\n5,b\n", "'oops' in row 1"),
        ("x,y\n1,2\nx,y\n3,4\n5,6\n", "'x' in row 2"),
        ('x,y\n1,2\n"3,4\n', "quote .* line 3 is not closed"),
        ('x,g\n1,"a\nb"\noops,c\n3,d\n', r"'oops' in row 2 \(line 4\)"),
        ("x,y\n<0.1,<2\n3,4\n5,6\n", "'<0.1' in row 1"),
        ("x,y\n1,2\ninf,4\n", "'inf' in row 2"),
        ("x,y\n1,2\n1e999,4\n", "'1e999' in row 2 .* too large"),
        ("x,y\n1,2\n1_0,4\n", "'1_0' in row 2"),
        ("x,y\n(1.5),2\n3,4\n", "row 1"),
        ("g;x\na;950\nb;1.200\n", "'1.200' in row 2 .* is ambiguous"),
        ("g;x\na;950\nb;1,200\n", "'1,200' in row 2 .* is ambiguous"),
        ("x,y\n10%,1\n20,2\n30%,3\n", "'20' in row 2 .* % sign"),
        ("x\n5 300\n7 250\n9 120\n", "'5 300' is ambiguous"),
        ("x, kg\n1,5\n2,5\n", "'x, kg' is ambiguous"),
        ("n,x\n1,2,5\n2,3,5\n", "decimal comma"),
        ("Design,Outcome\ng,x\na,1\nb,2\n", "Choose from: Design, Outcome"),
        ("x,y\na,2\nb,4\n", "'a' in row 1 .* is text"),
    ],
)
def test_what_cannot_be_read_is_named(text, message):
    with pytest.raises(UserError, match=message):
        read_table(text).numbers("x")


def test_a_stray_word_does_not_make_a_factor():
    assert read_table("x,y\n1,2\noops,4\n5,6\n").is_numeric("x")


@pytest.mark.parametrize("every", [1_000_000, 20_000, 2])
def test_odd_cells_are_found_in_a_long_column(every):
    cells = [f"{row}.5" for row in range(70_000)]
    cells[5] = "NA"
    odd = range(69_999, 10, -every)
    for row in odd:
        cells[row] = "oops"
    table = read_table("x\n" + "\n".join(cells))
    assert table.is_numeric("x")
    assert np.flatnonzero(table.missing("x")).tolist() == [5]
    with pytest.raises(UserError, match=f"'oops' in row {odd[-1] + 1} "):
        table.numbers("x")


@pytest.mark.parametrize(
    ("cells", "levels", "codes"),
    [
        (["10", "9", "NA", "9.0"], ("9", "10"), [1, 0, -1, 0]),
        (["1", "0.5"], ("0.5", "1.0"), [1, 0]),
        (["7", "A2", "7", "10"], ("10", "7", "A2"), [1, 2, 1, 0]),
        (["9007199254740993", "9007199254740992"], ("9007199254740992", "9007199254740993"), [1, 0]),
        (["café", "cafe\u0301 ", "none"], ("café", "none"), [0, 0, 1]),
        (["\x07red", "b" * 60], ("?red", "b" * 60), [0, 1]),
        (["AA", "aa", "Aa", "a", "A"], ("A", "AA", "Aa", "a", "aa"), [1, 4, 2, 3, 0]),
        (["a"] * 1500 + ["b"], ("a", "b"), [0] * 1500 + [1]),
    ],
)
def test_levels(cells, levels, codes):
    factor = read_table("g,y\n" + "".join(f"{cell},1.5\n" for cell in cells)).factor("g")
    assert (factor.levels, factor.codes.tolist()) == (levels, codes)


@pytest.mark.parametrize("slip", ["Low", "low.", "ｌｏｗ"])
def test_a_level_in_two_spellings_is_reported(slip):
    with pytest.raises(UserError, match=f"'{slip}' in row 3 .* is spelt 'low'"):
        read_table(f"g,y\nlow,1\nhigh,2\n{slip},3\n").factor("g")


def test_names_are_matched_loosely_but_never_guessed():
    table = read_table("Body Mass,x,X,âge\n1,2,3,4\n")
    assert [table.resolve(name) for name in ("body_mass", "x", "X", "AGE")] == ["Body Mass", "x", "X", "âge"]
    assert not table.has("mass")
    with pytest.raises(UserError, match="Choose from: Body Mass, x, X, âge"):
        table.resolve("mass")
    with pytest.raises(UserError, match="could be 'x' or 'X'"):
        table.resolve("x_")


def test_what_was_read_is_described():
    table = read_table("Trial\n" + FORMS["totals"])
    assert table.preview(2) == [["1.5", "low", "1200.25"], ["2", "high", "-3.5"]]
    assert table.description == (
        "4 rows and 3 columns from the pasted text; the table starts on line 2, and what is above it is left out; "
        "the notes or totals from line 7 on are left out"
    )


def test_decimals_are_rounded_as_float_rounds_them():
    rng = np.random.default_rng(7)
    values = rng.normal(size=30_000) * 10.0 ** rng.integers(-6, 18, 30_000)
    texts = [f"{value:.{digits}f}" for value, digits in zip(values, rng.integers(0, 20, 30_000), strict=True)]
    texts += [repr(value) for value in rng.normal(size=30_000).tolist()]
    texts += [f"{2**53 + odd}{tail}" for odd in range(1, 200, 2) for tail in ("", ".0", ".001")]  # midway, or nearly
    texts += ["-0", ".5", "5.", "+3", " 4 ", "0" * 30 + "1", "9" * 19, "9" * 20]
    assert read_table("x\n" + "\n".join(texts)).numbers("x").tolist() == [float(text) for text in texts]


_LABELS = st.text('ab,;" é\n', min_size=1, max_size=5).map(lambda text: f"g{text}h")


@settings(max_examples=100, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(st.floats(allow_nan=False, allow_infinity=False), _LABELS, st.integers()), min_size=1),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
)
def test_what_the_csv_module_writes_is_read_back(rows, separator, quoting):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([("x", "g", "n"), *rows])
    table = read_table(text.getvalue())
    factor = table.factor("g")
    assert table.numbers("x").tolist() == [row[0] for row in rows]
    assert [factor.levels[code] for code in factor.codes] == [" ".join(row[1].split()) for row in rows]


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*'12,,;\t"\n\n\n .-#|é', "x", "NA", "Total", "1,5", "x,y\n", "1,2\n"]), max_size=25))
def test_any_text_gives_a_table_or_a_message(pieces):
    try:
        table = read_table("\t\n" + "".join(pieces))
        assert len(table.preview(100)) == table.rows > 0
        for name in table.names:
            assert len(table.factor(name).codes) == len(table.numbers(name)) == table.rows
    except UserError as error:
        assert error.message.isprintable()


@pytest.mark.parametrize(("above", "below"), [("", ""), ("A title\n\n", ""), ("", "\nSource: a survey\n")])
def test_a_file_of_several_blocks_keeps_its_order_and_its_lines(above, below):
    count = 100_000
    rows = "".join(f'{n},"arm number {n % 3}",{"." if n % 7 else 1},{n or "oops"}\n' for n in range(count))
    table = read_table(f"{above}n,arm,seen,slip\n{rows}{below}")
    np.testing.assert_array_equal(table.numbers("n"), np.arange(count))
    np.testing.assert_array_equal(table.factor("arm").codes, np.arange(count) % 3)
    np.testing.assert_array_equal(table.missing("seen"), np.arange(count) % 7 > 0)
    with pytest.raises(UserError, match=rf"'oops' in row 1 \(line {len(above.splitlines()) + 2}\)"):
        table.numbers("slip")
