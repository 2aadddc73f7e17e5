//! Times the reading of phone screenshots, from the file's bytes to the board.
//!
//! `picture-speed` draws its own, of 3 megapixels. `picture-speed FILE...` times those files instead.
//! `picture-speed --examples DIR` writes the small pictures that come with floodq.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../crates/vision/tests/vision/paint/mod.rs"]
mod paint;

use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use floodq_vision::{self as vision, Hints, Picture};
use image::ImageFormat;

use self::paint::Canvas;
use self::paint::kami::{self, Screen};
use self::paint::squares::{Buttons, Finish, Style};

const TARGET: Duration = Duration::from_millis(300);
const RUNS: usize = 7;

fn main() -> Result<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let load = |path: &String| Ok((path.clone(), std::fs::read(path).with_context(|| format!("cannot read {path}"))?));
    let files = match arguments.as_slice() {
        [] => screenshots(),
        [flag, folder] if flag == "--examples" => return write_examples(Path::new(folder)).map(|()| ExitCode::SUCCESS),
        paths => paths.iter().map(load).collect::<Result<_>>()?,
    };
    println!("megapixels  decode ms  in all ms  board     picture");
    let mut slowest = Duration::ZERO;
    for (name, file) in files {
        let (picture, decoding) = timed(|| Picture::decode(&file));
        let picture = picture.with_context(|| format!("cannot read {name}"))?;
        let (reading, whole) = timed(|| vision::read(&file, &Hints::default()));
        let board = reading.map_or("none".into(), |reading| reading.geometry.size().to_string());
        let megapixels = f64::from(picture.width()) * f64::from(picture.height()) / 1e6;
        println!("{megapixels:10.1} {:10} {:10}  {board:9} {name}", decoding.as_millis(), whole.as_millis());
        slowest = slowest.max(whole);
    }
    println!("slowest: {} ms, {:.2} of the target", slowest.as_millis(), slowest.div_duration_f64(TARGET));
    Ok(if slowest < TARGET { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// What `work` gives, and the median of its times.
fn timed<T>(work: impl Fn() -> T) -> (T, Duration) {
    let mut runs = [(); RUNS].map(|()| {
        let start = Instant::now();
        (work(), start.elapsed())
    });
    runs.sort_by_key(|run| run.1);
    runs.into_iter().nth(RUNS / 2).expect("there are runs")
}

/// A Color Flood game on a screen of 1170x2532 pixels, times `scale`.
fn phone(side: usize, finish: Finish, played: f32, scale: f32) -> Canvas {
    let colors = [[229, 72, 66], [250, 190, 60], [76, 175, 110], [66, 135, 230], [150, 90, 200], [245, 160, 190]];
    let style = Style {
        colors: colors.map(|color: [u8; 3]| color.map(f32::from)).into(),
        played,
        pitch: [1080.0 * scale / side as f32; 2],
        gap: 6.0 * scale,
        radius: 12.0 * scale,
        finish,
        page: [24.0, 26.0, 33.0],
        margins: [45.0, 560.0, 45.0, 892.0].map(|margin| margin * scale),
        buttons: Buttons::Round,
        ..Style::plain(1, side, side, colors.len())
    };
    style.draw().canvas
}

fn screenshots() -> Vec<(String, Vec<u8>)> {
    let canvases = [
        ("flat", phone(14, Finish::Flat, 0.0, 1.0)),
        ("symbols-played", phone(18, Finish::Symbols, 0.6, 1.0)),
        ("striped", phone(26, Finish::Striped, 0.0, 1.0)),
        ("kami2", kami::triangles(3, 1170.0, Screen::Tall { cropped: 0.03 }).canvas),
    ];
    let files = |(name, canvas): (&str, Canvas)| {
        [(format!("{name}.png"), canvas.encoded(ImageFormat::Png)), (format!("{name}.jpg"), canvas.jpeg(85))]
    };
    canvases.into_iter().flat_map(files).collect()
}

fn write_examples(folder: &Path) -> Result<()> {
    let squares = phone(12, Finish::Flat, 0.0, 1.0 / 3.0).encoded(ImageFormat::Png);
    let triangles = kami::triangles(3, 400.0, Screen::Short).canvas.jpeg(80);
    for (name, file) in [("flood.png", squares), ("kami2.jpg", triangles)] {
        std::fs::write(folder.join(name), file)
            .with_context(|| format!("cannot write {name} in {}", folder.display()))?;
    }
    Ok(())
}
