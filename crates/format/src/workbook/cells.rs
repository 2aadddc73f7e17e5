//! The cells of one sheet, and their labels: a cell's text, or else its fill color.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::Sheet;
use super::package::Budget;
use crate::error::quote;
use floodq_common::Doubt;
use floodq_common::colors::{Rgb, hex};

/// What a cell costs of the budget, beside its text.
const CELL_BYTES: usize = 16;

#[derive(Default)]
pub(super) struct Cells {
    /// The text and fill at each row and column, from 0.
    cells: BTreeMap<(usize, usize), (String, Option<Rgb>)>,
}

impl Cells {
    pub fn add(
        &mut self,
        place: (usize, usize),
        text: &str,
        fill: Option<Rgb>,
        budget: &mut Budget,
    ) -> Result<(), String> {
        budget.spend(CELL_BYTES + text.len())?;
        if !text.trim().is_empty() || fill.is_some() {
            self.cells.insert(place, (text.trim().replace(['\n', '\r'], " "), fill));
        }
        Ok(())
    }

    /// `None` if the sheet is empty.
    pub fn into_sheet(self, name: &str, budget: &mut Budget) -> Result<Option<Sheet>, String> {
        let Some(left) = self.cells.keys().map(|place| place.1).min() else { return Ok(None) };
        let (mut csv, mut last) = (String::new(), (0, left));
        for (&(row, col), (text, fill)) in &self.cells {
            let (line_ends, commas) = (row - last.0, col - if row == last.0 { last.1 } else { left });
            budget.spend(line_ends.saturating_add(commas))?;
            csv.extend(std::iter::repeat_n('\n', line_ends).chain(std::iter::repeat_n(',', commas)));
            csv += &match fill {
                Some(fill) if text.is_empty() => hex(*fill),
                _ if text.contains([',', '"']) => format!("\"{}\"", text.replace('"', "\"\"")),
                _ => text.clone(),
            };
            last = (row, col);
        }
        Ok(Some(Sheet { name: name.to_owned(), csv: csv.into_bytes(), doubt: self.doubt() }))
    }

    /// The doubt about text and fills that do not tell the same colors.
    fn doubt(&self) -> Option<Doubt> {
        let bare_fills: HashSet<Rgb> =
            self.cells.values().filter(|cell| cell.0.is_empty()).filter_map(|cell| cell.1).collect();
        let mut fills = HashMap::new();
        let disagrees = |(_, (text, fill)): &(&(usize, usize), &(String, Option<Rgb>))| {
            let is_on_a_color = fill.is_some_and(|fill| bare_fills.contains(&fill));
            !text.is_empty() && (is_on_a_color || *fills.entry(text.clone()).or_insert(*fill) != *fill)
        };
        let (place, (text, _)) = self.cells.iter().find(disagrees)?;
        let cell = format!("the cell {} in row {}", quote(text), place.0 + 1);
        Some(Doubt::blocking(
            "fill_or_text",
            format!("{cell} was read by its text, and its fill says otherwise: keep only one"),
        ))
    }
}
