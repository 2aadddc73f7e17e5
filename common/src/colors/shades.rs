//! The shade in which to draw each color of a board.

use super::names::{Rgb, are_initials, label_shade, symbol_shade};
use crate::{Puzzle, Swatch};

/// Far apart in hue and in lightness, the first few also for color-blind eyes.
const DEFAULTS: [Rgb; 12] = [
    [222, 73, 62],
    [250, 208, 70],
    [52, 110, 205],
    [70, 178, 120],
    [128, 70, 160],
    [150, 218, 240],
    [245, 150, 50],
    [245, 175, 205],
    [110, 72, 45],
    [190, 190, 190],
    [20, 85, 80],
    [200, 235, 140],
];

/// A shade for each of [`Puzzle::colors`]: the palette's, else what its name suggests, else one unlike the others.
pub fn shades(puzzle: &Puzzle) -> Vec<Rgb> {
    let colors = puzzle.colors();
    let are_initials = are_initials(colors);
    let suggested = |color: char| match puzzle.swatch(color).and_then(|swatch| swatch.name.as_deref()) {
        Some(name) => label_shade(name),
        None => symbol_shade(color).filter(|_| are_initials || !color.is_ascii()),
    };
    let mut chosen: Vec<Option<Rgb>> =
        colors.iter().map(|&color| puzzle.swatch(color).and_then(Swatch::shade)).collect();
    for (index, &color) in colors.iter().enumerate() {
        let shade = suggested(color).filter(|&shade| !chosen.contains(&Some(shade)));
        chosen[index] = chosen[index].or(shade);
    }

    // In the order of the characters, so that `a` looks the same on every board of a set.
    let mut unknown: Vec<usize> = (0..colors.len()).filter(|&index| chosen[index].is_none()).collect();
    unknown.sort_by_key(|&index| colors[index]);
    let mut taken: Vec<Rgb> = chosen.iter().flatten().copied().collect();
    for index in unknown {
        let shade = most_distinct(&taken);
        taken.push(shade);
        chosen[index] = Some(shade);
    }
    chosen.into_iter().flatten().collect()
}

/// The first default that is far from every shade in use, or else the farthest shade of all.
fn most_distinct(taken: &[Rgb]) -> Rgb {
    const CLEARLY_APART: u32 = 60 * 60;
    let distance = |a: &Rgb, b: &Rgb| a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(*b)).pow(2)).sum::<u32>();
    let clearance = |shade: &Rgb| taken.iter().map(|other| distance(shade, other)).min().unwrap_or(u32::MAX);
    let grid = (0..125).map(|step: u8| [step / 25, step / 5 % 5, step % 5].map(|level| 35 + 50 * level));
    let default = DEFAULTS.into_iter().find(|shade| clearance(shade) >= CLEARLY_APART);
    default.or_else(|| grid.max_by_key(clearance)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::Board;

    fn of(row: &str) -> Vec<Rgb> {
        shades(&Puzzle::new(&Board::new([row])).unwrap())
    }

    #[test]
    fn letters_are_initials_only_if_most_are() {
        assert_eq!(of("rb"), of("🟥🟦"));
        assert_eq!(of("ba"), [DEFAULTS[1], DEFAULTS[0]]);
    }

    #[test]
    fn initials_emoji_and_names_mean_what_they_say() {
        let named = |label: &str| {
            let mut board = Board::new(["x1"]);
            board.palette.insert('x', Swatch::new(Some(label.into()), None));
            shades(&Puzzle::new(&board).unwrap())[0]
        };
        let (red, blue) = (named("red"), named("blue"));
        assert_eq!([of("RGBYC")[0], of("RGBYX")[0], of("红a")[0], named("❤\u{fe0f}"), named("Color.RED")], [red; 5]);
        assert_eq!([of("RGBYC")[2], named("large_blue_square"), named("Blau"), named("蓝色")], [blue; 4]);
        assert_eq!(
            [named("navy"), named("Deep Pink"), named("hsl(120 100% 50%)")],
            [[30, 45, 110], [255, 20, 147], [0, 255, 0]]
        );
    }

    #[test]
    fn no_two_colors_share_a_shade() {
        for row in [('一'..).take(64).collect(), "rR🟥🔴".to_string()] {
            assert_eq!(of(&row).into_iter().collect::<HashSet<_>>().len(), row.chars().count());
        }
    }

    #[test]
    fn the_palette_comes_first() {
        let mut board = Board::new(["abc"]);
        board.palette.insert('a', Swatch::new(Some("Navy".into()), None));
        board.palette.insert('b', Swatch::new(Some("blue".into()), Some(DEFAULTS[0])));
        assert_eq!(shades(&Puzzle::new(&board).unwrap()), [[30, 45, 110], DEFAULTS[0], DEFAULTS[1]]);
    }
}
