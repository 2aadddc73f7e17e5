//! Text as editors, spreadsheets and chats save it gives the same board as the clean file.

use super::*;

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

/// Gives its bytes one at a time, as a slow pipe may.
struct Trickle<'a>(&'a [u8]);

impl std::io::Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let end = buffer.len().min(1);
        self.0.read(&mut buffer[..end])
    }
}

#[test]
fn line_ends_encodings_and_padding_change_nothing() {
    for sample in SAMPLES {
        let marked = format!("\u{feff}{}", sample.replace('\n', "\r\n"));
        let variants = [
            sample.trim_end().into(),
            sample.replace('\n', "\r").into_bytes(),
            sample.replace('\n', "\r\r\n").into(),
            sample.replace('\n', " \t\u{a0}\n").into(),
            format!("    {}", sample.replace('\n', "\n    ")).into(),
            format!("\n\n{sample}\n\n\x1a").into(),
            format!("```text\n{sample}```\n").into(),
            format!(";;;\n{sample};;;\n").into(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            gzip(&utf16(&marked, u16::to_le_bytes)),
            marked.into(),
        ];
        for bytes in variants {
            let job = one(&bytes);
            assert_eq!(
                (&job.board, job.warnings.len()),
                (&one(sample).board, 0),
                "{:?}",
                String::from_utf8_lossy(&bytes)
            );
            let trickled = Reader::new(Trickle(&bytes), ReadOptions::default().named("f"));
            assert_eq!(trickled.collect::<Vec<_>>(), [Ok(job)]);
        }
    }
}

#[test]
fn a_title_is_skipped_and_reported() {
    for sample in SAMPLES {
        for title in
            ["Color Flood 17/09/2026\n", "Today's board:\n", "Daily puzzle;;;\n;;;\n", "Monday\n\n", "Saved at 12:30\n"]
        {
            let job = one(format!("{title}{sample}"));
            assert_eq!(job.board, one(sample).board, "{title}{sample}");
            assert!(
                matches!(&job.doubts[..], [only] if only.message.starts_with("line 1") && !only.blocking),
                "{title}{sample}{:?}",
                job.warnings
            );
        }
    }
}

#[test]
fn spreadsheets_may_quote_pad_and_capitalize() {
    for text in [
        "\"teal\",\"teal\",\"red\",\"tan\"\n\"red\",\"tan\",\"tan\",\"teal\"\n\"tan\",\"red\",\"teal\",\"teal\"",
        "Teal;teal ;RED;tan;;\nred; Tan;tan;TEAL;;\ntan;red;teal;teal;;",
        ",,,,,\n,,1,1,2,3\n,,2,3,3,1\n,,3,2,1,1\n,,,,,",
        "\"x, y\",\"x, y\",b,c\nb,c,c,\"x, y\"\nc,b,\"x, y\",\"x, y\"",
        "\"aabc\"\n\"bcca\"\n\"cbaa\"",
        "1E+00,１,rosé,tan.\nrose\u{301},tan,ｔａｎ,1\ntan,ROSÉ,1.0,1",
        "aabc;;\nbcca;;\ncbaa;;",
        "aabc,\nbcca,\ncbaa",
        "a a\tb c\nb c c\ta\nc\tb\ta\ta",
        "quota: 5;;;\n\"start: 0,0\";;;\na;a;b;c\nb;c;c;a\nc;b;a;a",
        "sep=;\na;a;b;c\nb;c;c;a\nc;b;a;a",
    ] {
        let job = one(text);
        assert_eq!((pattern(&job.board).as_str(), job.blocking_doubt()), (PATTERN, None), "{text}");
    }
}

#[test]
fn only_a_cell_has_to_be_utf_8() {
    for text in [
        &b"gr\xfcn,rot\nrot,GR\xdcN"[..],
        b"\xe9a\na\xe8",
        b"[['\xe9', 'a'], ['a', '\xe8']]",
        &utf16("ab\nba", u16::to_le_bytes),
    ] {
        assert!(matches!(&read(text)[..], [Err(error)] if error.contains("as UTF-8")), "{:?}", read(text));
    }
    assert_eq!(one(b"# caf\xe9\nab\nba").board.rows, ["ab", "ba"]);
}

#[test]
fn an_empty_line_separates_boards_under_every_line_end() {
    for end in ["\n", "\r", "\r\n", "\r\r\n"] {
        let text = "ab\nba\n\nab\nba\n\n\n\nab\nb\n".replace('\n', end);
        assert_eq!(shapes(text), ["2x2", "2x2", "f:10"], "{end:?}");
    }
}
