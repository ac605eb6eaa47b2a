"""Fills fuzz/corpus with the examples, the stored files, and what the `pavane` on the path writes."""

import gzip
import json
import random
import re
import sqlite3
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CORPUS = ROOT / "fuzz/corpus"
PROBLEMS = CORPUS / "problems"
EXAMPLES = ROOT / "examples"
STORED = ROOT / "crates/pavane-cli/tests/stored/0.1.0"

PUZZLE = "1..3.2.4......5....5....1283....9.87..8...5..47.5....9587....3....9......3.8.6..4"
ROWS = [PUZZLE[start : start + 9] for start in range(0, 81, 9)]
# In the order of `Format::ALL`.
PROBLEM_TEXTS = [
    "| note\na 1:2|b | x\n|@option A\na b x:red |2.5\nb x:red\n",
    "title\nname,a,b\nA,1,0\nB,0,1\n",
    '{"p": [1, 2], "q": ["2", [0, 1]]}',
    'A: a "b c" |2\nB: {b, t[a: b]} |3.5\n',
    'option,item,cost\nA,a,1\nB,"b",2\n',
    "2 3\n1 2 3\n2 1 2\n1 3\n",
    "2 2\n1 2 1 2\n3 1 2\n",
    "c note\np hs 3 2\n1 2\n2 3\n",
    "p ds 3 2\n1 2\n2 3\n",
    "1 4\n2 4 5\n",
    "4 2\n2 0 1\n3 2 3\n",
    "source,target,weight\nAyr,Oban,2\nOban,Wick,3\n",
    '{"meta": {"format": 3}, "files": {"a.py": {"contexts": {"1": ["t::a|run", ""], "2": ["t::b|run"]}}}}',
    "TN:a\nSF:x.c\nDA:1,1\nBRDA:1,0,0,1\nend_of_record\nTN:b\nSF:x.c\nDA:2,1\nend_of_record\n",
]
TEXTS_ABOUT = [
    "",
    "option,cost\nA,2\nB,0.5\n",
    "item;weight\na;2\n",
    '<testsuite><testcase classname="t" name="A" time="1.5"/><testcase name="B" time="2"/></testsuite>',
    '1 2\n\nA\nB: b\n@1 "A"\n',
    '{"options": [1], "solutions": [[1, 2]]}',
    "95%",
]


def pavane(*arguments: object, stdin: str = "") -> str:
    command = ["pavane", *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, check=False).stdout


def seed(choice: int, *parts: str | bytes | Path) -> bytes:
    contents = (part.read_bytes() if isinstance(part, Path) else part for part in parts)
    return bytes([choice]) + b"\f".join(part.encode() if isinstance(part, str) else part for part in contents)


def manual_blocks(page: str) -> list[str]:
    return re.findall(r"```text\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def formats() -> Iterator[bytes]:
    for number, text in enumerate(PROBLEM_TEXTS):
        graph = 0 if number in (8, 11) else 0x20
        yield seed(0x2F, text)
        yield from (seed(graph | number, text, about) for about in TEXTS_ABOUT)
    yield seed(0x1B, "p edge 3 2\nn 1 2\nn 2 1\nn 3 1\ne 1 2\ne 2 3\n")
    yield seed(0x2D, EXAMPLES / "suites/cart.info", EXAMPLES / "suites/times.xml")
    yield from (seed(0x2F, STORED / name) for name in ["mixed.json", "count-parts/1.part"])
    yield from (seed(0x20, path.with_suffix(".dlx"), path) for path in STORED.glob("*.explanation"))


def database(has_arcs: bool) -> bytes:
    hits = "arc values (1, 2, -1, 4), (1, 3, 4, 5)" if has_arcs else "line_bits values (1, 2, x'0e')"
    with tempfile.NamedTemporaryFile() as file, closing(sqlite3.connect(file.name)) as data:
        data.executescript(f"""
            pragma page_size = 512;
            create table coverage_schema (version); insert into coverage_schema values (7);
            create table file (id integer primary key, path); insert into file values (1, 'a.py');
            create table context (id integer primary key, context);
            insert into context values (1, ''), (2, 't.py::a|run'), (3, 't.py::b|teardown');
            create table arc (file_id, context_id, fromno, tono);
            create table line_bits (file_id, context_id, numbits);
            insert into {hits};
        """)
        return Path(file.name).read_bytes()


def inputs() -> Iterator[bytes]:
    yield seed(0, *(EXAMPLES / "suites/traces").iterdir())
    yield seed(0, bytes([0, 1, 0, 128] * 16), bytes([2, 0, 0, 4] * 16))
    yield from (seed(1, *sorted(folder.iterdir())) for folder in STORED.glob("*-parts"))
    for question in ["cover --budget 2", "cover --reach 50%", "optimize --maximize", "count"]:
        with tempfile.TemporaryDirectory() as folder:
            pavane("split", "--parts", 2, "-o", folder, stdin="A: a |1\nB: a b |2\nC: b |2\n")
            answered = ((part, pavane(*question.split(), part, "--json")) for part in Path(folder).iterdir())
            yield seed(1, *(file for pair in answered for file in pair))
    for text in PROBLEM_TEXTS[1:5]:
        yield from (seed(2, text.encode("utf-16")), seed(3, gzip.compress(text.encode())))
    yield from (seed(2, database(False)), seed(2, database(True)), seed(2, gzip.compress(database(True))))


def write_problems() -> None:
    PROBLEMS.mkdir(parents=True, exist_ok=True)
    for name in ["queens.dlx", "crews.dlx", "cover.hgr", "coloured.dlx", "painted.dlx", "matchings.sets"]:
        (PROBLEMS / name).write_bytes((STORED / name).read_bytes())
    for name, pieces, board in [("dominoes", "dominoes", "16x16"), ("strip", "dominoes", "10x90")]:
        emitted = pavane("pack", "--pieces", pieces, "--copies", "any", "--board", board, "--emit")
        (PROBLEMS / f"{name}.dlx").write_text(emitted)
    draw = random.Random(1)
    sets = {f"o{option}": draw.sample(range(90), 3) for option in range(260)}
    (PROBLEMS / "sparse.json").write_text(json.dumps(sets))


def checkpoint_seed(problem: str, saved: bytes) -> bytes:
    """The target puts the checksums back."""
    head, body, tables = saved.split(b"\n", 2)
    return b"\n".join([problem.encode(), head[:-16] + b"?", body, tables[:-8]])


def checkpoints() -> Iterator[bytes]:
    write_problems()
    for saved, problem in [
        ("cover", "cover.hgr"),
        ("optimize", "crews.dlx"),
        ("best", "crews.dlx"),
        ("coloured", "coloured.dlx"),
        ("painted", "painted.dlx"),
    ]:
        yield checkpoint_seed(problem, (STORED / f"{saved}.saved").read_bytes())
    runs = [(name, "count") for name in ["queens.dlx", "dominoes.dlx", "strip.dlx", "sparse.json"]]
    runs += [("queens.dlx", "count --enumerate"), ("queens.dlx", "solve --all --numbers")]
    runs += [("crews.dlx", f"optimize {flags}") for flags in ["", "--best 3", "--maximize"]]
    runs += [(name, "cover") for name in ["cover.hgr", "coloured.dlx", "sparse.json"]]
    runs += [("sparse.json", "cover --budget 9"), ("cover.hgr", "cover --curve")]
    for problem, question in runs:
        for seconds in [0.005 * 1.5**step for step in range(10)]:
            with tempfile.TemporaryDirectory() as folder:
                saved = Path(folder, "saved")
                limits = ["--checkpoint", saved, "--time-limit", seconds, "--threads", 1]
                pavane(*question.split(), PROBLEMS / problem, *limits)
                if saved.exists() and saved.stat().st_size < 120_000:
                    yield checkpoint_seed(problem, saved.read_bytes())


def sudoku() -> Iterator[bytes]:
    texts = [path.read_text() for path in (EXAMPLES / "sudoku").iterdir()]
    texts += manual_blocks("sudoku-variants.md")
    texts += [
        f"# note\nNo. 1\n17 {PUZZLE} 2.3\n{PUZZLE}\n",
        f"quizzes,solutions\n{PUZZLE},{pavane('sudoku', 'solve', stdin=PUZZLE)}",
        "\n".join(",".join(row).replace(".", "") for row in ROWS),
        "Author: Ann\n" + "\n".join(ROWS * 2),
        str([[int(cell.replace(".", "-1")) for cell in row] for row in ROWS]),
        "".join("123456789" if cell == "." else re.sub(f"[^{cell}]", ".", "123456789") for cell in PUZZLE),
        "\n".join(" ".join(row).replace(".", "1379") for row in ROWS),
        "3x3::k:" + "".join(f"{45 * 256 + cell // 9}:" for cell in range(81)),
        "j<<<<<<<<" * 9,
        "boxes: 2x2\nsymbols: A-D\nextra: diagonals\ncage: 3 r1c1 r1c2\nA... .... .... ....\n",
        "shape: samurai\n" + "." * 369,
        "0123456789ABCDEF" + "." * 240,
    ]
    yield from (seed(choice, text) for text in texts for choice in (0, 1, 0x11, 0x2D))
    for flag in [
        "extra: anti-knight\nthermo: r1c1 r1c2\n",
        "symbols: WORDPLAYS",
        "0-F",
        "3x2",
        "7.2",
        "hard",
    ]:
        yield seed(0, PUZZLE, flag)


def packing() -> Iterator[bytes]:
    texts = [path.read_text() for path in (EXAMPLES / "packing").iterdir()] + manual_blocks("packing.md")
    for grid in range(5):
        texts.append(
            f'<?xml version="1.0"?><puzzle version="2"><gridType type="{grid}"/>'
            '<colors><color red="1" green="0" blue="0"/></colors><shapes>'
            '<voxel x="4" y="1" z="1" type="0">#1#+_</voxel><voxel x="2" y="1" z="1" name="A">#1#</voxel>'
            '</shapes><problems><problem name="p" maxHoles="1">'
            '<shapes><shape id="1" min="0" max="2"/></shapes>'
            '<result id="0"/><bitmap><pair piece="0" result="0"/></bitmap></problem></problems></puzzle>'
        )
    yield from (seed(choice, text) for text in texts for choice in (0, 8))
    flags = ["cube", "one-sided-tetrominoes,pentominoes:LLY", "pyramid-3x4", "r1-2c3,l1r2c2", "all", "0-2"]
    for choice, flag in enumerate(flags, 9):
        yield seed(choice, "board: 3x4\npieces: trominoes any\n", flag)


def classics() -> Iterator[bytes]:
    walls = [[16 * (row % 3 == 0) + 32 * (column % 3 == 2) for column in range(9)] for row in range(9)]
    jigsaw = [
        [wall + 64 * (row % 3 == 2) + 128 * (column % 3 == 0) for column, wall in enumerate(walls[row])]
        for row in range(9)
    ]
    # In the order of `JUDGES`, and then radar maps.
    texts = [
        "2 3\n0 1 0\n1 0 1\n",
        "1\n" + "\n".join(ROWS).replace(".", "0"),
        f"{PUZZLE}\nend\n",
        "ABCDEFGHIJKLMNOP\n" + ("-" * 16 + "\n") * 15,
        "1\n" + "\n".join(" ".join(map(str, row)) for row in jigsaw),
        "2\n1...\n..1.\n.2..\n...3\n",
        "3 3\n*#*\n#.#\n*.*\n",
        "1\n2 2 1\n0 0\n3 4\n1 1\n5 5\n",
        "1\n3\n2 12 17\n",
        "\n".join((EXAMPLES / "radar/europe.csv").read_text().splitlines()[:6]),
        'Sites\nname;kind;x;y;cost;weight\n"A b";both;1,5;2;3;4\nB;city;0;0;;1\n',
        "A,site,1,2\nB,city,3,4\n",
    ]
    yield from (seed(flags | number, text) for number, text in enumerate(texts) for flags in (0, 0x30))


def main() -> None:
    targets: list[Callable[[], Iterator[bytes]]] = [formats, inputs, checkpoints, sudoku, packing, classics]
    for target in targets:
        folder = CORPUS / target.__name__
        folder.mkdir(parents=True, exist_ok=True)
        for number, content in enumerate(target()):
            (folder / f"seed-{number}").write_bytes(content)


if __name__ == "__main__":
    main()
