//! The shade in which to draw each color of a board.

use crate::{Puzzle, Swatch};

type Shade = [u8; 3];

/// Far apart in hue and in lightness, the first few also for color-blind eyes.
const DEFAULTS: [Shade; 12] = [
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

/// A name, the characters that can stand for it, and its shade.
const NAMED: [(&str, &str, Shade); 21] = [
    ("red", "rR🟥🔴❤", [222, 60, 55]),
    ("orange", "oO🟧🟠🧡", [245, 150, 50]),
    ("yellow", "yY🟨🟡💛", [250, 215, 70]),
    ("green", "gG🟩🟢💚", [70, 170, 90]),
    ("blue", "bB🟦🔵💙", [52, 110, 205]),
    ("purple", "pP🟪🟣💜", [135, 70, 170]),
    ("brown", "🟫🟤🤎", [125, 82, 50]),
    ("black", "kK⬛⚫🖤", [40, 40, 44]),
    ("white", "wW⬜⚪🤍", [244, 242, 236]),
    ("cyan", "cC", [80, 210, 225]),
    ("magenta", "mM", [215, 65, 185]),
    ("violet", "vV", [170, 120, 225]),
    ("teal", "", [60, 165, 160]),
    ("pink", "", [245, 165, 200]),
    ("gray", "", [150, 150, 150]),
    ("grey", "", [150, 150, 150]),
    ("lavender", "", [201, 187, 222]),
    ("amber", "", [236, 176, 97]),
    ("olive", "", [160, 170, 80]),
    ("lime", "", [170, 225, 70]),
    ("navy", "", [30, 45, 110]),
];

/// A shade for each of [`Puzzle::colors`]: the palette's, else what its name suggests, else one unlike the others.
pub fn shades(puzzle: &Puzzle) -> Vec<Shade> {
    let colors = puzzle.colors();
    let of_symbol = |color: char| NAMED.iter().position(|(_, symbols, _)| symbols.contains(color));
    // `b` is blue among `r`, `g` and `y`, but not among `a`, `c` and `d`.
    let all_initials = colors.iter().all(|&color| of_symbol(color).is_some());
    let suggested = |color: char| match puzzle.swatch(color).and_then(|swatch| swatch.name.as_deref()) {
        Some(name) => NAMED.iter().position(|(known, ..)| known.eq_ignore_ascii_case(name)),
        None => of_symbol(color).filter(|_| all_initials || !color.is_ascii()),
    };
    let mut chosen: Vec<Option<Shade>> =
        colors.iter().map(|&color| puzzle.swatch(color).and_then(Swatch::shade)).collect();
    for (index, &color) in colors.iter().enumerate() {
        let shade = suggested(color).map(|entry| NAMED[entry].2).filter(|&shade| !chosen.contains(&Some(shade)));
        chosen[index] = chosen[index].or(shade);
    }

    // In the order of the characters, so that `a` looks the same on every board of a set.
    let mut unknown: Vec<usize> = (0..colors.len()).filter(|&index| chosen[index].is_none()).collect();
    unknown.sort_by_key(|&index| colors[index]);
    let mut taken: Vec<Shade> = chosen.iter().flatten().copied().collect();
    for index in unknown {
        let shade = unlike(&taken);
        taken.push(shade);
        chosen[index] = Some(shade);
    }
    chosen.into_iter().flatten().collect()
}

fn unlike(taken: &[Shade]) -> Shade {
    const CLEARLY_APART: u32 = 60 * 60;
    let distance = |a: &Shade, b: &Shade| a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(*b)).pow(2)).sum::<u32>();
    let clearance = |shade: &Shade| taken.iter().map(|other| distance(shade, other)).min().unwrap_or(u32::MAX);
    let grid = (0..125).map(|step: u8| [step / 25, step / 5 % 5, step % 5].map(|level| 35 + 50 * level));
    let default = DEFAULTS.into_iter().find(|shade| clearance(shade) >= CLEARLY_APART);
    default.or_else(|| grid.max_by_key(clearance)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::Board;

    fn of(row: &str) -> Vec<Shade> {
        shades(&Puzzle::new(&Board::new([row])).unwrap())
    }

    #[test]
    fn letters_are_initials_only_if_all_are() {
        assert_eq!(of("rb"), of("🟥🟦"));
        assert_eq!(of("ba"), [DEFAULTS[1], DEFAULTS[0]]);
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
