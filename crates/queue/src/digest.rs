//! The hash that matches an outcome to its job.

use std::fmt::{self, Display};

use sha2::{Digest as _, Sha256};

/// The first 16 bytes of the SHA-256 of a job's body. Unlike an id, it differs if the board or any option does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Digest(pub(crate) u128);

impl Digest {
    /// The digest of `body`.
    pub fn of(body: &[u8]) -> Self {
        Self(Sha256::digest(body)[..16].iter().fold(0, |value, &byte| value << 8 | u128::from(byte)))
    }

    pub(crate) fn from_hex(text: &str) -> Option<Self> {
        u128::from_str_radix(text, 16).ok().map(Self)
    }
}

impl Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}
