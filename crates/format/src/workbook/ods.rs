//! The sheets of an OpenDocument workbook.

use std::collections::HashMap;

use super::Sheet;
use super::cells::Cells;
use super::package::{Budget, Package};
use crate::xml::{Element, Step, walk};
use floodq_common::colors::{Rgb, code_shade};

/// No sheet has more columns.
const MAX_COLUMNS: usize = 16_384;

#[derive(Default)]
struct Workbook {
    /// By the name of a cell style.
    fills: HashMap<String, Option<Rgb>>,
    sheets: Vec<Sheet>,
    cells: Cells,
    /// The fill of each column's cells that have no style of their own.
    column_fills: Vec<Option<Rgb>>,
    /// How many columns there are up to the last with such a fill.
    filled_columns: usize,
    row: usize,
    col: usize,
    text: String,
}

pub(super) fn sheets(package: &mut Package) -> Result<Vec<Sheet>, String> {
    let mut workbook = Workbook::default();
    for path in ["styles.xml", "content.xml"] {
        walk(&package.part(path)?, &mut |step, element, around| {
            workbook.visit(step, element, around, &mut package.budget)
        })?;
    }
    Ok(workbook.sheets)
}

impl Workbook {
    /// `None` if `element` names no style in this attribute.
    fn fill(&self, element: &Element, attribute: &str) -> Option<Option<Rgb>> {
        element.get(attribute).map(|style| self.fills.get(style).copied().flatten())
    }

    fn visit(&mut self, step: Step, element: &Element, around: &[Element], budget: &mut Budget) -> Result<(), String> {
        let is_inside = |name: &str| around.iter().any(|element| element.name == name);
        let repeats = |element: &Element, attribute: &str| element.number(attribute).unwrap_or(1).max(1);
        match (step, element.name.as_str(), around.last()) {
            (Step::Open, "style", _) if element.get("family") == Some("table-cell") => {
                let inherited = self.fill(element, "parent-style-name").flatten();
                self.fills.insert(element.get("name").unwrap_or_default().to_owned(), inherited);
            }
            (Step::Open, "table-cell-properties", Some(style)) => {
                if let Some((name, color)) = style.get("name").zip(element.get("background-color")) {
                    self.fills.insert(name.to_owned(), code_shade(color));
                }
            }
            (Step::Open, "table-column", _) => {
                let count = repeats(element, "number-columns-repeated").min(MAX_COLUMNS - self.column_fills.len());
                budget.spend(count / 16)?;
                let fill = self.fill(element, "default-cell-style-name").flatten();
                self.column_fills.extend(std::iter::repeat_n(fill, count));
                self.filled_columns = fill.map_or(self.filled_columns, |_| self.column_fills.len());
            }
            (Step::Text(text), _, _) if (element.name == "p" || is_inside("p")) && !is_inside("annotation") => {
                self.text += text
            }
            (Step::Open, "s" | "p", _) if !self.text.is_empty() => self.text.push(' '),
            (Step::Open, "table-cell" | "covered-table-cell", _) => self.text.clear(),
            (Step::Close, "table-cell" | "covered-table-cell", Some(row)) => {
                let own_fill = self.fill(element, "style-name").or(self.fill(row, "default-cell-style-name"));
                let end = self.col.saturating_add(repeats(element, "number-columns-repeated")).min(MAX_COLUMNS);
                let text = if self.text.is_empty() { element.get("value").unwrap_or_default() } else { &self.text };
                // Most rows end in thousands of empty cells.
                let last_used = match own_fill {
                    _ if !text.is_empty() => end,
                    Some(fill) => fill.map_or(0, |_| end),
                    None => end.min(self.filled_columns),
                };
                budget.spend(last_used.saturating_sub(self.col))?;
                for col in self.col..last_used {
                    let fill = own_fill.unwrap_or_else(|| self.column_fills.get(col).copied().flatten());
                    let count =
                        if text.is_empty() && fill.is_none() { 0 } else { repeats(row, "number-rows-repeated") };
                    (self.row..self.row.saturating_add(count))
                        .try_for_each(|row| self.cells.add((row, col), text, fill, budget))?;
                }
                self.col = end;
            }
            (Step::Close, "table-row", _) => {
                self.row = self.row.saturating_add(repeats(element, "number-rows-repeated"));
                self.col = 0;
            }
            (Step::Close, "table", _) => {
                self.sheets.extend(
                    std::mem::take(&mut self.cells).into_sheet(element.get("name").unwrap_or_default(), budget)?,
                );
                self.column_fills.clear();
                self.filled_columns = 0;
                self.row = 0;
            }
            _ => {}
        }
        Ok(())
    }
}
