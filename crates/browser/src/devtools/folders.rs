//! Where a browser's profile goes.
//!
//! A snap, such as Ubuntu's Chromium, has a private `/tmp` and may not use hidden folders. Its profiles go into its own
//! folder under `~/snap`, which both it and we can see.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use tempfile::TempDir;

use crate::options::Options;

const SNAP_PROGRAMS: &str = "/snap/bin/";
/// Ubuntu's `chromium-browser` is a script shorter than this, which starts the snap.
const MAX_SCRIPT_BYTES: u64 = 1 << 14;

pub(super) struct Folders {
    /// The name of the snap, if the browser is one.
    snap: Option<String>,
}

impl Folders {
    pub fn of(program: &Path) -> Self {
        let mut script = String::new();
        let _ = File::open(program).and_then(|file| file.take(MAX_SCRIPT_BYTES).read_to_string(&mut script));
        let snap_in = |text: &str| {
            let (_, rest) = text.split_once(SNAP_PROGRAMS)?;
            Options::parse_profile_name(rest.split(|letter: char| !letter.is_alphanumeric() && letter != '-').next()?)
                .ok()
        };
        Self { snap: snap_in(&program.to_string_lossy()).or_else(|| snap_in(&script)) }
    }

    pub fn is_snap(&self) -> bool {
        self.snap.is_some()
    }

    fn in_snap(&self) -> Option<PathBuf> {
        Some(std::env::home_dir()?.join("snap").join(self.snap.as_ref()?).join("common"))
    }

    /// A new folder for one run. It is the only folder that floodq ever deletes.
    pub fn temporary(&self) -> io::Result<TempDir> {
        let parent = match self.in_snap() {
            Some(folder) => fs::create_dir_all(&folder).map(|()| folder)?,
            None => std::env::temp_dir(),
        };
        let mut builder = tempfile::Builder::new();
        // The page's cookies and its cache land here.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        builder.prefix("floodq-").tempdir_in(parent)
    }

    /// The folder of the profile with this name. It holds logins, so only the user may read it.
    pub fn kept(&self, name: &str) -> io::Result<PathBuf> {
        let name = Options::parse_profile_name(name).map_err(io::Error::other)?;
        let data = || etcetera::choose_base_strategy().map(|folders| folders.data_dir()).map_err(io::Error::other);
        let folder = self.in_snap().map_or_else(data, Ok)?.join("floodq/browser-profiles").join(name);
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&folder).map(|()| folder)
    }
}
