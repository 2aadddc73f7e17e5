//! `floodq generate`: seeded boards with their true quota.

use std::io;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use floodq_common::{Lattice, Puzzle, Rules, Start};
use floodq_format::{Format, Writer};
use floodq_levels::{self as levels, Flaw, GenerateError, Level, Recipe, Sizes, Span, Style, Symmetry};
use serde::Serialize;

use super::usage::usage;
use crate::input::one_of;
use crate::output::{ForceArg, Limits, Threads, json_line, progress, write_out};

/// The longer side of a thumbnail.
const THUMBNAIL_PIXELS: f32 = 320.0;

#[derive(clap::Args)]
pub struct Generate {
    /// Rows and columns, one number for a square, or sizes that grow, as in 6..14 [default: 14x14, and 7x8 for two players]
    #[arg(long, value_name = "ROWSxCOLS")]
    size: Option<Sizes>,
    /// How many colors. A range grows from the first board to the last [default: the palette's, or 6, and 4 for shapes]
    #[arg(long, value_name = "N|MIN..MAX")]
    colors: Option<Span<usize>>,
    /// The colors: names, codes or both, as in teal,#f4a261,sea=#5bbfba
    #[arg(long, value_name = "COLORS", value_delimiter = ',')]
    palette: Vec<String>,
    /// Which regions a move may recolor. two-player deals boards as Filler does [default: free on triangles, else fixed]
    #[arg(long, value_parser = one_of(Rules::ALL, Rules::name), ignore_case = true)]
    rules: Option<Rules>,
    /// The shape of the cells [default: squares]
    #[arg(long, value_parser = one_of(Lattice::ALL, Lattice::name), ignore_case = true)]
    lattice: Option<Lattice>,
    /// Where fixed rules flood from: ROW,COL, center, a corner such as top-right, or best [default: 0,0]
    #[arg(long, value_name = "START")]
    start: Option<Start>,
    /// The color that each board must end in, such as a
    #[arg(long, value_name = "COLOR")]
    target: Option<String>,
    /// The chance that a cell, or a ring of a shape, is blank, such as 0.1
    #[arg(long, value_name = "CHANCE", default_value = "0", value_parser = parse_chance)]
    blanks: f64,
    /// noise: random cells. shapes: bands, rings, blobs and motifs
    #[arg(long, default_value = "noise", value_parser = one_of(Style::ALL, Style::name), ignore_case = true)]
    style: Style,
    /// mirror swaps left and right, and flip top and bottom [default: none for noise, and any but flip for shapes]
    #[arg(long, value_parser = one_of(Symmetry::ALL, Symmetry::name), ignore_case = true)]
    symmetry: Option<Symmetry>,
    /// How many regions a board has
    #[arg(long, value_name = "N|MIN..MAX")]
    regions: Option<Span<usize>>,
    /// How many boards to make
    #[arg(long, short = 'n', value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    count: u64,
    /// A number or a date. The same seed gives the same boards [default: a random one, shown in each board's name]
    #[arg(long, value_name = "N|YYYY-MM-DD", value_parser = levels::parse_seed)]
    seed: Option<u64>,
    /// The fewest moves that a board needs
    #[arg(long, value_name = "N|MIN..MAX")]
    optimum: Option<Span<usize>>,
    /// A board's difficulty, from 0 to 1, as `floodq rate` gives it
    #[arg(long, value_name = "MIN..MAX")]
    difficulty: Option<Span<f64>>,
    /// Give up after this many unfit boards in a row, or when the time limit passes without a fit one
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = clap::value_parser!(u64).range(1..))]
    tries: u64,
    /// Moves to allow beyond the optimum
    #[arg(long, value_name = "N", default_value_t = 0)]
    spare: u16,
    /// Do not solve the boards, and write no quota
    #[arg(long, conflicts_with_all = ["optimum", "spare", "difficulty", "pack"])]
    no_quota: bool,
    /// The format to write
    #[arg(long, value_name = "FORMAT", default_value = "native", value_parser = one_of(Format::WRITABLE, Format::name))]
    to: Format,
    /// Print one JSON board a line, as --to json does
    #[arg(long, conflicts_with = "to")]
    json: bool,
    /// Print a level pack: JSON lines in rising difficulty, no two alike, each with an id, stars and a solution
    #[arg(long, conflicts_with = "to")]
    pack: bool,
    /// Draw each level of a pack in FOLDER/ID.png
    #[arg(long, value_name = "FOLDER", requires = "pack")]
    thumbnails: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArg,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    threads: Threads,
}

impl Generate {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let (solver, wanted) = (self.limits.solver().threads(self.threads.count()), self.count);
        if let Some(folder) = &self.thumbnails {
            std::fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
        }
        let mut writer = Writer::new(io::stdout(), if self.json { Format::Json } else { self.to });
        let mut written = Ok(());
        let made = progress::counting(Box::new(move || Some(wanted)), |meter| {
            levels::generate(&solver, &self.recipe(), |level| {
                meter.count_one();
                written = meter.progress().suspend(|| {
                    warn_if_unproven(&level);
                    if self.pack { self.print_level(&level) } else { Ok(writer.write(&level.board)?) }
                });
                if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })
        });
        written?;
        writer.finish()?;
        made.map_err(Self::explain)?;
        Ok(ExitCode::SUCCESS)
    }

    fn recipe(&self) -> Recipe {
        Recipe {
            size: self.size,
            colors: self.colors,
            palette: self.palette.clone(),
            rules: self.rules,
            lattice: self.lattice,
            start: self.start,
            target: self.target.clone(),
            blanks: self.blanks,
            style: self.style,
            symmetry: self.symmetry,
            regions: self.regions,
            optimum: self.optimum,
            difficulty: self.difficulty,
            count: self.count,
            seed: self.seed.unwrap_or_else(|| fastrand::u64(..1_000_000_000)),
            tries: self.tries,
            spare: self.spare,
            no_quota: self.no_quota,
            pack: self.pack,
        }
    }

    fn print_level(&self, level: &Level) -> anyhow::Result<()> {
        #[derive(Serialize)]
        struct PackLine<'a> {
            #[serde(flatten)]
            level: &'a Level,
            #[serde(skip_serializing_if = "Option::is_none")]
            thumbnail: Option<String>,
        }
        let path = self.thumbnails.as_ref().zip(level.id.as_ref()).map(|(folder, id)| folder.join(format!("{id}.png")));
        if let Some(path) = &path {
            self.force.files(&[]).save(&floodq_render::board(&Puzzle::new(&level.board)?, THUMBNAIL_PIXELS), path)?;
        }
        let mut line = Vec::new();
        json_line(&mut line, &PackLine { level, thumbnail: path.map(|path| path.display().to_string()) });
        Ok(write_out(line)?)
    }

    /// The error in terms of flags.
    fn explain(error: GenerateError) -> anyhow::Error {
        match error {
            GenerateError::Setting { setting, cause, .. } => {
                usage(&format!("--{}", setting.replace('_', "-")), cause).into()
            }
            GenerateError::GaveUp { report, flaw, .. } => {
                let cure = match flaw {
                    Flaw::TooLong => "a smaller board or fewer colors",
                    Flaw::TooShort => "a larger board or more colors",
                    Flaw::Unproven => "a longer --time-limit",
                    Flaw::Unplayable => "fewer blanks or free rules",
                    Flaw::Regions => "a wider range of --regions",
                    Flaw::Difficulty => "a wider range of --difficulty",
                    Flaw::Repeated => "a larger board or a smaller --count",
                    _ => "a larger board or fewer colors",
                };
                anyhow!("{report}. Try {cure}, or raise --tries and --time-limit")
            }
            other => other.into(),
        }
    }
}

fn warn_if_unproven(level: &Level) {
    if let Some((lower_bound, length)) = level.lower_bound.zip(level.length).filter(|(bound, length)| bound < length) {
        anstream::eprintln!(
            "floodq: warning: the next board has no quota: the limits ended its search with the optimum between \
             {lower_bound} and {length}"
        );
    }
}

fn parse_chance(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|chance| (0.0..1.0).contains(chance)).ok_or("write a number from 0 to below 1")
}
