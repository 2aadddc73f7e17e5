//! Any parts of a workbook give playable boards or printable errors.
//!
//! A changed zip file would only fail its checksums. So the input is the parts themselves, with `~` between them.

#![no_main]

use std::io::Write;

use floodq_common::Puzzle;
use floodq_format::{ReadOptions, Reader};

const XLSX_PARTS: [(&str, &str); 6] = [
    ("xl/sheet.xml", ""),
    ("xl/styles.xml", ""),
    ("xl/sharedStrings.xml", ""),
    ("xl/theme/theme1.xml", ""),
    ("xl/workbook.xml", r#"<sheet name="a" id="1"/>"#),
    ("xl/_rels/workbook.xml.rels", r#"<a Id="1" Target="sheet.xml"/>"#),
];
const ODS_PARTS: [(&str, &str); 3] =
    [("content.xml", ""), ("styles.xml", ""), ("mimetype", "opendocument.spreadsheet")];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for parts in [&XLSX_PARTS[..], &ODS_PARTS] {
        let mut texts = bytes.split(|&byte| byte == b'~');
        let mut zip = Vec::new();
        let mut archive = rawzip::ZipArchiveWriter::new(&mut zip);
        for &(path, default) in parts {
            let (mut entry, config) = archive.new_file(path).start().unwrap();
            let mut writer = config.wrap(&mut entry);
            writer.write_all(texts.next().unwrap_or(default.as_bytes())).unwrap();
            let (_, descriptor) = writer.finish().unwrap();
            entry.finish(descriptor).unwrap();
        }
        archive.finish().unwrap();
        for job in Reader::new(&zip[..], ReadOptions::default()).take(100) {
            match job {
                Ok(job) => assert!(Puzzle::new(&job.board).is_ok()),
                Err(error) => assert!(!error.to_string().contains(char::is_control)),
            }
        }
    }
});
