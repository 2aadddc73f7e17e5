//! Color Flood games, in every style that we could think of.

use fastrand::Rng;

use super::page::{self, BLACK, WHITE, ink};
use super::{Canvas, Color, Rect, Shot, between, chance, mix, palette};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finish {
    Flat,
    Shaded,
    /// A bead with a highlight.
    Glossy,
    Beveled,
    Outlined,
    /// Each color has its own symbol.
    Symbols,
    /// Each color has its own stripes.
    Striped,
    Grainy,
    /// The flooded cells have a dot.
    Marked,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Buttons {
    None,
    Round,
    /// Like cells, in line with the columns and one row away.
    Below,
    Beside,
}

#[derive(Clone, Debug)]
pub struct Style {
    pub seed: u64,
    pub rows: usize,
    pub cols: usize,
    pub colors: Vec<Color>,
    /// The share of the board that has been flooded.
    pub played: f32,
    pub pitch: [f32; 2],
    pub gap: f32,
    pub radius: f32,
    pub finish: Finish,
    pub page: Color,
    /// The color and width of a panel behind the cells.
    pub frame: Option<(Color, f32)>,
    /// Left, top, right and bottom.
    pub margins: [f32; 4],
    pub buttons: Buttons,
    pub pointer: bool,
}

impl Style {
    /// A fresh board of flat cells on a white page.
    pub fn plain(seed: u64, rows: usize, cols: usize, colors: usize) -> Self {
        Self {
            seed,
            rows,
            cols,
            colors: palette(&mut Rng::with_seed(seed), colors),
            played: 0.0,
            pitch: [30.0; 2],
            gap: 0.0,
            radius: 0.0,
            finish: Finish::Flat,
            page: WHITE,
            frame: None,
            margins: [47.0, 83.0, 52.0, 100.0],
            buttons: Buttons::None,
            pointer: false,
        }
    }

    pub fn random(seed: u64) -> Self {
        use Finish::*;
        let random = &mut Rng::with_seed(!seed);
        let rows = random.usize(5..=26);
        let cols = if chance(random, 0.7) { rows } else { random.usize((rows * 2 / 3).max(5)..=rows * 3 / 2) };
        let mut colors = Self::plain(seed, rows, cols, random.usize(3..=9)).colors;
        let page =
            random.choice([WHITE, [243.0; 3], [18.0; 3], BLACK, [250.0, 235.0, 245.0], [47.0, 79.0, 99.0]]).unwrap();
        let pitch = (between(random, 300.0, 640.0) / rows.max(cols) as f32).max(16.0);
        let gap = random.choice([0.0, 0.0, 0.0, 1.0, 2.0, 0.12 * pitch, 0.25 * pitch]).unwrap();
        let frame = chance(random, 0.35)
            .then(|| (mix(page, ink(page), between(random, 0.3, 1.0)), between(random, 1.0, pitch)));
        // No game would show cells that cannot be seen.
        let behind = frame.map_or(page, |frame| frame.0);
        let unlike =
            |one: &Color, other: Color, by: f32| (0..3).any(|channel| (one[channel] - other[channel]).abs() > by);
        colors.retain(|color| unlike(color, behind, 30.0));
        if colors.len() < 3 {
            return Self::random(seed + (1 << 32));
        }
        if frame.is_some() && chance(random, 0.3) && colors.iter().all(|color| unlike(color, page, 50.0)) {
            colors[0] = page;
        }
        let tight = chance(random, 0.1);
        Self {
            seed,
            rows,
            cols,
            colors,
            played: if chance(random, 0.5) { 0.0 } else { between(random, 0.1, if rows < 9 { 0.5 } else { 0.85 }) },
            pitch: [pitch, if chance(random, 0.1) { pitch * between(random, 0.8, 1.3) } else { pitch }],
            gap,
            radius: if gap > 0.0 { random.choice([0.0, 0.0, 0.15, 0.25, 0.5]).unwrap() * pitch } else { 0.0 },
            finish: random
                .choice([Flat, Flat, Flat, Shaded, Beveled, Outlined, Symbols, Striped, Grainy, Marked])
                .unwrap(),
            page,
            frame,
            margins: [300.0, 200.0, 300.0, 300.0].map(|most| if tight { 0.0 } else { between(random, 4.0, most) }),
            buttons: random.choice([Buttons::None, Buttons::Round, Buttons::Below, Buttons::Beside]).unwrap(),
            pointer: chance(random, 0.2),
        }
    }

    pub fn draw(&self) -> Shot {
        self.draw_with(|random| self.play(random))
    }

    /// Draws these rows of digits, each the number of a color. A letter from `a` on is a color too, on a flooded cell.
    pub fn draw_rows(&self, rows: &[impl AsRef<str>]) -> Shot {
        let each =
            |row: &str| row.bytes().map(|cell| usize::from(cell - if cell < b'a' { b'0' } else { b'a' })).collect();
        let cells = rows.iter().map(|row| each(row.as_ref())).collect();
        let flooded = rows.iter().map(|row| row.as_ref().bytes().map(|cell| cell >= b'a').collect()).collect();
        self.draw_with(|_| (cells, flooded))
    }

    fn draw_with(&self, deal: impl FnOnce(&mut Rng) -> (Vec<Vec<usize>>, Vec<Vec<bool>>)) -> Shot {
        let random = &mut Rng::with_seed(self.seed);
        let ([left, top, right, bottom], [wide, high]) = (self.margins, self.pitch);
        let board = Rect::new(left, top, wide * self.cols as f32, high * self.rows as f32);
        let mut canvas = page::blank(random, left + board.width + right, top + board.height + bottom, self.page);
        let rim = self.frame.map_or(0.0, |frame| frame.1);
        let (size, clearance) = (between(random, 10.0, 36.0), rim + between(random, 4.0, 30.0));
        page::text(
            &mut canvas,
            random,
            Rect::new(left, top - clearance - size, 0.7 * board.width, size),
            ink(self.page),
        );
        if let Some((color, width)) = self.frame {
            canvas.fill(board.grown(width).snapped(), self.radius.min(width), color);
        }
        let (cells, flooded) = deal(random);
        let place = |row: f32, col: f32| {
            Rect::new(left + col * wide, top + row * high, wide, high).grown(-self.gap / 2.0).snapped()
        };
        for (row, col) in (0..self.rows).flat_map(|row| (0..self.cols).map(move |col| (row, col))) {
            self.draw_cell(&mut canvas, random, place(row as f32, col as f32), cells[row][col], flooded[row][col]);
        }
        for (index, &color) in self.colors.iter().enumerate() {
            let at = index as f32;
            let round = Rect::new(left + 56.0 * at, top + board.height + clearance, 44.0, 44.0);
            let beside = Rect::new(
                left + board.width + clearance + 54.0 * (at % 2.0),
                top + 54.0 * (at / 2.0).floor(),
                48.0,
                48.0,
            );
            match self.buttons {
                Buttons::None => {}
                Buttons::Round => canvas.fill(round, 22.0, color),
                Buttons::Below => self.draw_cell(&mut canvas, random, place(self.rows as f32 + 1.0, at), index, false),
                Buttons::Beside => canvas.fill(beside, 0.0, color),
            }
        }
        if self.pointer {
            let tip = [left + board.width * random.f32(), top + board.height * random.f32()];
            page::pointer(&mut canvas, Rect::new(tip[0], tip[1], 11.0, 17.0));
        }
        Shot { canvas, cells: cells.into_iter().map(|row| row.into_iter().map(Some).collect()).collect(), board }
    }

    /// A random board after random moves, and which of its cells are flooded.
    fn play(&self, random: &mut Rng) -> (Vec<Vec<usize>>, Vec<Vec<bool>>) {
        let (rows, cols, colors) = (self.rows, self.cols, self.colors.len());
        let mut cells: Vec<Vec<_>> = (0..rows).map(|_| (0..cols).map(|_| random.usize(..colors)).collect()).collect();
        let mut last = None;
        loop {
            let (mut flooded, mut region, mut open) =
                (vec![vec![false; cols]; rows], Vec::new(), vec![(0usize, 0usize)]);
            while let Some((row, col)) = open.pop() {
                if row < rows && col < cols && cells[row][col] == cells[0][0] && !flooded[row][col] {
                    flooded[row][col] = true;
                    region.push((row, col));
                    open.extend([
                        (row + 1, col),
                        (row, col + 1),
                        (row.wrapping_sub(1), col),
                        (row, col.wrapping_sub(1)),
                    ]);
                }
            }
            if region.len() as f32 > self.played * (rows * cols) as f32 {
                return last.unwrap_or((cells, flooded));
            }
            last = Some((cells.clone(), flooded));
            let color = random.usize(..colors);
            region.into_iter().for_each(|(row, col)| cells[row][col] = color);
        }
    }

    fn draw_cell(&self, canvas: &mut Canvas, random: &mut Rng, place: Rect, number: usize, flooded: bool) {
        let color = self.colors[number];
        canvas.shade(place, self.radius, |x, y| {
            let (dx, dy) = ((x - 0.5).abs(), (y - 0.5).abs());
            let symbols = [
                dx.hypot(dy) < 0.22,
                dx.max(dy) < 0.25 && dx.min(dy) < 0.06,
                dx + dy < 0.27,
                dy < 0.05 && dx < 0.3,
                dx < (y - 0.28) / 2.0 && y < 0.72,
            ];
            match self.finish {
                Finish::Shaded => mix(mix(color, WHITE, 0.25), mix(color, BLACK, 0.15), y),
                Finish::Glossy => {
                    let far = (x - 0.3).hypot(y - 0.3);
                    mix(mix(color, WHITE, (0.8 - 1.5 * far).max(0.0)), BLACK, (0.75 * far - 0.4).max(0.0))
                }
                Finish::Beveled if dx.max(dy) > 0.39 => mix(color, if x + y < 1.0 { WHITE } else { BLACK }, 0.35),
                Finish::Outlined if dx.max(dy) > 0.44 => mix(color, BLACK, 0.4),
                Finish::Symbols if symbols[number % symbols.len()] => ink(color),
                Finish::Striped if ([x, y, x + y][number % 3] * 4.0).fract() < 0.5 => mix(color, BLACK, 0.2),
                Finish::Grainy => mix(color, ink(color), 0.15 * random.f32()),
                Finish::Marked if flooded && dx.hypot(dy) < 0.15 => ink(color),
                _ => color,
            }
        });
    }
}
