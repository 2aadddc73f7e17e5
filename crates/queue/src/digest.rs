//! The hash that names one exact job.

use std::fmt::{self, Display};

use sha2::{Digest as _, Sha256};

/// The first 16 bytes of the SHA-256 of a job's body. Unlike an id, it differs if the board or any option does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Digest(u128);

impl Digest {
    /// The digest of `body`.
    pub fn of(body: &[u8]) -> Self {
        Self(Sha256::digest(body)[..16].iter().fold(0, |value, &byte| value << 8 | u128::from(byte)))
    }

    /// Its last 8 bytes.
    pub fn short(self) -> u64 {
        self.0 as u64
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
