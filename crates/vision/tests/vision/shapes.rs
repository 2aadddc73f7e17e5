//! Hexagons, graphs, and boards that are not seen straight on.

use std::collections::HashMap;

use floodq_common::{Cell, Lattice, Puzzle, Rules};
use floodq_vision::{Corners, Hints, Reading, Size};
use image::imageops;

use crate::paint::kami::{self, Screen};
use crate::paint::shapes::{Hexagons, Map};
use crate::paint::squares::Style;
use crate::paint::{Canvas, Shot, camera};
use crate::styles::{as_drawn, sweep};
use crate::{is_right, picture, read, read_surely};

#[test]
fn hexagons_both_ways_up() {
    sweep("hexagons", 12, 0.9, |seed| {
        let style = Hexagons::random(seed);
        let (shot, reading) = as_drawn(style.draw());
        if let Some(reading) = reading.as_ref().ok().filter(|reading| is_right(reading, &shot)) {
            let lattice = if style.has_flat_tops { Lattice::HexagonColumns } else { Lattice::Hexagons };
            assert_eq!(Puzzle::new(&reading.board).map(|_| reading.board.lattice), Ok(Some(lattice)), "seed {seed}");
        }
        (shot, reading)
    });
}

#[test]
fn a_large_board_of_hexagons_is_not_kami_2() {
    let shot = Hexagons { rows: 12, cols: 12, width: 42.0, lines: None, ..Hexagons::random(0) }.draw();
    assert_eq!(read_surely(&shot).board.lattice, Some(Lattice::Hexagons));
}

#[test]
fn a_thumbnail_of_slanted_stripes_is_not_answered_as_hexagons() {
    for width in (90..150).step_by(3).map(|width| width as f32) {
        let mut canvas = Canvas::new(width, 1.617 * width, [10.0, 115.0, 115.0]);
        canvas.paint(canvas.area(), |x, y| {
            let (across, down) = (10.0 * x / width, (y - 0.577 * (x - 0.2 * width)) / (0.1155 * width) - 1.5);
            let color = if (2.0..6.0).contains(&down) { [160.0, 32.0, 62.0] } else { [220.0, 152.0, 42.0] };
            ((2.0..8.0).contains(&across) && (0.0..8.0).contains(&down)).then_some(color)
        });
        assert!(crate::read(&canvas).ok().is_none_or(|reading| crate::is_blocked(&reading)), "{width}");
    }
}

/// Each patch is one node, of the right color, and those that share a boundary are joined.
fn assert_is_graph_of(reading: &Reading, map: &Map) {
    assert_eq!(reading.board.lattice, Some(Lattice::Graph));
    assert!(Puzzle::new(&reading.board).is_ok());
    let symbols: Vec<_> = reading.board.rows[0].chars().collect();
    let centers = (0..symbols.len()).map(|node| reading.geometry.center(Cell::new(0, node)));
    let patches: Vec<_> = centers.map(|center| map.patch_at(center.x, center.y)).collect();
    assert_eq!((patches.len(), reading.board.outlines.len()), (map.colors.len(), map.colors.len()));

    let mut shared = HashMap::<[usize; 2], u32>::new();
    for (x, y) in (0..359 * 299).map(|index| (map.board.x + (index % 359) as f32, map.board.y + (index / 359) as f32)) {
        let [own, right, below] = [(0.3, 0.6), (1.3, 0.6), (0.3, 1.6)].map(|(dx, dy)| map.patch_at(x + dx, y + dy));
        [right, below].into_iter().for_each(|next| *shared.entry([own.min(next), own.max(next)]).or_default() += 1);
    }
    for (one, other) in (0..patches.len()).flat_map(|other| (0..other).map(move |one| (one, other))) {
        let (a, b) = (patches[one].min(patches[other]), patches[one].max(patches[other]));
        assert_eq!((a == b, symbols[one] == symbols[other]), (false, map.colors[a] == map.colors[b]));
        let length = shared.get(&[a, b]).copied().unwrap_or(0);
        let is_joined = reading.board.edges.iter().any(|&edge| edge == [one, other] || edge == [other, one]);
        assert!(if is_joined { length > 2 } else { length < 16 }, "{one} and {other} share {length} pixels");
    }
}

#[test]
fn diamonds_are_a_graph() {
    let map = Map::diamonds(1);
    let reading = read(&map.canvas).unwrap();
    assert_is_graph_of(&reading, &map);
    let symbols: Vec<_> = reading.board.rows[0].chars().map(Some).collect();
    assert_eq!(reading.look_again(&picture(&map.canvas)), symbols);
}

#[test]
fn a_map_is_a_graph_for_a_person_to_confirm() {
    let maps = [Map::countries(1), Map::countries(2)];
    let readings = maps.each_ref().map(|map| read(&map.canvas).unwrap());
    readings.iter().zip(&maps).for_each(|(reading, map)| assert_is_graph_of(reading, map));
    assert!(readings.iter().all(|reading| reading.doubts[0].kind == "graph" && reading.doubts[0].blocking));
}

fn any_board(seed: u64) -> Shot {
    match seed % 4 {
        0 => Style { gap: 3.0, ..Style::plain(seed, 10, 10, 5) }.draw(),
        1 => kami::triangles(seed, 360.0, Screen::Tall { cropped: 0.6 }),
        2 => Style::plain(seed, 12, 9, 6).draw(),
        _ => Hexagons::random(seed / 4).draw(),
    }
}

#[test]
fn tilted_boards_are_straightened() {
    sweep("tilted", 8, 0.85, |seed| {
        let shot = any_board(seed);
        let degrees = [2.0, -10.0, 6.0, 10.0, -3.0][seed as usize % 5];
        as_drawn(Shot { canvas: camera::tilted(&shot.canvas, degrees, [0.0; 2]).0, ..shot })
    });
}

#[test]
fn photographs_are_straightened() {
    sweep("photographs", 8, 0.75, |seed| {
        let shot = any_board(seed);
        as_drawn(Shot { canvas: camera::photographed(&shot.canvas, seed), ..shot })
    });
}

#[test]
fn the_cells_of_a_tilted_board_are_placed_in_the_original_picture() {
    let shot = Style::plain(3, 9, 9, 5).draw();
    let (canvas, projection) = camera::tilted(&shot.canvas, 8.0, [0.1, -0.15]);
    let shot = Shot { canvas, ..shot };
    let place = |cols: f32, rows: f32| projection(shot.board.x + 30.0 * cols, shot.board.y + 30.0 * rows);
    let found = read_surely(&shot);

    let mut hints = Hints::default();
    let corners = [(0.0, 0.0), (9.0, 0.0), (9.0, 9.0), (0.0, 9.0)].map(|(cols, rows)| place(cols, rows));
    hints.size = Some(Size::new(9, 9));
    let by_corners = [Corners(corners.map(|(x, y)| [x as i32, y as i32])), found.geometry.corners()].map(|corners| {
        hints.corners = Some(corners);
        picture(&shot.canvas).read(&hints).unwrap()
    });
    for reading in by_corners.into_iter().chain([found]) {
        let (center, (x, y)) = (reading.geometry.center(Cell::new(8, 1)), place(1.5, 8.5));
        assert!(is_right(&reading, &shot) && (center.x - x).hypot(center.y - y) < 4.0, "{center:?}");
    }
}

#[test]
fn kami_2_on_its_side_is_turned_upright() {
    let shot = kami::triangles(4, 420.0, Screen::Short);
    for turned in [imageops::rotate90(&shot.canvas.0), imageops::rotate270(&shot.canvas.0)] {
        let reading = read(&Canvas(turned)).unwrap();
        assert!(is_right(&reading, &shot) && reading.board.rules == Some(Rules::Free));
    }
}
