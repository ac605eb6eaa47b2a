//! Canonical forms, against the orbits that brute force lists.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use pavane::Settings;
use pavane_puzzles::sudoku::{Global, Layout, Mark, Recipe, Rules, Sudoku, canonical_all};

fn form(puzzle: &Sudoku) -> Sudoku {
    puzzle.canonical(&Settings { threads: 1, ..Settings::default() }).unwrap()
}

fn generate(rules: &Rules, clues: usize, count: usize) -> Vec<Sudoku> {
    let recipe = Recipe { clues: Some(clues..=clues), ..Recipe::new(rules.clone()) };
    recipe.generate(count, &Settings::default()).unwrap().complete().unwrap()
}

fn permutations(count: usize) -> Vec<Vec<usize>> {
    let Some(last) = count.checked_sub(1) else { return vec![Vec::new()] };
    let insert = |order: Vec<usize>| (0..count).map(move |at| [&order[..at], &[last], &order[at..]].concat());
    permutations(last).into_iter().flat_map(insert).collect()
}

/// The cell that goes to each cell.
fn sources(rows: &[usize], columns: &[usize], transposes: bool) -> Vec<usize> {
    let side = rows.len();
    let (down, across) = if transposes { (1, side) } else { (side, 1) };
    (0..side * side).map(|cell| rows[cell / side] * down + columns[cell % side] * across).collect()
}

/// Every symmetry of the cells that keeps the boxes and the extra groups.
fn symmetries(rules: &Rules, (height, width): (usize, usize)) -> Vec<Vec<usize>> {
    let orders = |band: usize| {
        let keeps_bands = |order: &Vec<usize>| {
            order.chunks(band).all(|lines| lines.iter().all(|line| line / band == lines[0] / band))
        };
        permutations(rules.side()).into_iter().filter(keeps_bands).collect::<Vec<_>>()
    };
    let mut all = Vec::new();
    let column_orders = orders(width);
    for rows in orders(height) {
        for columns in &column_orders {
            all.push(sources(&rows, columns, false));
            all.extend((height == width).then(|| sources(&rows, columns, true)));
        }
    }
    let extras: BTreeSet<BTreeSet<usize>> =
        rules.extras().iter().map(|cells| cells.iter().copied().collect()).collect();
    all.retain(|sources| {
        extras.iter().all(|extra| extras.contains(&extra.iter().map(|&cell| sources[cell]).collect()))
    });
    all
}

/// The least image under the symmetries, with digits labelled in order of first use.
fn least_image(cells: &[u8], symmetries: &[Vec<usize>]) -> Vec<u8> {
    let image = |sources: &Vec<usize>| {
        let mut seen = vec![0];
        let label = |&source: &usize| {
            if !seen.contains(&cells[source]) {
                seen.push(cells[source]);
            }
            seen.iter().position(|&digit| digit == cells[source]).unwrap() as u8
        };
        sources.iter().map(label).collect()
    };
    symmetries.iter().map(image).min().unwrap()
}

fn shuffled(count: usize, rng: &mut Rng) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    rng.shuffle(&mut order);
    order
}

fn random_symmetry((height, width): (usize, usize), rng: &mut Rng) -> Vec<usize> {
    let [rows, columns] = [(width, height), (height, width)].map(|(bands, lines)| {
        let bands = shuffled(bands, rng).into_iter();
        bands
            .flat_map(|band| shuffled(lines, rng).into_iter().map(move |line| band * lines + line))
            .collect::<Vec<_>>()
    });
    sources(&rows, &columns, height == width && rng.bool())
}

/// The grid with its cells moved, and its digits relabelled at random.
fn disguised(puzzle: &Sudoku, sources: &[usize], rng: &mut Rng) -> Sudoku {
    let mut rules = puzzle.rules().clone();
    let side = rules.side();
    let labels: Vec<u8> =
        [0].into_iter().chain(shuffled(side, rng).iter().map(|&digit| digit as u8 + 1)).collect();
    if rules.has_candidates() {
        let digits = |&cell: &usize| {
            (1..=9)
                .filter(|&digit| rules.allows(cell, digit))
                .map(|digit| 1 << labels[usize::from(digit)])
                .sum()
        };
        let candidates: Vec<u64> = sources.iter().map(digits).collect();
        rules = rules.with_candidates(&candidates).unwrap();
    }
    Sudoku::new(rules, sources.iter().map(|&cell| labels[usize::from(puzzle.cells()[cell])]).collect())
        .unwrap()
}

#[test]
fn forms_are_equal_just_where_brute_force_finds_a_symmetry() {
    let mut rng = Rng::with_seed(1);
    let families = [
        (Rules::classic(4).unwrap(), (2, 2), 1500),
        (Rules::classic(4).unwrap().with_diagonals(), (2, 2), 1000),
        (Rules::classic(6).unwrap(), (2, 3), 100),
        (Rules::with_boxes(3, 2).unwrap().with_diagonals(), (3, 2), 500),
    ];
    for (rules, boxes, count) in families {
        let symmetries = symmetries(&rules, boxes);
        let mut forms = BTreeMap::new();
        for mut cells in generate(&rules, rules.cell_count(), count).iter().map(|full| full.cells().to_vec())
        {
            // Grids that are nearly empty or nearly full often fall in the same orbit.
            let blanks = if rng.bool() { rng.usize(..3) } else { cells.len() - rng.usize(..6) };
            for &cell in &shuffled(cells.len(), &mut rng)[..blanks] {
                cells[cell] = 0;
            }
            let orbit = least_image(&cells, &symmetries);
            let own = form(&Sudoku::new(rules.clone(), cells).unwrap()).cells().to_vec();
            assert_eq!(least_image(&own, &symmetries), orbit, "a form is in its own orbit");
            assert_eq!(*forms.entry(orbit).or_insert(own.clone()), own);
        }
        assert!((20..count * 9 / 10).contains(&forms.len()), "{} orbits", forms.len());
    }
}

#[test]
fn the_full_grids_of_side_four_fall_in_two_classes() {
    let grids = generate(&Rules::classic(4).unwrap(), 16, 200);
    assert_eq!(grids.iter().map(|grid| form(grid).to_string()).collect::<BTreeSet<_>>().len(), 2);
}

#[test]
fn a_form_is_the_same_under_every_symmetry() {
    let mut rng = Rng::with_seed(2);
    for (boxes, clues, count) in
        [((3, 3), 26, 200), ((3, 3), 81, 100), ((2, 4), 30, 30), ((4, 4), 160, 5), ((5, 5), 625, 2)]
    {
        let rules = Rules::with_boxes(boxes.0, boxes.1).unwrap();
        let mut puzzles = generate(&rules, clues, count);
        // These have many symmetries of their own.
        let (height, width) = boxes;
        let side = rules.side();
        let pattern =
            |cell: usize| ((cell / side % height * width + cell / side / height + cell) % side + 1) as u8;
        for step in [1, 2, side, side + 1, side * side] {
            let cells = (0..side * side).map(|cell| if cell % step == 0 { pattern(cell) } else { 0 });
            puzzles.push(Sudoku::new(rules.clone(), cells.collect()).unwrap());
        }
        let forms: Vec<Sudoku> =
            canonical_all(&puzzles, &Settings::default()).into_iter().map(Result::unwrap).collect();
        for (puzzle, own) in puzzles.iter().zip(&forms) {
            assert_eq!(form(own), *own);
            for _ in 0..4 {
                assert_eq!(
                    form(&disguised(puzzle, &random_symmetry(boxes, &mut rng), &mut rng)),
                    *own,
                    "{puzzle}"
                );
            }
        }
        assert_eq!(forms.iter().map(Sudoku::cells).collect::<BTreeSet<_>>().len(), puzzles.len());
    }
}

#[test]
fn pencil_marks_move_with_their_cells() {
    let mut rng = Rng::with_seed(3);
    for puzzle in generate(&Rules::classic(9).unwrap(), 30, 20) {
        let with_marks = |rng: &mut Rng| {
            let marks: Vec<u64> =
                puzzle.cells().iter().map(|&clue| if clue == 0 { rng.u64(..) | 6 } else { !0 }).collect();
            Sudoku::new(puzzle.rules().clone().with_candidates(&marks).unwrap(), puzzle.cells().to_vec())
                .unwrap()
        };
        let marked = with_marks(&mut rng);
        assert_eq!(form(&disguised(&marked, &random_symmetry((3, 3), &mut rng), &mut rng)), form(&marked));
        assert_ne!(form(&with_marks(&mut rng)), form(&marked));
    }
}

#[test]
fn a_variant_turns_with_its_rules() {
    let classic = Rules::classic(9).unwrap();
    let puzzle = |image: &dyn Fn(usize) -> usize, digits: [u8; 2]| {
        let moved = |cells: &[usize]| cells.iter().map(|&cell| image(cell)).collect::<Vec<_>>();
        let rules = classic.clone().with(Global::AntiKnight).with_cage(9, moved(&[3, 4])).unwrap();
        let rules = rules.with_marking(Mark::Thermometer, moved(&[0, 1, 11])).unwrap();
        let mut cells = vec![0; 81];
        cells[image(30)] = digits[0];
        cells[image(52)] = digits[1];
        form(&Sudoku::new(rules, cells).unwrap())
    };
    let own = puzzle(&|cell| cell, [1, 2]);
    assert_eq!(puzzle(&|cell| 80 - cell, [1, 2]), own);
    assert_eq!(puzzle(&|cell| cell % 9 * 9 + 8 - cell / 9, [1, 2]), own);
    assert_ne!(puzzle(&|cell| cell, [2, 1]), own, "cages and thermometers tell digits apart");
}

#[test]
fn digits_trade_places_only_where_the_rules_allow() {
    let pair = |global, digits: [u8; 2]| {
        let cells = [&digits[..], &[0; 79]].concat();
        form(&Sudoku::new(Rules::classic(9).unwrap().with(global), cells).unwrap())
    };
    assert_eq!(pair(Global::AntiKing, [1, 3]), pair(Global::AntiKing, [5, 2]));
    assert_eq!(pair(Global::NonConsecutive, [1, 3]), pair(Global::NonConsecutive, [9, 7]));
    assert_ne!(pair(Global::NonConsecutive, [1, 3]), pair(Global::NonConsecutive, [2, 4]));
}

/// People store forms, so a change to any of these breaks their collections.
#[test]
fn forms_never_change() {
    for (rules, puzzle, expected) in [
        (
            "",
            ".4.....6.....91..858.....3135...7.......6..1.7..9....4.2......3.7.685...8.....5..",
            "1.2.3..4..54..2...........6..647...1.316..78..........2..7..6......9.5..9....51..",
        ),
        (
            "",
            "149538267236791458587246931358417629492863715761952384625174893973685142814329576",
            "123456789594873621687192354348769215762514938951238476236985147819347562475621893",
        ),
        (
            "",
            "123456789456789123789123456234567891567891234891234567345678912678912345912345678",
            "123456789978213654546987231789321546465798312231645897897132465312564978654879123",
        ),
        ("", ".253..........31.52..........6.6..4.", "..123..4....5....6...5..4.2.1......."),
        (
            "extra: diagonals",
            ".4.....6.....91..858.....3135...7.......6..1.7..9....4.2......3.7.685...8.....5..",
            "..........1.2.3..45.2..4.61..78.......1.7.8....4..29......9..733..6..1.9.4.......",
        ),
        (
            "extra: non-consecutive",
            ".253..........31.52..........6.6..4.",
            "..352.......5.13.......26......4..6.",
        ),
    ] {
        let puzzle = Sudoku::parse(puzzle, &rules.parse().unwrap()).unwrap();
        assert_eq!(form(&puzzle).to_text(Layout::Line), expected);
    }
}
