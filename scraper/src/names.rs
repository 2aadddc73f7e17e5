//! Gives each source a name of its own, and so its own link and feed.

use std::path::Path;
use std::{fs, io};

use floodq_common::Job;
use floodq_service::sources::{Origin, Source, link_name};

use crate::files::write_durably;

/// Leaves room in a link's name for what sets the source apart.
const MAX_STEM: usize = 36;

/// Renames each source whose name is another's, such as the second page of a host.
///
/// `folder` has a file for each name, which says whose it is. So a name lasts across runs, in any order of sources.
pub fn make_distinct(sources: &mut [Source], folder: &Path) -> io::Result<()> {
    let (named, unnamed): (Vec<_>, Vec<_>) = sources.iter_mut().partition(|source| source.is_named);
    for source in named.into_iter().chain(unnamed) {
        let owner = Job::id_of_body(source.origin.to_string().as_bytes());
        let file = |name: &str| folder.join(Job::id_of_body(name.as_bytes()));
        let is_free = |name: &String| fs::read(file(name)).ok().is_none_or(|known| known == owner.as_bytes());
        if !source.is_named {
            let hashed = link_name(&format!("{:.MAX_STEM$} {owner:.8}", source.name));
            let longer = link_name(&format!("{:.MAX_STEM$} {}", source.name, last_part(&source.origin)));
            source.name = [source.name.clone(), longer].into_iter().find(is_free).unwrap_or(hashed);
        }
        write_durably(&file(&source.name), owner.as_bytes())?;
    }
    Ok(())
}

/// The end of a page's address, or the folder that a file is in.
fn last_part(origin: &Origin) -> String {
    match origin {
        Origin::Page(site) => site.to_string().trim_end_matches('/').rsplit('/').next().unwrap_or_default().into(),
        Origin::Files(path) | Origin::Watched(path) => {
            path.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy().into()
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use floodq_service::sources::{Schedule, WatchSettings};

    use super::*;

    #[test]
    fn pages_of_one_host_keep_names_of_their_own() {
        let folder = tempfile::tempdir().unwrap();
        let settings = Arc::new(WatchSettings::new(Schedule::default(), Default::default(), Default::default()));
        let names = |texts: &[&str]| {
            let mut sources = Vec::from_iter(texts.iter().map(|text| Source::parse(text.as_ref(), &settings).unwrap()));
            make_distinct(&mut sources, folder.path()).unwrap();
            Vec::from_iter(sources.into_iter().map(|source| source.name))
        };
        assert_eq!(names(&["http://a.org/easy", "http://a.org/hard"]), ["a-org", "a-org-hard"]);
        assert_eq!(names(&["http://a.org/hard", "http://a.org/easy"]), ["a-org-hard", "a-org"]);
        assert_eq!(names(&["http://a.org/?size=9&token=S3cret"]), ["a-org-size-9-token"]);
        assert!(!["a-org", "a-org-hard"].contains(&names(&["http://a.org/old/hard"])[0].as_str()));
        assert_eq!(names(&["http://a.org/easy", "a-org=http://a.org/new"]), ["a-org-easy", "a-org"]);
    }
}
