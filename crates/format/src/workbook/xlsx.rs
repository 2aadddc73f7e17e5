//! The sheets of an Office Open XML workbook.

use std::collections::HashMap;

use super::Sheet;
use super::cells::Cells;
use super::package::Package;
use crate::xml::{Element, Step, walk};
use floodq_common::colors::{Rgb, code_shade};

pub(super) const MAIN_PART: &str = "xl/workbook.xml";

pub(super) fn sheets(package: &mut Package) -> Result<Vec<Sheet>, String> {
    let paths: HashMap<_, _> =
        pairs(&package.part("xl/_rels/workbook.xml.rels")?, "Id", "Target")?.into_iter().collect();
    let (strings, fills) = (shared_strings(package)?, fills(package)?);
    let mut sheets = Vec::new();
    for (name, id) in pairs(&package.part(MAIN_PART)?, "name", "id")? {
        let path =
            paths.get(&id).map(|path| path.strip_prefix('/').map_or_else(|| format!("xl/{path}"), str::to_owned));
        let path = path.filter(|path| package.has(path)).ok_or("the workbook lacks one of its sheets")?;
        sheets.extend(cells(package, &path, &strings, &fills)?.into_sheet(&name, &mut package.budget)?);
    }
    Ok(sheets)
}

/// The values of two attributes, for each element that has both.
fn pairs(xml: &str, first: &str, second: &str) -> Result<Vec<(String, String)>, String> {
    let mut pairs = Vec::new();
    walk(xml, &mut |step, element, _| {
        if let (Step::Open, Some(first), Some(second)) = (step, element.get(first), element.get(second)) {
            pairs.push((first.to_owned(), second.to_owned()));
        }
        Ok(())
    })?;
    Ok(pairs)
}

fn is_inside(around: &[Element], name: &str) -> bool {
    around.iter().any(|element| element.name == name)
}

fn shared_strings(package: &mut Package) -> Result<Vec<String>, String> {
    let mut strings: Vec<String> = Vec::new();
    walk(&package.part("xl/sharedStrings.xml")?, &mut |step, element, around| {
        match (step, element.name.as_str(), strings.last_mut()) {
            (Step::Open, "si", _) => strings.push(String::new()),
            // `rPh` holds a phonetic reading.
            (Step::Text(text), "t", Some(string)) if !is_inside(around, "rPh") => string.push_str(text),
            _ => {}
        }
        Ok(())
    })?;
    Ok(strings)
}

/// The fill of each cell style. One that cannot be told is an error, if a cell has it.
type Fill = Result<Option<Rgb>, &'static str>;

fn fills(package: &mut Package) -> Result<Vec<Fill>, String> {
    let theme = theme(package)?;
    let (mut fills, mut styles) = (Vec::<Fill>::new(), Vec::new());
    walk(&package.part("xl/styles.xml")?, &mut |step, element, around| {
        let is_solid = around.last().is_some_and(|pattern| pattern.get("patternType") == Some("solid"));
        match (step, element.name.as_str(), fills.last_mut().filter(|_| is_inside(around, "fills"))) {
            (Step::Open, "fill", _) if is_inside(around, "fills") => fills.push(Ok(None)),
            (Step::Open, "fgColor", Some(fill)) if is_solid => {
                *fill = shade(element, &theme).map(Some).ok_or("an indexed color")
            }
            (Step::Open, "fgColor" | "gradientFill", Some(fill))
                if around.last().and_then(|pattern| pattern.get("patternType")) != Some("none") =>
            {
                *fill = Err("a pattern or a gradient");
            }
            (Step::Open, "xf", _) if is_inside(around, "cellXfs") => styles.push(element.number("fillId")),
            _ => {}
        }
        Ok(())
    })?;
    Ok(styles.into_iter().map(|fill| fill.and_then(|fill| fills.get(fill).copied()).unwrap_or(Ok(None))).collect())
}

/// The theme's colors, in the order that styles number them.
fn theme(package: &mut Package) -> Result<Vec<Option<Rgb>>, String> {
    let mut shades = Vec::new();
    walk(&package.part("xl/theme/theme1.xml")?, &mut |step, element, around| {
        if step == Step::Open && around.iter().nth_back(1).is_some_and(|scheme| scheme.name == "clrScheme") {
            shades.push(
                element.get("lastClr").or(element.get("val")).and_then(|digits| code_shade(&format!("#{digits}"))),
            );
        }
        Ok(())
    })?;
    // The theme lists each dark color before its light one, and styles count them the other way.
    shades.chunks_mut(2).take(2).for_each(<[_]>::reverse);
    Ok(shades)
}

fn shade(color: &Element, theme: &[Option<Rgb>]) -> Option<Rgb> {
    let own = || code_shade(&format!("#{}", color.get("rgb").and_then(|argb| argb.get(argb.len().checked_sub(6)?..))?));
    // The indexed palette starts with these eight, twice.
    let indexed = || {
        let basic = ["#000", "#fff", "#f00", "#0f0", "#00f", "#ff0", "#f0f", "#0ff"];
        code_shade(basic[color.number("indexed").filter(|&index| index < 16)? % 8])
    };
    let shade = own().or_else(|| *theme.get(color.number("theme")?)?).or_else(indexed)?;
    // A tint mixes in white, or black if it is negative.
    let tint: f32 = color.get("tint").and_then(|tint| tint.parse().ok()).unwrap_or(0.0);
    Some(shade.map(|level| (f32::from(level) * (1.0 - tint.abs()) + 255.0 * tint.max(0.0)).round() as u8))
}

fn cells(package: &mut Package, path: &str, strings: &[String], fills: &[Fill]) -> Result<Cells, String> {
    let (mut cells, mut value) = (Cells::default(), String::new());
    // The row, from 1, and the next column, from 0.
    let (mut row, mut col) = (0usize, 0usize);
    walk(&package.part(path)?, &mut |step, element, around| {
        match (step, element.name.as_str()) {
            (Step::Open, "row") => {
                row = element.number("r").unwrap_or(row.saturating_add(1));
                col = 0;
            }
            (Step::Open, "c") => value.clear(),
            (Step::Text(text), "v" | "t") if !is_inside(around, "rPh") => value.push_str(text),
            (Step::Close, "c") if is_inside(around, "sheetData") => {
                col = element.get("r").and_then(column).unwrap_or(col);
                let text = match element.get("t") {
                    Some("s") => {
                        value.parse().ok().and_then(|at: usize| strings.get(at)).ok_or("a cell's text is missing")?
                    }
                    _ => &value,
                };
                let fill = match fills.get(element.number("s").unwrap_or(0)).copied().unwrap_or(Ok(None)) {
                    Err(kind) if text.is_empty() => {
                        return Err(format!("a cell in row {row} is filled with {kind}: give it a plain color"));
                    }
                    fill => fill.unwrap_or(None),
                };
                cells.add((row.saturating_sub(1), col), text, fill, &mut package.budget)?;
                col += 1;
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(cells)
}

/// The column of a reference such as `AB12`, from 0.
fn column(reference: &str) -> Option<usize> {
    let letters = reference.bytes().take(3).take_while(u8::is_ascii_uppercase);
    letters.fold(0usize, |col, letter| 26 * col + usize::from(letter - b'A') + 1).checked_sub(1)
}
