"""Answers a question about a dlx file with a general solver, on one thread.

It takes a solver, a limit in CPU seconds, and then the arguments that `pavane` takes:

    peers.py highs 10 cover sites.dlx --weights towns.csv --budget 40

It prints the answer and the seconds of the solve alone. At the limit it ends by a signal.
"""

import argparse
import csv
import itertools
import math
import signal
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

# The most variables of which "at most one" is said pair by pair, when finding and when counting.
MOST_PAIRWISE = 40
MOST_PAIRWISE_COUNTED = 400

Terms = dict[int, int]
Solve = Callable[[], int | str]


@dataclass
class Program:
    """A 0-1 program. Variables count from 1, and the options come first."""

    size: int
    # Between so few and so many of these variables are 1.
    counts: list[tuple[list[int], int, int]] = field(default_factory=list)
    # A colour's variable is 1 just if one of these options is. The flag says that at most one of them can be.
    colours: list[tuple[int, list[int], bool]] = field(default_factory=list)
    # Other sums, each at least a number.
    rows: list[tuple[Terms, int]] = field(default_factory=list)
    # The variables that need not be whole.
    fractions: set[int] = field(default_factory=set)
    # What is minimised; the answer is its absolute value.
    objective: Terms = field(default_factory=dict)

    def variable(self) -> int:
        self.size += 1
        return self.size

    def inequalities(self) -> Iterator[tuple[Terms, float, float]]:
        for column, least, most in self.counts:
            yield dict.fromkeys(column, 1), least or -math.inf, most if most < len(column) else math.inf
        for colour, options, is_exclusive in self.colours:
            yield {**dict.fromkeys(options, 1), colour: -1}, 0, 0 if is_exclusive else math.inf
            if not is_exclusive:
                yield from (({colour: 1, option: -1}, 0, math.inf) for option in options)
        for terms, least in self.rows:
            yield terms, least, math.inf


def read(arguments: argparse.Namespace) -> Program:
    header, *options = (line.split() for line in arguments.file.read_text().splitlines())
    bounds = {}
    for word in itertools.takewhile("|".__ne__, header):
        times, _, item = word.rpartition("|")
        least, _, most = (times or "1").partition(":")
        is_open = arguments.verb == "cover" and most in ("", least)
        bounds[item] = int(least), len(options) if is_open else int(most or least)
    program = Program(len(options))
    columns: dict[str, list[int]] = defaultdict(list, {item: [] for item in bounds})
    painters: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    costs = {}
    for option, words in enumerate(options, 1):
        costs[option] = int(words.pop()[1:]) if words[-1][0] == "|" else 1
        for item, _, colour in (word.partition(":") for word in words):
            (painters[item][colour] if colour else columns[item]).append(option)
    tables = {item: set(columns[item]) for item in bounds if bounds[item] == (1, 1)}
    for item, palette in painters.items():
        everyone = {option for group in palette.values() for option in group}
        # Where every option of an item gives a colour, that item alone decides it: a much stronger model.
        near = {word for option in everyone for word in options[option - 1] if word in tables}
        deciding = [tables[word] for word in sorted(near) if tables[word] <= everyone]
        for group in palette.values():
            variable = program.variable()
            columns[item].append(variable)
            program.colours += [(variable, [it for it in group if it in table], True) for table in deciding]
            rest = [option for option in group if not any(option in table for table in deciding)]
            if deciding:
                program.rows += [({variable: 1, option: -1}, 0) for option in rest]
            else:
                program.colours.append((variable, group, False))
    program.objective = {option: -cost if arguments.maximize else cost for option, cost in costs.items()}
    if arguments.weights:
        add_weights(program, columns, costs, arguments)
    else:
        program.counts = [(column, *bounds.get(item, (0, 1))) for item, column in columns.items()]
    return program


def add_weights(
    program: Program, columns: dict[str, list[int]], costs: Terms, arguments: argparse.Namespace
) -> None:
    covered = {}
    for item, weight in list(csv.reader(arguments.weights.read_text().splitlines()))[1:]:
        variable = program.variable()
        covered[variable] = int(weight)
        program.rows.append(({**dict.fromkeys(columns[item], 1), variable: -1}, 0))
    program.fractions = set(covered)
    if arguments.budget is None:
        program.rows.append((covered, -(-sum(covered.values()) * int(arguments.reach.rstrip("%")) // 100)))
    else:
        program.rows.append(({option: -cost for option, cost in costs.items()}, -arguments.budget))
        program.objective = {variable: -weight for variable, weight in covered.items()}


def counter(program: Program, column: list[int], least: int, most: int, true: int) -> Iterator[list[int]]:
    """Sinz's sequential counter, in which the options decide every new variable, so that counts are kept."""
    top = least if most >= len(column) else most + 1
    reached = [true] + [-true] * top
    for variable in column:
        before = reached
        reached = [true] + [-true if less == -true else program.variable() for less in before[:-1]]
        for less, same, now in zip(before, before[1:], reached[1:], strict=False):
            if now != -true:
                yield from ([-same, now], [-less, -variable, now], [-now, less], [-now, same, variable])
        if most < top:
            yield [-reached[top]]
    yield [reached[least]]


def clauses(program: Program, most_pairwise: int, is_counted: bool) -> list[list[int]]:
    from pysat.card import CardEnc

    true = program.variable()
    formula = [[true]]
    for colour, options, _ in program.colours:
        formula += [[-colour, *options], *([-option, colour] for option in options)]
    formula += [[variable * sign for variable, sign in terms.items()] for terms, _ in program.rows]
    for column, least, most in program.counts:
        if least == 1:
            formula.append(column or [-true])
        if most == 1 and len(column) <= most_pairwise:
            formula += ([-one, -other] for one, other in itertools.combinations(column, 2))
        elif most == 1 and not is_counted:
            ladder = CardEnc.atmost(column, 1, top_id=program.size)
            program.size = ladder.nv
            formula += ladder.clauses
        else:
            formula += counter(program, column, least, most, true)
    return formula


def sat(name: str, program: Program) -> Solve:
    from pysat.solvers import Solver

    formula = clauses(program, MOST_PAIRWISE, is_counted=False)
    solver = Solver(name, [clause for clause in formula if len(clause) > 1])
    units = [clause for clause in formula if len(clause) == 1]

    def solve() -> str:
        # A solver propagates a unit clause as it takes it, which can be the whole job.
        solver.append_formula(units)
        return "yes" if solver.solve() else "no"

    return solve


def ganak(program: Program) -> Solve:
    import pyganak

    formula = clauses(program, MOST_PAIRWISE_COUNTED, is_counted=True)
    solver = pyganak.Counter()
    solver.new_vars(program.size)
    solver.add_clauses(formula)
    return lambda: int(solver.count())


def cp_sat(program: Program) -> Solve:
    from ortools.sat.python import cp_model

    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    variables = {number: model.new_bool_var("") for number in range(1, program.size + 1)}

    def total(terms: Terms) -> cp_model.LinearExpr:
        return cp_model.LinearExpr.weighted_sum([variables[it] for it in terms], list(terms.values()))

    for terms, least, most in program.inequalities():
        lowest, highest = max(least, cp_model.INT_MIN), min(most, cp_model.INT_MAX)
        model.add_linear_constraint(total(terms), int(lowest), int(highest))
    solver.parameters.num_workers = 1
    if program.objective:
        # By default a lone worker leaves clauses out of its linear program.
        solver.parameters.linearization_level = 2
        model.minimize(total(program.objective))

    def solve() -> int | str:
        if solver.solve(model) == cp_model.INFEASIBLE:
            return "no"
        return abs(round(solver.objective_value)) if program.objective else "yes"

    return solve


def highs(program: Program) -> Solve:
    import highspy

    solver = highspy.Highs()
    for option, value in {"output_flag": False, "threads": 1, "mip_rel_gap": 0.0}.items():
        solver.setOptionValue(option, value)
    for variable in range(1, program.size + 1):
        solver.addCol(program.objective.get(variable, 0), 0, 1, 0, [], [])
        if variable not in program.fractions:
            solver.changeColIntegrality(variable - 1, highspy.HighsVarType.kInteger)
    for terms, least, most in program.inequalities():
        solver.addRow(least, most, len(terms), [variable - 1 for variable in terms], list(terms.values()))

    def solve() -> int | str:
        solver.run()
        is_solved = solver.getModelStatus() == highspy.HighsModelStatus.kOptimal
        return abs(round(solver.getObjectiveValue())) if is_solved else "no"

    return solve


def scip(program: Program) -> Solve:
    from pyscipopt import ExprCons, Model, quicksum

    model = Model()
    model.hideOutput()
    variables = {
        it: model.addVar(
            vtype="C" if it in program.fractions else "B", ub=1, obj=program.objective.get(it, 0)
        )
        for it in range(1, program.size + 1)
    }
    for terms, least, most in program.inequalities():
        total = quicksum(factor * variables[variable] for variable, factor in terms.items())
        model.addCons(ExprCons(total, max(least, -model.infinity()), min(most, model.infinity())))

    def solve() -> int | str:
        model.optimize()
        return abs(round(model.getObjVal())) if model.getStatus() == "optimal" else "no"

    return solve


# Each imports its own package, since highspy and ortools clash in one process.
SOLVERS: dict[str, Callable[[Program], Solve]] = {
    "cadical": lambda program: sat("cadical195", program),
    "kissat": lambda program: sat("kissat404", program),
    "ganak": ganak,
    "cp-sat": cp_sat,
    "highs": highs,
    "scip": scip,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("solver", choices=SOLVERS)
    parser.add_argument("limit", type=float)
    parser.add_argument("verb", choices=["solve", "count", "optimize", "cover"])
    parser.add_argument("file", type=Path)
    parser.add_argument("--maximize", action="store_true")
    parser.add_argument("--weights", type=Path)
    parser.add_argument("--budget", type=int)
    parser.add_argument("--reach")
    arguments = parser.parse_intermixed_args()
    program = read(arguments)
    if arguments.verb in ("solve", "count"):
        program.objective = {}
    solve = SOLVERS[arguments.solver](program)
    signal.setitimer(signal.ITIMER_PROF, arguments.limit)
    # While that timer runs, the CPU clock moves only in ticks of some milliseconds.
    started = time.perf_counter()
    answer = solve()
    seconds = time.perf_counter() - started
    signal.setitimer(signal.ITIMER_PROF, 0)
    print(answer, f"{seconds:.6f}")


if __name__ == "__main__":
    main()
