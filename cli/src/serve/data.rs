//! The server's data folder, and the commands that use it beside a running server: `token` and `backup`.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};

use crate::output::write_out;

#[derive(clap::Args)]
pub struct DataDir {
    /// The folder of the archive and the token [default: floodq in your data folder, such as ~/.local/share]
    #[arg(long, env = "FLOODQ_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,
}

impl DataDir {
    pub fn path(&self) -> anyhow::Result<PathBuf> {
        self.data_dir.clone().or_else(default_data_dir).context("there is no home folder: give --data-dir")
    }

    /// A token in the environment comes first, as it does for the server.
    pub fn print_token(&self) -> anyhow::Result<()> {
        let token = match std::env::var("FLOODQ_TOKEN") {
            Ok(token) if !token.is_empty() => token,
            _ => floodq_web::stored_token(&self.path()?)?,
        };
        Ok(write_out(token + "\n")?)
    }
}

/// `XDG_DATA_HOME` counts on every system, where etcetera would heed it only on Linux and its like.
fn default_data_dir() -> Option<PathBuf> {
    let chosen = std::env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    Some(chosen.or_else(|| Some(choose_native_strategy().ok()?.data_dir()))?.join("floodq"))
}

#[derive(clap::Args)]
pub struct Backup {
    /// Where to put the copy, or - for standard output
    file: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    data_dir: DataDir,
}

impl Backup {
    pub fn run(self) -> anyhow::Result<()> {
        let data_dir = self.data_dir.path()?;
        if self.file == Path::new("-") {
            let copy = floodq_web::back_up(&data_dir, &data_dir)?;
            std::io::copy(&mut copy.reopen()?, &mut std::io::stdout().lock())?;
            return Ok(());
        }
        let name = self.file.display();
        let file = std::path::absolute(&self.file)?;
        let folder = file.parent().unwrap_or(&file);
        if file.exists() {
            let is_in_data_dir = folder.canonicalize().ok() == data_dir.canonicalize().ok();
            ensure!(!is_in_data_dir, "{name} is in the server's own folder: choose another place");
            ensure!(self.force, "{name} exists: give --force to replace it");
        }
        floodq_web::back_up(&data_dir, folder)?.persist(&file).with_context(|| format!("cannot write {name}"))?;
        Ok(())
    }
}
