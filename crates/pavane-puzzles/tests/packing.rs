//! Packings, against known counts and a search that shares no code with the library.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use fastrand::Rng;
use pavane::Settings;
use pavane_puzzles::Solutions;
use pavane_puzzles::packing::{self, Cell, Grid, Need, Packer, Packing, Painter, Piece, Puzzle, Site};

/// All packings, and the distinct ones.
fn counts(puzzle: &Puzzle) -> (u64, u64) {
    let packer = Packer::new(puzzle).unwrap();
    let settings = Settings::default();
    let [all, distinct] = [packer.count(&settings), packer.count_distinct(&settings)]
        .map(|count| count.complete().unwrap().try_into().unwrap());
    (all, distinct)
}

fn counts_of(text: &str) -> (u64, u64) {
    counts(&text.parse().unwrap())
}

#[test]
fn known_puzzles_have_their_counts() {
    assert_eq!(counts_of("pieces: pentominoes\nboard: 3x20"), (8, 2));
    assert_eq!(counts_of("pieces: pentominoes\nboard: 4x15"), (1472, 368));
    assert_eq!(counts_of("pieces: pentominoes\nboard: 8x8\nblock: r4-5c4-5"), (520, 65));
    assert_eq!(counts_of("pieces: pentominoes\nboard: 2x3x10"), (96, 12));
    assert_eq!(counts_of("pieces: soma\nboard: 3x3x3"), (11_520, 240));
    assert_eq!(counts_of("pieces: hexiamonds\nboard: 6x6").1, 156);
    assert_eq!(counts_of("pieces: tetrahexes\nboard: 4x7").1, 9);
    // Lozenge tilings of a hexagon are the plane partitions in a box.
    assert_eq!(counts_of("pieces: diamonds any\nboard: hexagon 3").0, 980);
}

#[test]
fn stacks_of_spheres_have_their_counts() {
    assert_eq!(counts_of("pieces: kanoodle\nboard: pyramid 5"), (2448, 306));
    // The two halves may swap edges: a tetrahedron has three pairs of opposite ones.
    assert_eq!(counts_of(include_str!("../../../examples/packing/spheres.txt")), (3, 1));
    // Each pair of opposite edges again.
    assert_eq!(counts_of("pieces: dispheres 2\nboard: tetrahedron 2"), (3, 1));
}

#[test]
fn drawn_stacks_are_those_that_have_names() {
    let pyramid = "grid: sphere\nboard:\n### | ## | #\n### | ##\n###\npieces: dispheres any";
    assert_eq!(counts_of(pyramid), counts_of("board: pyramid 3\npieces: dispheres any"));
    let tetrahedron = "grid: hex-sphere\nboard:\n  #\n # #\n# # #\n\n  #\n # #\n\n  #\npieces: dispheres any";
    assert_eq!(counts_of(tetrahedron), counts_of("board: tetrahedron 3\npieces: dispheres any"));
    assert!(counts_of(pyramid).0 > 0 && counts_of(tetrahedron).0 > 0);
}

#[test]
fn every_grid_has_a_picture() {
    for (grid, board, piece) in [
        ("prism", "2x1x2", "^"),
        ("sphere", "pyramid 2", "#"),
        ("hex-sphere", "tetrahedron 2", "#"),
        ("rhombic", "1x1x1", "...\n..#"),
        ("tetra-octa", "1x1x1", "..#\n\n...\n.#."),
    ] {
        let text = format!("grid: {grid}\nboard: {board}\noptional: all\npiece A: 1\n{piece}");
        let puzzle: Puzzle = text.parse().unwrap();
        let packing = Packer::new(&puzzle).unwrap().solve(&Settings::default()).complete().unwrap().unwrap();
        let sheet = Painter::new(&puzzle).sheet(&[packing], Solutions::Apart);
        let svg = sheet.to_svg();
        assert!(sheet.page_count() == 2 && roxmltree::Document::parse(&svg).is_ok(), "{grid}");
        assert!(!svg.contains("NaN") && !svg.contains("inf "), "{grid}");
    }
}

#[test]
fn sets_have_their_sizes() {
    let sets = [
        ("tetrominoes", 5),
        ("one-sided-pentominoes", 18),
        ("hexominoes", 35),
        ("heptominoes", 108),
        ("tetracubes", 8),
        ("pentacubes", 29),
        ("pentahexes", 22),
        ("heptiamonds", 24),
        ("trispheres", 4),
        ("tetraspheres", 25),
        ("pentaspheres", 210),
    ];
    for (name, size) in sets {
        assert_eq!(Puzzle::named(name, "2x2").unwrap().pieces.len(), size, "{name}");
    }
}

#[test]
fn equal_pieces_are_one_kind_unless_told_apart() {
    let mut puzzle: Puzzle = "board: 2x3\npiece A:\n##\npiece B:\n#\n#\npiece C:\n##".parse().unwrap();
    assert_eq!(counts(&puzzle), (3, 2));
    puzzle.tell_apart = true;
    assert_eq!(counts(&puzzle).0, 18);
}

/// A packing as the set of its pieces' cells.
type Tiling = BTreeSet<BTreeSet<Cell>>;

fn tiling(puzzle: &Puzzle, packing: &Packing) -> Tiling {
    packing
        .pieces
        .iter()
        .map(|placed| placed.sites.iter().map(|&site| puzzle.board[site].cell).collect())
        .collect()
}

/// A rotation or reflection, and whether it reflects.
type Motion = (Box<dyn Fn(Cell) -> Cell>, bool);

fn motions(grid: Grid) -> Vec<Motion> {
    let orders = [[0, 1, 2], [0, 2, 1], [1, 2, 0], [1, 0, 2], [2, 0, 1], [2, 1, 0]];
    let all = (0..48usize).filter(|index| grid == Grid::Cube || index / 8 < 2 && index % 2 == 0);
    let motion = |index: usize| {
        move |cell: Cell| {
            [0, 1, 2].map(|axis| cell[orders[index / 8][axis]] * (1 - 2 * (index as i32 >> axis & 1)))
        }
    };
    all.map(|index| (Box::new(motion(index)) as Box<_>, (index % 16).count_ones() % 2 == 1)).collect()
}

fn slide(cells: impl Iterator<Item = Cell> + Clone, to: Cell) -> impl Fn(Cell) -> Cell {
    let first = cells.min().unwrap();
    move |cell| [0, 1, 2].map(|axis| cell[axis] - first[axis] + to[axis])
}

/// Fills or skips the first open cell, in every way.
fn brute(
    puzzle: &Puzzle,
    open: &BTreeSet<Cell>,
    used: &mut Vec<(usize, BTreeSet<Cell>)>,
    holes: usize,
    found: &mut BTreeSet<Tiling>,
) {
    let copies = |used: &[(usize, _)], piece| used.iter().filter(|placed| placed.0 == piece).count();
    let Some(&first) = open.first() else {
        if puzzle.pieces.iter().enumerate().all(|(index, piece)| piece.copies.contains(&copies(used, index)))
        {
            found.insert(used.iter().map(|placed| placed.1.clone()).collect());
        }
        return;
    };
    if holes > 0 && puzzle.board.iter().any(|site| site.cell == first && site.need == Need::Optional) {
        brute(puzzle, &open.iter().skip(1).copied().collect(), used, holes - 1, found);
    }
    for (index, piece) in puzzle.pieces.iter().enumerate() {
        let allowed = motions(puzzle.grid).into_iter().filter(|motion| !motion.1 || piece.flip == Some(true));
        let lay = |(motion, _): Motion| -> BTreeSet<Cell> {
            let cells: Vec<Cell> = piece.cells.iter().map(|cell| cell.0).map(&motion).collect();
            cells.iter().copied().map(slide(cells.iter().copied(), first)).collect()
        };
        for cells in allowed.take(if piece.turn { 48 } else { 1 }).map(lay).collect::<BTreeSet<_>>() {
            if cells.is_subset(open) && copies(used, index) < *piece.copies.end() {
                used.push((index, cells.clone()));
                brute(puzzle, &(open - &cells), used, holes, found);
                used.pop();
            }
        }
    }
}

fn open_cells(puzzle: &Puzzle) -> BTreeSet<Cell> {
    puzzle.board.iter().filter(|site| site.need != Need::Blocked).map(|site| site.cell).collect()
}

fn all_tilings(puzzle: &Puzzle) -> BTreeSet<Tiling> {
    let mut found = BTreeSet::new();
    brute(puzzle, &open_cells(puzzle), &mut Vec::new(), puzzle.most_holes.unwrap_or(usize::MAX), &mut found);
    found
}

/// The least image of a tiling under the board's symmetries.
fn class(puzzle: &Puzzle, tiling: &Tiling) -> Tiling {
    let open = open_cells(puzzle);
    let need = |cell| puzzle.board.iter().find(|site| site.cell == cell).map(|site| site.need);
    let image = |(motion, _): Motion| {
        let back =
            slide(open.iter().copied().map(&motion).collect::<Vec<Cell>>().into_iter(), *open.first()?);
        let moved = |&cell: &Cell| back(motion(cell));
        let keeps_board = open.iter().all(|cell| need(*cell) == need(moved(cell)));
        keeps_board.then(|| tiling.iter().map(|cells| cells.iter().map(moved).collect()).collect())
    };
    motions(puzzle.grid).into_iter().filter_map(image).min().unwrap()
}

fn random_puzzle(rng: &mut Rng) -> Puzzle {
    let (sets, board) = match rng.usize(..4) {
        0 => ("dicubes,tricubes,soma:ABPT", ["2x2x2", "2x2x3"][rng.usize(..2)]),
        _ => ("dominoes,trominoes,one-sided-tetrominoes", ["3x3", "3x4", "2x5", "2x4"][rng.usize(..4)]),
    };
    let mut puzzle = Puzzle::named(sets, board).unwrap();
    rng.shuffle(&mut puzzle.pieces);
    puzzle.pieces.truncate(rng.usize(1..=4));
    let flip = rng.usize(..3) == 0;
    let turn = rng.usize(..6) > 0;
    for piece in &mut puzzle.pieces {
        piece.copies = [1..=1, 0..=1, 0..=2, 2..=2, 0..=usize::MAX, 0..=usize::MAX, 1..=usize::MAX]
            [rng.usize(..7)]
        .clone();
        (piece.flip, piece.turn) = (Some(flip && turn), turn);
    }
    match rng.usize(..6) {
        0 => puzzle.allow_holes(),
        1 => puzzle.limit_holes(rng.usize(..4)),
        2 => puzzle
            .board
            .iter_mut()
            .for_each(|site| site.need = [Need::Required, Need::Optional][rng.usize(..2)]),
        3 => puzzle.board[rng.usize(..8)].need = Need::Blocked,
        _ => {}
    }
    puzzle
}

#[test]
fn random_puzzles_agree_with_brute_force() {
    let mut rng = Rng::with_seed(1);
    let settings = Settings::default();
    let mut solvable = 0;
    for _ in 0..400 {
        let puzzle = random_puzzle(&mut rng);
        let packer = Packer::new(&puzzle).unwrap();
        let expected = all_tilings(&puzzle);
        let classes: BTreeSet<Tiling> = expected.iter().map(|tiling| class(&puzzle, tiling)).collect();
        assert_eq!(counts(&puzzle), (expected.len() as u64, classes.len() as u64), "{puzzle:?}");
        assert_eq!(packer.problem().count(), expected.len().into(), "{puzzle:?}");
        let mut all = BTreeSet::new();
        let mut distinct = Vec::new();
        _ = packer.for_each(&settings, |packing| {
            all.insert(tiling(&puzzle, &packing));
            ControlFlow::Continue(())
        });
        _ = packer.for_each_distinct(&settings, |packing| {
            distinct.push(class(&puzzle, &tiling(&puzzle, &packing)));
            ControlFlow::Continue(())
        });
        distinct.sort();
        assert!(all == expected && distinct.iter().eq(&classes), "{puzzle:?}");
        let one = packer.solve(&settings).complete().unwrap();
        assert!(
            one.map_or(expected.is_empty(), |packing| expected.contains(&tiling(&puzzle, &packing))),
            "{puzzle:?}"
        );
        solvable += usize::from(!expected.is_empty());
    }
    assert!(solvable > 100, "{solvable}");
}

#[test]
fn the_fullest_packing_agrees_with_brute_force() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..60 {
        let mut puzzle = random_puzzle(&mut rng);
        let fullest = puzzle.fullest(&Settings::default()).unwrap().complete().unwrap();
        (puzzle.most_holes, ()) = (None, puzzle.allow_holes());
        for piece in &mut puzzle.pieces {
            piece.copies = 0..=*piece.copies.end();
        }
        let all = all_tilings(&puzzle);
        assert!(all.contains(&tiling(&puzzle, &fullest)));
        assert_eq!(
            all.iter().map(|tiling| tiling.iter().flatten().count()).max(),
            Some(fullest.area()),
            "{puzzle:?}"
        );
    }
}

#[test]
fn a_fixed_piece_stays_put() {
    let drawn = "board:\nLL#\nL##\npiece L: 2\n##\n#.";
    assert_eq!(counts_of(drawn), (1, 1));
    assert_eq!(counts_of("board: 2x4\npiece A: 4, at r1c2\n##"), (1, 1));
    let puzzle: Puzzle = drawn.parse().unwrap();
    let packing = Packer::new(&puzzle).unwrap().solve(&Settings::default()).complete().unwrap().unwrap();
    assert_eq!(Painter::new(&puzzle).text(&packing), "LLA\nLAA\n");
}

#[test]
fn an_impossible_area_is_explained_without_a_search() {
    for (text, reason) in [
        ("pieces: pentominoes\nboard: 7x8", "the pieces have 60 cells, and the board has room for 56"),
        (
            "pieces: hexominoes\nboard: 500x500",
            "the pieces have 210 cells, and the board needs 250000 covered",
        ),
        ("pieces: dominoes any\nboard: 99x99", "no choice of the pieces has the 9801 cells"),
        (
            "pieces: dominoes any\nboard: 20x20\nblock: r1c1 r20c20",
            "coloured like a chessboard, the board has 198",
        ),
        ("pieces: hexominoes\nboard: 14x15", "coloured like a chessboard"),
        ("pieces: pentominoes\nboard: 2x30", "piece F fits nowhere"),
    ] {
        let puzzle: Puzzle = text.parse().unwrap();
        let packer = Packer::new(&puzzle).unwrap();
        assert!(packer.obstacle().unwrap().starts_with(reason), "{:?}", packer.obstacle());
        assert_eq!(counts(&puzzle), (0, 0));
    }
}

#[test]
fn bad_text_is_named_with_its_line() {
    for (text, message) in [
        ("board: 3x0", "line 1: `3x0` is no board size"),
        ("board: 9999x9999", "line 1: a board may have at most"),
        ("board: 2x2\npeice A:\n##", "line 2: `peice A` is no keyword"),
        ("board: 2x2\npiece A:\n#\n\n#", "line 5: an empty line or a `|`"),
        ("board: 2x2\npiece A: twice\n#", "line 2: `twice` is none of"),
        ("board: 2x2\npieces: dominoes\nblock: r3c1", "line 3: r3c1 is not on the board"),
        ("flips: no\nboard: 2x2", "line 1: `flips` is no keyword"),
        ("No rotations\nboard: 2x2", "line 1: this may be a drawing or a rule"),
        ("AA\nA.\nboard: 2x2", "line 1: this may be a drawing or a rule"),
        ("flip: no\nboard: 2x2\nflip: yes", "line 3: an earlier `flip:`"),
        ("board: 2x2\npiece A: 2, 3\n#", "line 2: `3` says again"),
        ("board: 2x2\npiece A: no 3\n#", "line 2: `no` goes before"),
        ("board: 2x2\npiece A: copies\n#", "line 2: `copies` needs a number"),
        ("board:\n#*\n##\npieces: trominoes", "line 2: `*` on the board"),
        ("board:\nXO\nXX\npieces: trominoes", "line 2: `X` on the board"),
        ("board: 2x2\npieces:\n#*#", "line 3: `#` and `*`"),
        ("board:\n###\n#\t#\npieces: dominoes", "line 3: a tab"),
        ("board: named\nJan Feb\n# Mar\n", "line 3: this may be a row"),
        ("board: 2x2\nblock:", "line 2: no cell is listed"),
        ("grid: spheroid", "line 1: there is no grid `spheroid`"),
        ("grid: sphere\nboard:\n #\n# #", "line 4: these spheres do not touch"),
        ("grid: hex-sphere\nboard:\n##", "line 3: in hexagonal layers"),
        ("grid: rhombic\nboard:\n#", "line 3: the rhombic grid has no cell in layer 1, row 1, column 1"),
        ("grid: tetra-octa\nboard: named\nJan", "line 3: `Jan` stands where the tetra-octa grid has no cell"),
        ("grid: cube\nboard: pyramid 3", "line 2: a pyramid 3 is a stack of spheres"),
        ("pavane-pack: 2", "line 1: this Pavane reads version 1"),
    ] {
        let error = text.parse::<Puzzle>().unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

fn burr(grid: u8, result: &str, parts: &str, rest: &str) -> String {
    format!(
        r#"<?xml version="1.0"?><puzzle version="2"><gridType type="{grid}"/>
        <colors><color red="1" green="0" blue="0"/><color red="0" green="1" blue="0"/></colors>
        <shapes><voxel x="4" y="1" z="1" type="0">{result}</voxel><voxel x="2" y="1" z="1" type="0">#1#</voxel>
        <voxel x="1" y="1" z="1" type="0">#</voxel></shapes>
        <problems><problem {rest}<shapes>{parts}</shapes><result id="0"/></problem></problems></puzzle>"#
    )
}

#[test]
fn burrtools_files_keep_their_meaning() {
    let read = |xml: String| packing::parse(&xml).and_then(|mut problems| problems.remove(0));
    let count = |result, parts, rest| counts(&read(burr(0, result, parts, rest)).unwrap());
    let two = r#"<shape id="1" count="2"/>"#;
    let cubes = r#"<shape id="2" min="0" max="4"/>"#;
    assert_eq!(count("####", two, ">"), (4, 3));
    assert_eq!(count("#2###", two, ">"), (2, 2));
    assert_eq!(count("#2###", two, r#"><bitmap><pair piece="0" result="1"/></bitmap>"#), (4, 4));
    assert_eq!(count("+##+", cubes, ">"), (4, 3));
    assert_eq!(count("+##+", cubes, r#"maxHoles="1">"#), (3, 2));
    assert!(read(burr(2, "####", two, ">")).unwrap_err().cause.contains("no voxel at [1, 0, 0]"));
    assert!(read(burr(5, "####", two, ">")).unwrap_err().cause.contains("grid"));
    assert!(read(burr(0, "###", two, ">")).unwrap_err().cause.contains("3 voxels"));
    for (parts, rest, fault) in [
        (r#"<shape id="1" min="2"/>"#, ">", "both min and max"),
        (r#"<shape id="1" count="2" max="3"/>"#, ">", "either a count"),
        (r#"<shape id="1" mirror="1"/>"#, ">", "attribute `mirror`"),
        (r#"<voxel id="1"/>"#, ">", "element <voxel>"),
        (two, "><fixed/>", "element <fixed>"),
        (two, r#"><result id="1"/>"#, "<result> twice"),
    ] {
        assert!(read(burr(0, "####", parts, rest)).unwrap_err().cause.contains(fault), "{fault}");
    }
}

#[test]
fn burrtools_grids_keep_their_shapes() {
    let assemblies = |grid: u8, whole: &str, part: &str, copies: usize| {
        let xml = format!(
            r#"<puzzle version="2"><gridType type="{grid}"/><shapes><voxel {whole}</voxel><voxel {part}</voxel></shapes>
            <problems><problem><shapes><shape id="1" count="{copies}"/></shapes><result id="0"/></problem></problems>
            </puzzle>"#
        );
        counts(&packing::parse(&xml).unwrap().remove(0).unwrap())
    };
    // A hexagon of prisms is three rhombs in two ways, and a tetrahedron of spheres two pairs in three.
    assert_eq!(assemblies(1, r#"x="4" y="2" z="1">_###_###"#, r#"x="2" y="1" z="1">##"#, 3), (2, 1));
    assert_eq!(assemblies(2, r#"x="2" y="2" z="2">#__#_##_"#, r#"x="2" y="2" z="1">#__#"#, 2), (3, 1));
    // The four tetrahedra on a face of a cube pair off in two ways.
    assert_eq!(
        assemblies(3, r#"x="4" y="4" z="1">______#__#_#__#_"#, r#"x="3" y="3" z="1">_____#_#_"#, 2),
        (2, 1)
    );
    // A tetrahedron takes any one of its four neighbours.
    let cube = r#"x="3" y="3" z="3">__+___+______#____+_______+"#;
    assert_eq!(assemblies(4, cube, r#"x="3" y="2" z="2">__#_______#_"#, 1), (4, 1));
}

#[test]
fn names_stay_text_in_pictures() {
    let site = |column, need| Site { name: "<b>&".into(), ..Site::new([0, 0, column], need) };
    let board = vec![site(0, Need::Required), site(1, Need::Blocked)];
    let puzzle = Puzzle {
        title: "</title><script>".into(),
        board,
        pieces: vec![Piece::new("A", [[0; 3]])],
        ..Puzzle::default()
    };
    let packing = Packer::new(&puzzle).unwrap().solve(&Settings::default()).complete().unwrap().unwrap();
    let svg = Painter::new(&puzzle).svg(&[packing]);
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts: Vec<&str> =
        document.descendants().filter(|node| node.is_text()).filter_map(|node| node.text()).collect();
    assert!(texts.contains(&"<b>&") && texts.contains(&"</title><script>"));
}

#[test]
fn a_blocked_cell_stays_blocked_within_optional_ones() {
    assert_eq!(
        counts_of("Title: A tray\nboard: 1x2\npieces: monominoes\nblock: r1c1\noptional: r1c1-2").0,
        1
    );
}
