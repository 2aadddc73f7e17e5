//! Boards from pictures and live pages. Neither is read yet.

pub(super) const SNIFF_BYTES: usize = 2;

#[derive(Clone, Debug, clap::Args)]
pub(super) struct PictureArgs {}

pub(super) enum Sight {}

impl Sight {
    pub fn job(&self) -> floodq_common::Job {
        match *self {}
    }

    pub fn overlay(&self) -> Vec<u8> {
        match *self {}
    }
}

pub(super) fn is_page(name: &str) -> bool {
    name.contains("://")
}

pub(super) fn is_picture(start: &[u8]) -> bool {
    start.starts_with(b"\x89P")
}

impl PictureArgs {
    pub fn read(&self, _: impl std::io::Read) -> anyhow::Result<Sight> {
        anyhow::bail!("pictures are not read yet")
    }

    pub fn capture(&self, _: &str) -> anyhow::Result<Sight> {
        anyhow::bail!("pages are not read yet")
    }
}
