//! What surrounds a board, and pages with no board at all.

use fastrand::Rng;

use super::{Canvas, Color, Rect, between, chance, mix, palette};

pub const BLACK: Color = [0.0; 3];
pub const WHITE: Color = [255.0; 3];

/// A color that shows on `ground`.
pub fn ink(ground: Color) -> Color {
    if ground.iter().sum::<f32>() > 380.0 { [30.0; 3] } else { [235.0; 3] }
}

/// An empty page: plain, shaded or patterned.
pub fn blank(random: &mut Rng, width: f32, height: f32, color: Color) -> Canvas {
    let mut canvas = Canvas::new(width, height, color);
    let other = mix(color, palette(random, 1)[0], 0.6);
    let checked = |x: f32, y: f32| ((x * width / 9.0) as u32 + (y * height / 9.0) as u32) % 2;
    match random.u8(..8) {
        0 => canvas.shade(canvas.area(), 0.0, |x, y| mix(color, other, (x + y) / 2.0)),
        1 => canvas.shade(canvas.area(), 0.0, |x, y| mix(color, ink(color), 0.05 * checked(x, y) as f32)),
        _ => {}
    }
    canvas
}

/// A line of blocky letters that fills `line`.
pub fn text(canvas: &mut Canvas, random: &mut Rng, line: Rect, color: Color) {
    let (height, stroke) = (line.height, (line.height / 7.0).max(1.0));
    let mut x = line.x;
    while x + height < line.x + line.width {
        let width = height * between(random, 0.4, 0.7);
        let uprights = [0.0, width - stroke].map(|at| Rect::new(x + at, line.y, stroke, height));
        let bars = [0.0, 0.5, 1.0].map(|at| Rect::new(x, line.y + at * (height - stroke), width, stroke));
        for part in uprights.into_iter().chain(bars).filter(|_| chance(random, 0.55)) {
            canvas.fill(part, stroke / 2.0, color);
        }
        x += width + height * if chance(random, 0.2) { 0.7 } else { 0.2 };
    }
}

/// A mouse pointer with its tip at the top left of `place`.
pub fn pointer(canvas: &mut Canvas, place: Rect) {
    for (inset, color) in [(0.0, BLACK), (1.0, WHITE)] {
        for row in 0..place.height as u32 {
            let width = place.width * row as f32 / place.height - 2.0 * inset;
            canvas.fill(Rect::new(place.x + inset, place.y + row as f32, width.max(0.0), 1.0), 0.0, color);
        }
    }
}

/// A page that has no board, though it may have a grid of something else.
pub fn without_board(seed: u64) -> Canvas {
    let random = &mut Rng::with_seed(seed);
    let ground = random.choice([WHITE, [240.0; 3], [24.0; 3]]).unwrap();
    let (width, height) = (between(random, 360.0, 800.0), between(random, 480.0, 800.0));
    let mut canvas = blank(random, width, height, ground);
    let (ink, colors, unit) = (ink(ground), palette(random, 6), between(random, 28.0, 56.0).round());
    let grid = |rows: u32, cols: u32, wide: f32, high: f32| {
        (0..rows * cols).map(move |index| {
            Rect::new(20.0 + (index % cols) as f32 * wide, 60.0 + (index / cols) as f32 * high, wide, high)
        })
    };
    match seed % 8 {
        // An article.
        0 => grid(30, 1, width - 40.0, unit / 2.0)
            .for_each(|line| text(&mut canvas, random, line.grown(-unit / 9.0), ink)),
        // A menu.
        1 => grid(6, 1, width - 40.0, 1.5 * unit).zip(&colors).for_each(|(button, &color)| {
            canvas.fill(button.grown(-4.0), 8.0, color);
            text(&mut canvas, random, button.grown(-unit / 2.0), ink);
        }),
        // A table.
        2 => grid(12, 5, 2.0 * unit, unit).enumerate().for_each(|(index, cell)| {
            canvas.fill(cell, 0.0, [128.0; 3]);
            canvas.fill(cell.grown(-1.0), 0.0, mix(ground, colors[0], [0.0, 0.2][index / 5 % 2]));
            text(&mut canvas, random, cell.grown(-unit / 3.0), ink);
        }),
        // A QR code.
        3 => grid(25, 25, 12.0, 12.0).filter(|_| random.bool()).for_each(|dot| canvas.fill(dot, 0.0, ink)),
        // A phone's home screen.
        4 => grid(5, 4, 80.0, 96.0).for_each(|place| {
            let icon = Rect::new(place.x + 10.0, place.y, 60.0, 60.0);
            canvas.fill(icon, 14.0, palette(random, 1)[0]);
            text(&mut canvas, random, icon.grown(-14.0), WHITE);
            text(&mut canvas, random, Rect::new(icon.x, icon.y + 66.0, 60.0, 9.0), ink);
        }),
        // A bar chart.
        5 => grid(1, 10, unit, 300.0).enumerate().for_each(|(index, bar)| {
            let top = between(random, 0.0, 280.0);
            canvas.fill(Rect::new(bar.x, bar.y + top, bar.width - 6.0, bar.height - top), 0.0, colors[index % 6]);
        }),
        // Something like a photograph.
        6 => (0..300).for_each(|_| {
            let size = between(random, 10.0, 160.0);
            let blob = Rect::new(between(random, 0.0, width), between(random, 0.0, height), size, size * 0.8);
            let tones = palette(random, 2);
            canvas.shade(blob, size, |x, y| mix(tones[0], tones[1], x * y));
        }),
        _ => canvas.shade(canvas.area(), 0.0, |_, _| [(); 3].map(|()| between(random, 0.0, 255.0))),
    }
    canvas
}
