//! The data folder, which only its owner may read, and the token that is kept in it.

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, ensure};
use tempfile::NamedTempFile;

const TOKEN_FILE: &str = "token";

/// Creates `folder` if need be, and closes floodq's files in it to other users.
///
/// The folder itself is closed too, unless it also holds other files, which others may need.
pub(crate) fn prepare(folder: &Path) -> io::Result<()> {
    std::fs::create_dir_all(folder)?;
    let mut is_shared = false;
    for entry in folder.read_dir()? {
        let entry = entry?;
        let name = entry.file_name();
        if name == TOKEN_FILE || name == "archive.lock" || name.as_encoded_bytes().starts_with(b"archive.sqlite") {
            make_private(&entry.path());
        } else {
            is_shared = true;
        }
    }
    if !is_shared {
        make_private(folder);
    }
    Ok(())
}

/// Some file systems have no permissions, and a mounted folder may be another user's, so a failure is only logged.
#[cfg(unix)]
pub(crate) fn make_private(path: &Path) {
    use std::os::unix::fs::PermissionsExt;
    let close = |metadata: std::fs::Metadata| {
        std::fs::set_permissions(path, PermissionsExt::from_mode(metadata.permissions().mode() & !0o077))
    };
    if let Err(error) = path.metadata().and_then(close) {
        tracing::warn!(path = %path.display(), "cannot close this to other users: {error}");
    }
}

/// On Windows a user's data folder is private already, and what is made in it inherits that.
#[cfg(not(unix))]
pub(crate) fn make_private(_: &Path) {}

/// The token that is kept in the data folder. The first call makes it.
pub fn stored_token(folder: &Path) -> anyhow::Result<String> {
    let file = folder.join(TOKEN_FILE);
    let read = || {
        if !file.exists() {
            prepare(folder)?;
            let mut new = NamedTempFile::new_in(folder)?;
            writeln!(new, "{}", uuid::Uuid::new_v4().simple())?;
            new.as_file().sync_all()?;
            // If another process has just made one, that one counts.
            match new.persist_noclobber(&file) {
                Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => return Err(failure.error),
                _ => {}
            }
        }
        std::fs::read_to_string(&file)
    };
    let token = read().with_context(|| format!("cannot keep the token in {}", file.display()))?.trim().to_owned();
    ensure!(is_token(&token), "{} holds no token: delete it, and a new one is made", file.display());
    Ok(token)
}

/// Whether `text` can be sent as a token in a header.
pub fn is_token(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic())
}
