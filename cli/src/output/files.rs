//! The one writer of output files. It never replaces an input, and another program's file only with `--force`.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use floodq_render::Picture;

/// The start of a file in which its mark must stand.
const MARK_BYTES: u64 = 1024;

#[derive(Clone, Copy, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct ForceArg {
    /// Let an output replace a file that floodq did not write. An input is never replaced
    #[arg(long, help_heading = "Output")]
    pub force: bool,
}

impl ForceArg {
    /// A writer for a command that reads `inputs`.
    pub fn files(self, inputs: &[OsString]) -> Files {
        let path =
            |input: &OsString| if input == "-" { Path::new("/dev/stdin") } else { Path::new(input) }.canonicalize();
        Files { force: self.force, inputs: inputs.iter().flat_map(path).collect() }
    }
}

/// What a file holds. It may take the place only of an earlier one of its kind.
#[derive(Clone, Copy, Debug)]
pub enum Content {
    Picture,
    Proof,
}

impl Content {
    /// What floodq's own files of this kind have near their start.
    fn mark(self) -> &'static str {
        match self {
            Self::Picture => Picture::MARK,
            Self::Proof => r#"{"format":"floodq-proof""#,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Files {
    force: bool,
    /// The files and folders that the command reads.
    inputs: Vec<PathBuf>,
}

impl Files {
    /// Fails unless `path` may be written. Call it before a long search is spent on the file.
    pub fn check(&self, path: &Path, content: Content) -> anyhow::Result<()> {
        self.check_is_no_input(path)?;
        if self.force || !path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
            return Ok(());
        }
        let mut start = Vec::new();
        let read = File::open(path).and_then(|file| file.take(MARK_BYTES).read_to_end(&mut start));
        read.with_context(|| cannot_write(path))?;
        if !String::from_utf8_lossy(&start).contains(content.mark()) {
            bail!("{}: it exists, and is not one that floodq wrote: give --force to replace it", cannot_write(path));
        }
        Ok(())
    }

    pub fn check_is_no_input(&self, path: &Path) -> anyhow::Result<()> {
        match path.canonicalize() {
            Ok(place) if place.is_file() && self.inputs.iter().any(|input| place.starts_with(input)) => {
                bail!("{}: it is one of the inputs", cannot_write(path))
            }
            _ => Ok(()),
        }
    }

    /// Writes `picture` as PNG or SVG, by the name of `path`.
    pub fn save(&self, picture: &Picture, path: &Path) -> anyhow::Result<()> {
        self.write(path, Content::Picture, |file| file.write_all(&picture.to_file(path)))
    }

    /// Writes the whole file or nothing: `fill` writes a temporary one, which then takes the name.
    pub fn write(
        &self,
        path: &Path,
        content: Content,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        self.check(path, content)?;
        let fill = |file: &File| {
            let mut buffered = BufWriter::new(file);
            fill(&mut buffered).and_then(|()| buffered.flush())
        };
        let write = || {
            // A pipe or a device, such as /dev/stdout, holds nothing that could be lost, and cannot be renamed over.
            if path.exists() && !path.is_file() {
                return fill(&File::create(path)?);
            }
            // Following a link keeps it a link.
            let place = path.canonicalize().or_else(|_| std::path::absolute(path))?;
            let new_file = |path: &Path| File::create_new(path);
            let temporary = tempfile::Builder::new().make_in(place.parent().unwrap_or(&place), new_file)?;
            if let Ok(earlier) = place.metadata() {
                fs::set_permissions(temporary.path(), earlier.permissions())?;
            }
            fill(temporary.as_file())?;
            temporary.persist(&place)?;
            Ok(())
        };
        write().with_context(|| cannot_write(path))
    }
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// `out.svg` for the first board, then `out-2.svg` and so on.
pub fn numbered(path: &Path, number: u64) -> PathBuf {
    if number == 1 {
        return path.into();
    }
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}"));
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}

/// Checks that there is a folder for a file to go in.
pub fn parse_new_file(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    match path.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        Some(_) => Err("its folder does not exist"),
        None => Ok(path),
    }
}

/// As [`parse_new_file`], for a picture, whose name must say which format it is.
pub fn parse_picture(text: &str) -> Result<PathBuf, &'static str> {
    let path = parse_new_file(text)?;
    has_extension(&path, &["svg", "png"]).then_some(path).ok_or("name a file that ends in .svg or .png")
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}
