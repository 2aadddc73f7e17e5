//! Workbooks: each sheet becomes CSV text, which is then read as any table is.

#[cfg(feature = "workbooks")]
mod cells;
#[cfg(feature = "workbooks")]
mod ods;
#[cfg(feature = "workbooks")]
mod package;
#[cfg(feature = "workbooks")]
mod xlsx;

use super::ReadError;
use super::encoding::Bytes;
use floodq_common::Doubt;

pub(crate) struct Sheet {
    pub name: String,
    pub csv: Vec<u8>,
    pub doubt: Option<Doubt>,
}

/// The sheets that hold anything, of the .xlsx or .ods file in `zip`.
#[cfg(feature = "workbooks")]
pub(crate) fn sheets(zip: Bytes) -> Result<Vec<Sheet>, ReadError> {
    let mut package = package::Package::open(zip).map_err(ReadError::whole)?;
    let sheets = if package.has(xlsx::MAIN_PART) {
        xlsx::sheets(&mut package)
    } else if package.part("mimetype").is_ok_and(|kind| kind.contains("opendocument.spreadsheet")) {
        ods::sheets(&mut package)
    } else {
        return Err(ReadError::whole("this is a zip file, and no .xlsx or .ods workbook: unpack it").foreign());
    };
    sheets.map_err(ReadError::whole)
}

#[cfg(not(feature = "workbooks"))]
pub(crate) fn sheets(_: Bytes) -> Result<Vec<Sheet>, ReadError> {
    let cause = "this is a workbook or another zip file, which this build of floodq does not read: save it as CSV";
    Err(ReadError::whole(cause).foreign())
}
