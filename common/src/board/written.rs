//! A board that has not been checked.

use std::collections::{BTreeMap, BTreeSet};

use super::{Rules, Start, Swatch};
use crate::colors::{Rgb, are_initials, code_shade, label_key, label_shade, shade_distance, symbol_shade};
use crate::names::UnknownName;
use crate::topology::{Cell, Lattice};

/// How far a shade may be from a color's and still mean it. JPEG and a change of color space stay well within this.
const MAX_SHADE_DISTANCE: f32 = 0.1;

/// A board as it was written, not yet checked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Board {
    /// One string a row and one character a cell. `.` is a blank cell.
    pub rows: Vec<String>,
    /// By default `two-player` if there is an opponent, `free` on triangles, and otherwise `fixed`.
    pub rules: Option<Rules>,
    /// By default `graph` if there are edges, else `squares`.
    pub lattice: Option<Lattice>,
    /// On a graph, the pairs of columns that touch.
    pub edges: Vec<[usize; 2]>,
    /// On a graph, a name for each node, or none at all.
    pub nodes: Vec<String>,
    /// On a graph, a polygon of `[x, y]` corners for each node, or none at all. Smaller ones lie on top of larger ones.
    pub outlines: Vec<Vec<[i32; 2]>>,
    /// Where fixed rules flood from. By default `[0, 0]`.
    pub start: Option<Start>,
    /// In a game for two, the cell of the player who moves second. By default the corner opposite the start.
    pub opponent: Option<Start>,
    /// The color that the board must end in. No cell need have it.
    pub target: Option<char>,
    /// The moves that the game allows.
    pub quota: Option<u32>,
    /// Any text.
    pub name: Option<String>,
    /// The label and shade of each row character that has them.
    pub palette: BTreeMap<char, Swatch>,
}

impl Board {
    /// A board of these rows, with every setting at its default.
    pub fn new(rows: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { rows: rows.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// The rules given, or those that an opponent or the lattice implies.
    pub fn rules_or_default(&self) -> Rules {
        match self.rules {
            Some(rules) => rules,
            None if self.opponent.is_some() => Rules::TwoPlayer,
            None if self.lattice == Some(Lattice::Triangles) => Rules::Free,
            None => Rules::Fixed,
        }
    }

    /// The lattice given, or the one that the edges imply.
    pub fn lattice_or_default(&self) -> Lattice {
        self.lattice.unwrap_or(if self.edges.is_empty() { Lattice::Squares } else { Lattice::Graph })
    }

    /// Sets the start, working out the center or a corner from the rows.
    pub fn set_start(&mut self, start: Start) {
        self.start = Some(if start == Start::Best { start } else { self.cell_of(start).into() });
    }

    /// The cell that `start` means on this board.
    pub fn cell_of(&self, start: Start) -> Cell {
        start.cell(self.rows.len(), self.rows.first().map_or(0, |row| row.chars().count()))
    }

    /// The cell that the board gives as its start. The best start is none, since only a search can find it.
    pub fn start_cell(&self) -> Option<Cell> {
        self.start.filter(|&start| start != Start::Best).map(|start| self.cell_of(start))
    }

    /// Whether fixed rules flood from whichever cell takes the fewest moves.
    pub fn has_best_start(&self) -> bool {
        self.start == Some(Start::Best)
    }

    /// Whether the same moves win both boards, however each spells its defaults. Names, shades and quotas may differ.
    pub fn is_same_puzzle(&self, other: &Self) -> bool {
        let settings = |board: &Self| (board.rules_or_default(), board.lattice_or_default(), board.target);
        let players = |board: &Self| {
            let place = |start: Start| (start != Start::Best).then(|| board.cell_of(start));
            match board.rules_or_default() {
                Rules::Fixed => [place(board.start.unwrap_or(Start::TopLeft)), None],
                Rules::Free => [None, None],
                Rules::TwoPlayer => board.player_cells().map(Some),
            }
        };
        self.rows == other.rows
            && self.edges == other.edges
            && settings(self) == settings(other)
            && players(self) == players(other)
    }

    /// In a game for two, the cells of the first and the second player: those given, or else opposite corners.
    pub fn player_cells(&self) -> [Cell; 2] {
        let first = self.cell_of(self.start.unwrap_or(Start::BottomLeft));
        let last = self.cell_of(Start::BottomRight);
        let opposite = Cell::new(last.row.saturating_sub(first.row), last.col.saturating_sub(first.col));
        [first, self.opponent.map_or(opposite, |opponent| self.cell_of(opponent))]
    }

    /// The color that a person means by `label`, among those of the cells and the palette.
    ///
    /// A label is a color's name in any spelling (`6` finds `06`), its character, or a code near its shade. Where the
    /// cells are initials or emoji, `red` also finds `R` or 🟥.
    pub fn color_labeled(&self, label: &str) -> Option<char> {
        // An emoji's variation selector is no part of its cell.
        let label = label.trim().trim_end_matches('\u{fe0f}');
        let named = |is_meant: &dyn Fn(&str) -> bool| {
            let mut entries = self.palette.iter();
            entries.find(|(_, swatch)| swatch.name.as_deref().is_some_and(is_meant)).map(|(&color, _)| color)
        };
        let key = label_key(label);
        // In a table of numbers, the digit that stands for the cell "28" is not that digit's own number.
        let stands_for_a_number =
            |color: char| color.is_numeric() && self.label(color) != key && self.label(color).parse::<i64>().is_ok();
        named(&|name| name == label)
            .or_else(|| named(&|name| label_key(name) == key))
            .or_else(|| key.parse().ok().filter(|&color| self.has_color(color) && !stands_for_a_number(color)))
            .or_else(|| named(&|name| name.eq_ignore_ascii_case(label)))
            .or_else(|| self.color_near(code_shade(label)?))
            .or_else(|| self.color_with_initial(label_shade(label)?))
    }

    fn has_color(&self, color: char) -> bool {
        self.palette.contains_key(&color) || self.rows.iter().any(|row| row.contains(color))
    }

    /// The color that is near `shade`, and at least twice as near as any other.
    fn color_near(&self, shade: Rgb) -> Option<char> {
        let distance = |(&color, swatch): (&char, &Swatch)| Some((shade_distance(swatch.shade()?, shade), color));
        let mut distances: Vec<(f32, char)> = self.palette.iter().filter_map(distance).collect();
        distances.sort_by(|one, other| one.0.total_cmp(&other.0));
        let (nearest, color) = *distances.first()?;
        let stands_out = distances.get(1).is_none_or(|second| second.0 > 2.0 * nearest);
        (nearest <= MAX_SHADE_DISTANCE && stands_out).then_some(color)
    }

    /// The one color with no name whose letter or emoji stands for `shade`.
    fn color_with_initial(&self, shade: Rgb) -> Option<char> {
        let colors = Vec::from_iter(self.cell_colors());
        let is_unnamed = |color: char| self.palette.get(&color).is_none_or(|swatch| swatch.name.is_none());
        let is_meant = |&color: &char| {
            symbol_shade(color) == Some(shade) && is_unnamed(color) && (!color.is_ascii() || are_initials(&colors))
        };
        let mut meant = colors.iter().copied().filter(is_meant);
        meant.next().filter(|_| meant.next().is_none())
    }

    /// The colors that cells have.
    pub fn cell_colors(&self) -> BTreeSet<char> {
        let mut colors = BTreeSet::new();
        colors.extend(self.rows.iter().flat_map(|row| row.chars()).filter(|&cell| cell != '.'));
        colors
    }

    /// Sets the target to the [color with this label](Self::color_labeled).
    ///
    /// Any other label is a further color. It is refused if it could be another word for a color that has no name.
    pub fn set_target(&mut self, label: &str) -> Result<(), UnknownName> {
        let label = label.trim();
        let new_character = label.trim_end_matches('\u{fe0f}').parse().ok().filter(|&color| !self.has_color(color));
        self.target = Some(match self.color_labeled(label).or(new_character) {
            Some(color) => color,
            None => self.add_color(label)?,
        });
        Ok(())
    }

    /// As [`set_target`](Self::set_target), for a target that is written beside the rows. There a color's own character
    /// comes first, so that a board reads back as it was written.
    pub fn set_written_target(&mut self, label: &str) -> Result<(), UnknownName> {
        self.target = label.parse().ok().filter(|&color| self.has_color(color));
        if self.target.is_some() { Ok(()) } else { self.set_target(label) }
    }

    fn add_color(&mut self, name: &str) -> Result<char, UnknownName> {
        let used = self.cell_colors();
        let is_named = |color| self.palette.get(color).is_some_and(|swatch| swatch.name.is_some());
        let is_number = name.parse::<u32>().is_ok() && used.iter().all(|color| is_named(color) || color.is_numeric());
        let is_free =
            |color: &char| color.is_alphanumeric() && !used.contains(color) && !self.palette.contains_key(color);
        match name.chars().take(1).chain('a'..).find(is_free) {
            Some(color) if !name.is_empty() && (is_number || used.iter().all(is_named)) => {
                self.palette.insert(color, Swatch::new(Some(name.into()), None));
                Ok(color)
            }
            _ => {
                let labels: Vec<String> = used.iter().take(16).map(|&color| self.label(color)).collect();
                let choices: Vec<&str> = labels.iter().map(String::as_str).chain(["a new character"]).collect();
                Err(UnknownName::new("color", name, &choices))
            }
        }
    }

    /// What the user calls `color`: its name in the palette, or else the character itself.
    pub fn label(&self, color: char) -> String {
        self.palette.get(&color).and_then(|swatch| swatch.name.clone()).unwrap_or_else(|| color.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn target(row: &str, names: &[(char, &str)], label: &str) -> Result<char, String> {
        let mut board = Board::new([row]);
        board.palette.extend(names.iter().map(|&(color, name)| (color, Swatch::new(Some(name.into()), None))));
        board.set_target(label).map(|()| board.target.unwrap()).map_err(|error| error.to_string())
    }

    #[test]
    fn a_target_is_a_name_or_a_character() {
        let names = [('t', "teal"), ('a', "amber")];
        assert_eq!(["Teal", " a ", "z", "tan"].map(|label| target("ta", &names, label)), ['t', 'a', 'z', 'b'].map(Ok));
        assert_eq!(target("12", &[('1', "10"), ('2', "1")], "1"), Ok('2'));
    }

    #[test]
    fn a_number_finds_its_color_however_it_is_padded() {
        let names = [('6', "28"), ('x', "06"), ('g', "Grey")];
        assert_eq!(
            ["6", "06", "28", "gray", "01"].map(|label| target("6xg1", &names, label)),
            ['x', 'x', '6', 'g', '1'].map(Ok)
        );
        assert_eq!(target("61", &names[..1], "6"), Ok('a'));
    }

    #[test]
    fn a_shade_finds_the_color_that_is_clearly_nearest() {
        let mut board = Board::new(["abc"]);
        let shades = [('a', [91, 191, 186]), ('b', [145, 178, 209]), ('c', [236, 176, 97])];
        board.palette.extend(shades.map(|(color, shade)| (color, Swatch::new(None, Some(shade)))));
        let found =
            ["#5bbfba", "#60bcbd", "rgb(230, 180, 105)", "#78b9c5", "#202020"].map(|label| board.color_labeled(label));
        assert_eq!(found, [Some('a'), Some('a'), Some('c'), None, None]);
    }

    #[test]
    fn a_word_that_may_mean_an_unnamed_color_is_refused() {
        let refusal = r#""red" is not a known color: use a, r or a new character"#;
        assert_eq!(target("ar", &[], "red"), Err(refusal.into()));
        assert_eq!(target("RG", &[], "red"), Ok('R'));
    }
}
