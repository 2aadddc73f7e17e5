//! The zip file around a workbook, and the limit on what is unpacked from it.

use std::collections::HashMap;
use std::io::Read;

use flate2::bufread::DeflateDecoder;
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipSliceArchive};

use crate::encoding::Bytes;
use floodq_common::limits::MAX_WORKBOOK_BYTES;

/// The bytes that may still be unpacked. Repeated cells and shared text count each time that they are used.
pub(super) struct Budget(usize);

impl Budget {
    pub fn spend(&mut self, bytes: usize) -> Result<(), String> {
        self.0 = self.0.checked_sub(bytes).ok_or_else(too_large)?;
        Ok(())
    }
}

pub(super) struct Package {
    archive: ZipSliceArchive<Vec<u8>>,
    parts: HashMap<String, (ZipArchiveEntryWayfinder, CompressionMethod)>,
    pub budget: Budget,
}

impl Package {
    pub fn open(zip: Bytes) -> Result<Self, String> {
        let mut bytes = Vec::new();
        if zip.take(MAX_WORKBOOK_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(damaged)? > MAX_WORKBOOK_BYTES {
            return Err(too_large());
        }
        let archive = ZipArchive::from_slice(bytes).map_err(damaged)?;
        let (mut entries, mut parts) = (archive.entries(), HashMap::new());
        while let Some(entry) = entries.next_entry().map_err(damaged)? {
            let path = String::from_utf8_lossy(entry.file_path().as_ref()).into_owned();
            parts.insert(path, (entry.wayfinder(), entry.compression_method()));
        }
        Ok(Self { archive, parts, budget: Budget(MAX_WORKBOOK_BYTES) })
    }

    pub fn has(&self, path: &str) -> bool {
        self.parts.contains_key(path)
    }

    /// The text of a part, which is empty if there is no such part.
    pub fn part(&mut self, path: &str) -> Result<String, String> {
        let Some(&(place, method)) = self.parts.get(path) else { return Ok(String::new()) };
        let entry = self.archive.get_entry(place).map_err(damaged)?;
        let unpacked: Bytes = match method {
            CompressionMethod::STORE => Box::new(entry.data()),
            _ => Box::new(DeflateDecoder::new(entry.data())),
        };
        let mut bytes = Vec::new();
        entry.verifying_reader(unpacked).take(self.budget.0 as u64 + 1).read_to_end(&mut bytes).map_err(damaged)?;
        self.budget.spend(bytes.len())?;
        String::from_utf8(bytes).map_err(damaged)
    }
}

fn too_large() -> String {
    format!("the workbook is over the limit of {} MiB, unpacked", MAX_WORKBOOK_BYTES >> 20)
}

fn damaged(cause: impl std::fmt::Display) -> String {
    format!("the workbook or zip file is damaged or cut short ({cause})")
}
