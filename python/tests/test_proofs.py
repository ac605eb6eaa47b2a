"""Proofs and explanations. Where `veripb` is on PATH, it checks the proofs too."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

import pytest

import pavane

RING = pavane.Problem({"A": "xy", "B": "yz", "C": "zx"}, costs=[1.5, 2, 2.25])


@pytest.mark.parametrize(
    ("method", "question", "least", "most"),
    [
        ("solve", {}, "INF", "INF"),
        ("optimize", {}, "INF", "INF"),
        ("optimize", {"maximize": True, "packing": True}, "-225", "-225"),
        ("cover", {}, "350", "350"),
        ("cover", {"demand": 2}, "575", "575"),
        ("cover", {"include": ["C"], "exclude": ["A"]}, "425", "425"),
        ("cover", {"budget": 2.25, "weights": {"x": 5, "z": 2}}, "-7", "-7"),
    ],
)
def test_a_proof_states_the_verdict(
    method: str, question: dict[str, Any], least: str, most: str, tmp_path: Path
) -> None:
    model, proof = tmp_path / "model.opb", tmp_path / "proof.pbp"
    assert getattr(RING, method)(proof=proof, **question) == getattr(RING, method)(**question)
    conclusion = proof.read_text().splitlines()[-2].rstrip(";").split()
    assert (conclusion[2], conclusion[5]) == (least, most)
    model.write_text(RING.dumps("opb", cover=method == "cover", **question))
    if shutil.which("veripb"):
        said = subprocess.run(["veripb", model, proof], capture_output=True, text=True, check=True).stdout
        assert f"s VERIFIED BOUNDS {least} <= obj <= {most}" in said


def test_a_limit_leaves_the_old_file(tmp_path: Path) -> None:
    proof = tmp_path / "proof.pbp"
    proof.write_text("old")
    with pytest.raises(pavane.LimitError):
        RING.solve(proof=proof, time_limit=0)
    with pytest.raises(pavane.LimitError, match="no proof was written") as raised:
        RING.cover(proof=proof, time_limit=0)
    assert isinstance(raised.value.partial, pavane.Cheapest)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_what_has_no_proof_is_refused(tmp_path: Path) -> None:
    with pytest.raises(ValueError, match="neither best nor checkpoint"):
        RING.cover(proof=tmp_path / "proof.pbp", best=2)
    with pytest.raises(FileNotFoundError):
        RING.solve(proof=tmp_path / "missing" / "proof.pbp")
    with pytest.raises(ValueError, match="opb takes them all"):
        RING.dumps("lp", include=["A"])
    with pytest.raises(ValueError, match="demand goes with cover"):
        RING.dumps("opb", demand=2)


def test_explanations_use_the_callers_items() -> None:
    odd = RING.explain()
    assert odd is not None
    assert (odd.kind, odd.modulus, odd.weights) == ("modulo", 2, {"x": 1, "y": 1, "z": 1})
    assert str(odd).startswith("pavane-explanation 1 modulo 2")
    holes = [("hole", number) for number in range(3)]
    crowded = pavane.Problem([[bird, hole] for bird in range(4) for hole in holes], secondary=holes).explain()
    assert crowded is not None
    assert (crowded.kind, crowded.weights) == (
        "shortage",
        dict.fromkeys(range(4), 1) | dict.fromkeys(holes, -1),
    )
    starved = pavane.Problem({"A": [1]}, primary=[1, 2]).explain()
    assert starved is not None
    assert (starved.kind, starved.items, starved.weights) == ("conflict", [2], None)
    pair = pavane.Problem({"A": [1], "B": [2]})
    assert pair.explain() is None
    assert pair.explain(exclude=["B"]) is not None
