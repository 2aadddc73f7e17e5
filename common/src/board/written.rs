//! A board that has not been checked.

use std::collections::{BTreeMap, BTreeSet};

use super::{Rules, Start, Swatch};
use crate::names::UnknownName;
use crate::topology::{Cell, Lattice};

/// A board as it was written, not yet checked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Board {
    /// One string a row and one character a cell. `.` is a blank cell.
    pub rows: Vec<String>,
    /// By default `free` on triangles, else `fixed`.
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

    /// The rules given, or those that the lattice implies.
    pub fn rules_or_default(&self) -> Rules {
        self.rules.unwrap_or(if self.lattice == Some(Lattice::Triangles) { Rules::Free } else { Rules::Fixed })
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

    /// Sets the target to the color with this character, or with this name or shade in the palette.
    ///
    /// Any other label is a further color. It is refused if it could be another word for a color that has no name.
    pub fn set_target(&mut self, label: &str) -> Result<(), UnknownName> {
        let label = label.trim();
        let is_label = |text: &Option<String>| text.as_ref().is_some_and(|text| text.eq_ignore_ascii_case(label));
        let in_palette = |matches: &dyn Fn(&Swatch) -> bool| {
            self.palette.iter().find(|(_, swatch)| matches(swatch)).map(|(&color, _)| color)
        };
        // An emoji's variation selector is no part of its cell.
        let character = label.trim_end_matches('\u{fe0f}').parse::<char>().ok();
        let on_board = character.filter(|&color| self.rows.iter().any(|row| row.contains(color)));
        // A name comes before a character: in a table of numbers, the cell "1" may be written with any character.
        let known = in_palette(&|swatch| swatch.name.as_deref() == Some(label))
            .or(on_board)
            .or_else(|| in_palette(&|swatch| is_label(&swatch.name) || is_label(&swatch.rgb)));
        self.target = Some(known.or(character).map_or_else(|| self.add_color(label), Ok)?);
        Ok(())
    }

    fn add_color(&mut self, name: &str) -> Result<char, UnknownName> {
        let used: BTreeSet<char> = self.rows.iter().flat_map(|row| row.chars()).filter(|&cell| cell != '.').collect();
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

    /// Whether a worker of the first release reads this board as we do. It ignores fields that it does not know.
    pub fn first_release_can_solve(&self) -> bool {
        let has_new_field = self.target.is_some() || self.has_best_start() || !self.edges.is_empty();
        !has_new_field && matches!(self.lattice_or_default(), Lattice::Squares | Lattice::Triangles)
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
    fn a_word_that_may_mean_an_unnamed_color_is_refused() {
        let refusal = r#""red" is not a known color: use G, R or a new character"#;
        assert_eq!(target("RG", &[], "red"), Err(refusal.into()));
    }
}
