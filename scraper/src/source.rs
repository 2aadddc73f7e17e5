//! Where boards come from.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use floodq_browser::Site;
use floodq_vision::{MAX_PICTURE_BYTES, Picture, SNIFF_BYTES, is_picture};

pub enum Origin {
    Page(Box<Site>),
    /// A picture or a folder of them, read when the schedule says.
    Files(PathBuf),
    /// A folder whose pictures are read as they come.
    Watched(PathBuf),
}

impl std::fmt::Display for Origin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Page(site) => site.fmt(f),
            Self::Files(path) | Self::Watched(path) => path.display().fmt(f),
        }
    }
}

pub struct Source {
    /// Its kind and place among the sources, such as `page-1`. Metrics use this, so no address reaches a label.
    pub label: String,
    pub origin: Origin,
}

impl Source {
    pub fn new(place: usize, origin: Origin) -> Self {
        let kind = match &origin {
            Origin::Page(_) => "page",
            Origin::Files(path) if !path.is_dir() => "picture",
            Origin::Files(_) | Origin::Watched(_) => "folder",
        };
        Self { label: format!("{kind}-{}", place + 1), origin }
    }

    /// What links and notices call it.
    pub fn name(&self) -> String {
        match &self.origin {
            Origin::Page(site) => site.short_name(),
            Origin::Files(path) | Origin::Watched(path) => {
                path.file_stem().unwrap_or_default().to_string_lossy().into()
            }
        }
    }
}

pub fn load_picture(path: &Path) -> anyhow::Result<Picture> {
    anyhow::ensure!(path.metadata()?.is_file(), "this is neither a file nor a folder");
    Ok(Picture::decode(&head(path, MAX_PICTURE_BYTES + 1)?)?)
}

fn head(path: &Path, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(length as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// What changes when a file is written.
type FileVersion = (u64, Option<SystemTime>);

/// Tells which pictures in a folder are new. It polls, which also works on network drives and container mounts.
#[derive(Default)]
pub struct Listing {
    previous: HashMap<PathBuf, FileVersion>,
    taken: HashMap<PathBuf, FileVersion>,
}

impl Listing {
    /// The pictures that have appeared or changed since they were last given.
    pub fn changed(&mut self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.previous = list(folder)?;
        Ok(self.take(|_, _| true))
    }

    /// Those of them that are as they were at the last call, and so no longer being written.
    pub fn settled(&mut self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let earlier = std::mem::replace(&mut self.previous, list(folder)?);
        Ok(self.take(|path, version| earlier.get(path) == Some(version)))
    }

    /// Gives `path` again next time.
    pub fn forget(&mut self, path: &Path) {
        self.taken.remove(path);
    }

    fn take(&mut self, is_ready: impl Fn(&Path, &FileVersion) -> bool) -> Vec<PathBuf> {
        self.taken.retain(|path, version| self.previous.get(path) == Some(version));
        let mut fresh = Vec::new();
        for (path, version) in self.previous.iter().filter(|(path, version)| is_ready(path, version)) {
            // A file that cannot be opened counts as a picture, so that its error is reported.
            if self.taken.insert(path.clone(), *version).is_none()
                && head(path, SNIFF_BYTES).map_or(true, |head| is_picture(&head))
            {
                fresh.push(path.clone());
            }
        }
        fresh.sort();
        fresh
    }
}

fn list(folder: &Path) -> io::Result<HashMap<PathBuf, FileVersion>> {
    let entries = std::fs::read_dir(folder)?.flatten();
    let shown = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let versions = shown.filter_map(|entry| {
        let file = entry.path().metadata().ok().filter(|metadata| metadata.is_file())?;
        Some((entry.path(), (file.len(), file.modified().ok())))
    });
    Ok(versions.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_is_given_once_it_stops_growing_and_again_when_it_changes() {
        let folder = tempfile::tempdir().unwrap();
        let (shot, mut listing) = (folder.path().join("shot.png"), Listing::default());
        let png = Picture::from_rgb(1, 1, vec![0; 3]).unwrap().to_png();
        std::fs::write(folder.path().join(".hidden.png"), &png).unwrap();
        std::fs::write(folder.path().join("notes.txt"), "not a picture").unwrap();
        let mut poll_after = |bytes: Option<&[u8]>| {
            bytes.inspect(|bytes| std::fs::write(&shot, bytes).unwrap());
            listing.settled(folder.path()).unwrap().len()
        };
        let polls = [Some(&png[..20]), Some(&png), None, None, Some(&png[..30]), None];
        assert_eq!(polls.map(&mut poll_after), [0, 0, 1, 0, 0, 1]);
    }
}
