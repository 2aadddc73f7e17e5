//! Workbooks, with letters or fill colors.

use std::io::Write;

use super::errors::assert_refused;

fn zip(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    for &(path, text) in parts {
        let (mut entry, config) =
            archive.new_file(path).compression_method(rawzip::CompressionMethod::DEFLATE).start().unwrap();
        let mut writer = config.wrap(flate2::write::DeflateEncoder::new(&mut entry, flate2::Compression::fast()));
        writer.write_all(text.as_bytes()).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    bytes
}

#[test]
fn another_zip_file_is_refused_by_name() {
    let name = if cfg!(feature = "workbooks") { "a zip file" } else { "a workbook or another zip file" };
    assert_refused(zip(&[("board.txt", "ab\nba")]), &format!("f: this is {name}"));
}

#[cfg(feature = "workbooks")]
mod read {
    use super::super::*;
    use super::{assert_refused, zip};

    /// Each sheet's rows from B2 on. A cell is its text, or `TEXT/STYLE`. The text `R` is shared.
    fn xlsx(sheets: &[&str]) -> Vec<u8> {
        let cell = |row: usize, (col, cell): (char, &str)| {
            let (text, style) = cell.split_once('/').unwrap_or((cell, "0"));
            match text {
                "R" => format!(r#"<c r="{col}{row}" s="{style}" t="s"><v>0</v></c>"#),
                _ => format!(r#"<c r="{col}{row}" s="{style}" t="inlineStr"><is><t>{text}</t></is></c>"#),
            }
        };
        let row = |(row, cells): (usize, &str)| {
            format!(
                r#"<row r="{row}">{}</row>"#,
                ('B'..).zip(cells.split(',')).map(|text| cell(row, text)).collect::<String>()
            )
        };
        let sheet = |rows: &&str| {
            format!(
                "<worksheet><sheetData>{}</sheetData></worksheet>",
                (2..).zip(rows.lines()).map(row).collect::<String>()
            )
        };
        let list = |item: &str| (0..sheets.len()).map(|at| item.replace('N', &at.to_string())).collect::<String>();
        let fills =
            [r#"rgb="FFFF0000""#, r#"theme="1""#, r#"theme="1" tint="0.5""#, r#"indexed="10""#, r#"indexed="40""#].map(
                |color| format!(r#"<fill><patternFill patternType="solid"><fgColor {color}/></patternFill></fill>"#),
            );
        let styles = (0..6).map(|fill| format!(r#"<xf fillId="{fill}"/>"#)).collect::<String>();
        let theme = r#"<a:clrScheme><a:dk1><a:sysClr val="windowText" lastClr="000000"/></a:dk1><a:lt1><a:srgbClr val="FFFFFF"/></a:lt1></a:clrScheme>"#;
        let mut parts = vec![
            ("xl/workbook.xml".to_owned(), format!("<workbook>{}</workbook>", list(r#"<sheet name="LN" r:id="rN"/>"#))),
            ("xl/_rels/workbook.xml.rels".to_owned(), format!("<a>{}</a>", list(r#"<b Id="rN" Target="sN.xml"/>"#))),
            ("xl/sharedStrings.xml".to_owned(), "<sst><si><r><t>R</t></r><rPh><t>x</t></rPh></si></sst>".to_owned()),
            (
                "xl/styles.xml".to_owned(),
                format!("<a><fills><fill/>{}</fills><cellXfs>{styles}</cellXfs></a>", fills.concat()),
            ),
            ("xl/theme/theme1.xml".to_owned(), theme.to_owned()),
        ];
        parts.extend(sheets.iter().map(sheet).enumerate().map(|(at, text)| (format!("xl/s{at}.xml"), text)));
        zip(&Vec::from_iter(parts.iter().map(|(path, text)| (path.as_str(), text.as_str()))))
    }

    fn ods(table: &str) -> Vec<u8> {
        let style = |name: &str, color: &str| {
            format!(
                r#"<s:style s:name="{name}" s:family="table-cell"><s:table-cell-properties f:background-color="{color}"/></s:style>"#
            )
        };
        let content = format!(
            r#"<a>{}{}<t:table t:name="L0">{table}</t:table></a>"#,
            style("r", "#ff0000"),
            style("b", "#0000ff")
        );
        zip(&[("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), ("content.xml", &content)])
    }

    #[test]
    fn each_sheet_is_a_level_of_letters_or_fills() {
        let jobs =
            read(xlsx(&["My level\nquota: 5\nR,R,G,B\nG,B,B,R\nB,G,R,R", "", "/1,/4,/2,/3\n/2,/3,/3,/1\n/3,/2,/1,/1"]));
        let [Ok(letters), Ok(fills)] = &jobs[..] else { panic!("{jobs:?}") };
        assert_eq!(
            [letters, fills].map(|job| (pattern(&job.board), job.blocking_doubt())),
            [(); 2].map(|()| (PATTERN.into(), None))
        );
        assert_eq!((letters.id.as_deref(), letters.board.quota), (Some("f[L0]:3"), Some(5)));
        assert_eq!(fills.board.name.as_deref(), Some("L2"));
        assert_eq!(
            Vec::from_iter(fills.board.rows[0].chars().map(|cell| fills.board.label(cell))),
            ["#ff0000", "#ff0000", "#000000", "#808080"]
        );
    }

    #[test]
    fn text_and_fills_must_agree() {
        assert_eq!(
            verdicts(xlsx(&["R/1,G/2\nG/2,R/1", "R/1,G/2\nG/2,R/3", "S/1,/2\n/2,/1"])),
            ["2x2", "fill_or_text", "fill_or_text"]
        );
        assert_refused(xlsx(&["/1,/2,/1\n/1,,/2"]), "f[L0]:3: the 2nd cell of this row is empty");
        assert_refused(xlsx(&["/1,/5"]), "f: a cell in row 2 is filled with an indexed color");
    }

    #[test]
    fn an_ods_file_repeats_cells_and_rows() {
        let letters = r#"<t:table-row t:number-rows-repeated="2"><t:table-cell/><t:table-cell t:number-columns-repeated="2"><x:p>a</x:p></t:table-cell>
            <t:table-cell><o:annotation><x:p>hm</x:p></o:annotation><x:p>b</x:p></t:table-cell></t:table-row>
            <t:table-row t:number-rows-repeated="1048570"><t:table-cell t:number-columns-repeated="16384"/></t:table-row>"#;
        assert_eq!(one(ods(letters)).board.rows, ["aab", "aab"]);
        let fills = r#"<t:table-column t:default-cell-style-name="r" t:number-columns-repeated="2"/>
            <t:table-row><t:table-cell/><t:table-cell t:style-name="b"/></t:table-row><t:table-row><t:table-cell t:number-columns-repeated="2"/></t:table-row>"#;
        assert_eq!(pattern(&one(ods(fills)).board), "ab/aa");
    }

    #[test]
    fn a_workbook_has_a_limit_unpacked() {
        let cell = format!("<t:table-cell><x:p>{}</x:p></t:table-cell>", "a".repeat(10_000));
        for table in [
            " ".repeat(33 << 20),
            format!(r#"<t:table-row t:number-rows-repeated="999999999999">{cell}</t:table-row>"#),
        ] {
            assert_refused(ods(&table), "f: the workbook is over the limit of 32 MiB, unpacked");
        }
        assert_refused(&xlsx(&["R,G"])[..400], "f: the workbook or zip file is damaged or cut short");
    }
}
