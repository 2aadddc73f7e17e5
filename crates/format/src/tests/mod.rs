mod doubts;
mod dressed;
mod errors;
mod formats;
mod graphs;
mod kami;
mod one_per_line;
mod properties;
mod saved;
mod typed;
mod workbooks;
mod written;

use super::{Format, ReadOptions, Reader};
use floodq_common::{Board, Job};

fn read_as(text: impl AsRef<[u8]>, format: Option<Format>) -> Vec<Result<Job, String>> {
    let options = ReadOptions { format, ..ReadOptions::default().named("f") };
    Reader::new(text.as_ref(), options).map(|job| job.map_err(|error| error.to_string())).collect()
}

fn read(text: impl AsRef<[u8]>) -> Vec<Result<Job, String>> {
    read_as(text, None)
}

#[track_caller]
fn one(text: impl AsRef<[u8]>) -> Job {
    match &read(&text)[..] {
        [Ok(job)] => job.clone(),
        other => panic!("{:?} gave {other:#?}", String::from_utf8_lossy(text.as_ref())),
    }
}

/// The board with its colors renamed a, b, c in order of appearance, and `/` between rows.
fn pattern(board: &Board) -> String {
    let mut colors = Vec::new();
    let mut rename = |cell: char| {
        if !"./".contains(cell) && !colors.contains(&cell) {
            colors.push(cell);
        }
        colors.iter().zip('a'..).find(|(color, _)| **color == cell).map_or(cell, |(_, name)| name)
    };
    board.rows.join("/").chars().map(&mut rename).collect()
}

/// Each board's `ROWSxCOLS`, or the line of its error.
fn shapes(text: impl AsRef<[u8]>) -> Vec<String> {
    let shape = |job: Result<Job, String>| match job {
        Ok(job) => format!("{}x{}", job.board.rows.len(), job.board.rows[0].chars().count()),
        Err(error) => error.split(": ").next().unwrap().to_owned(),
    };
    read(text).into_iter().map(shape).collect()
}

/// As [`shapes`], with the kind of its doubt in place of a board that is blocked.
fn verdicts(text: impl AsRef<[u8]>) -> Vec<String> {
    let kind = |job: Result<Job, String>| Some(job.ok()?.blocking_doubt()?.kind.clone());
    read(&text).into_iter().zip(shapes(&text)).map(|(job, shape)| kind(job).unwrap_or(shape)).collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut packer, bytes).unwrap();
    packer.finish().unwrap()
}

const PATTERN: &str = "aabc/bcca/cbaa";

const SAVE_FILE: &str = "SAVEFILE:41:Simon Tatham's Portable Puzzle Collection\nVERSION :1:1\nGAME    :5:Flood\n\
    PARAMS  :7:9x9c6m5\nCPARAMS :7:4x3c3m0\nDESC    :14:001212202100,6\nNSTATES :1:1\nSTATEPOS:1:1\n";

/// The board of `PATTERN`, in every format.
const SAMPLES: &[&str] = &[
    "aabc\nbcca\ncbaa\n",
    "# comment\nname: x\nquota: 6\naabc\n# comment\nbcca\ncbaa\n",
    "0 0 1 2\n1 2 2 0\n2 1 0 0\n",
    "10  10 2  7\n2   7  7  10\n7   2  10 10\n",
    "0,0,1,2\n1,2,2,0\n2,1,0,0\n",
    "a; a; b; c\nb; c; c; a\nc; b; a; a\n",
    "teal\tteal\tlight blue\tred\nlight blue\tred\tred\tteal\nred\tlight blue\tteal\tteal\n",
    "grün,grün,weiß,rot\nweiß,rot,rot,grün\nrot,weiß,grün,grün\n",
    "#5bbfba #5BBFBA #fff #000\n#ffffff #000 #000 #5bbfba\n#000 #fff #5bbfba #5bbfba\n",
    "rgb(1, 2, 3),rgb(1,2,3),red,blue\nred,blue,blue,#010203\nblue,red,#010203,#010203\n",
    "1.0 1.0 2.0 3.0\n2.0 3.0 3.0 1.000e+00\n3 2 1 1\n",
    "| a | a | b | c |\n|---|---|---|---|\n| b | c | c | a |\n| c | b | a | a |\n",
    "🟩🟩⬜🟥\n⬜🟥🟥🟩\n🟥⬜🟩🟩\n",
    "🟩 🟩 ⬜\u{fe0f} 🟥\n⬜ 🟥 🟥 🟩\n🟥 ⬜\u{fe0f} 🟩 🟩\n",
    "❤\u{fe0f}❤👍🏽🇫🇷\n👍🏽🇫🇷🇫🇷❤\u{fe0f}\n🇫🇷👍🏽❤❤\u{fe0f}\n",
    ":red_square::red_square::ice::oak:\n:ice::oak::oak::red_square:\n:oak::ice::red_square::red_square:\n",
    "[[0,0,1,2],[1,2,2,0],[2,1,0,0]]\n",
    "[\n  [0, 0, 1, 2],\n  [1, 2, 2, 0],\n  [2, 1, 0, 0]\n]\n",
    "[\"aabc\", \"bcca\", \"cbaa\"]\n",
    "board = [['red', 'red', 'tan', 'ice'],  # top\n ['tan', 'ice', 'ice', 'red'],\n ['ice', 'tan', 'red', 'red'],]\n",
    "const board = [[0, 0, 1, 2], [1, 2, 2, 0], [2, 1, 0, 0]];\n",
    "[[0 0 1 2]\n [1 2 2 0]\n [2 1 0 0]]\n",
    "array([[0, 0, 1, 2],\n       [1, 2, 2, 0],\n       [2, 1, 0, 0]], dtype=int8)\n",
    "[0, 0, 1, 2]\n[1, 2, 2, 0]\n[2, 1, 0, 0]\n",
    "['teal', 'teal', 'blue', 'pink']\n['blue', 'pink', 'pink', 'teal']\n['pink', 'blue', 'teal', 'teal']\n",
    "{\"board\": {\"rows\": [\"aabc\", \"bcca\", \"cbaa\"]}}\n",
    "{\n\"board\":\n{\n\"rows\": [\"aabc\", \"bcca\", \"cbaa\"]\n}\n}\n",
    "[\n  {\"rows\": [\"aabc\", \"bcca\", \"cbaa\"], \"name\": \"]} # \\\"\"}\n]\n",
    "{'board': {'rows': ['aabc', 'bcca', 'cbaa'], 'quota': None}}\n",
    "{\"grid\": [[0,0,1,2],[1,2,2,0],[2,1,0,0]]}\n",
    "4x3:001212202100,6\n",
    "4x3c3m0:001212202100,6\n",
    "https://example.org/flood.html#4x3%3A001212202100%2C6\n",
    SAVE_FILE,
    ";ColorFill;4;3;3;-1;112323313211;0;1;\n",
    "4 3 9 N\n0 0 1 2\n1 2 2 0\n2 1 0 0\n",
    "3 4 3\n1 1 2 3\n2 3 3 1\n3 2 1 1\n",
    "3 4 3\n\n1 1 2 3\n2 3 3 1\n3 2 1 1\n",
    "3 4 3\n1 1 2 3 2 3 3 1 3 2 1 1 \n4\n",
    "3 4\n0 0\nred red tan blue\ntan blue blue red\nblue tan red red\n",
    "3 4\naabc\nbcca\ncbaa\n",
];
