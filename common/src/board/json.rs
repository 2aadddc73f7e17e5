//! Boards and jobs in JSON. A `start` is a cell or a word and a `target` any label, so a board's form is not derived.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

use super::{Board, Rules, Start, Swatch};
use crate::topology::{Cell, Lattice};
use crate::{Doubt, Job};

/// A board as it was written, not yet checked.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename = "Board", expecting = "a board, such as {\"rows\": [\"ab\", \"ba\"]}")]
struct Fields<'a> {
    /// One string a row and one character a cell. `.` is a blank cell.
    rows: Cow<'a, [String]>,
    /// By default `free` on triangles, else `fixed`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rules: Option<Rules>,
    /// By default `graph` if there are edges, else `squares`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    lattice: Option<Lattice>,
    /// On a graph, the pairs of columns that touch.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    edges: Cow<'a, [[usize; 2]]>,
    /// On a graph, a name for each node.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    nodes: Cow<'a, [String]>,
    /// On a graph, a polygon of `[x, y]` corners for each node. Smaller ones lie on top of larger ones.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    outlines: Cow<'a, [Vec<[i32; 2]>]>,
    /// Where fixed rules flood from. By default `[0, 0]`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    start: Option<CellOrWord>,
    /// In a game for two, the cell of the player who moves second. By default the corner opposite the start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    opponent: Option<CellOrWord>,
    /// The color that the board must end in: its character, or its name in the palette. No cell need have it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    target: Option<String>,
    /// The moves that the game allows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    quota: Option<u32>,
    /// Any text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    name: Option<Cow<'a, str>>,
    /// The label and shade of each row character that has them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[cfg_attr(feature = "schema", schemars(extend("propertyNames" = {"minLength": 1, "maxLength": 1})))]
    palette: Cow<'a, BTreeMap<char, Swatch>>,
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let start = self.start_cell().map(Start::At).or(self.start);
        let fields = Fields {
            rows: (&self.rows).into(),
            rules: self.rules,
            // A reader that knows no graphs then refuses the board, where it would take it for a row of squares.
            lattice: self.lattice.or((!self.edges.is_empty()).then_some(Lattice::Graph)),
            edges: (&self.edges).into(),
            nodes: (&self.nodes).into(),
            outlines: (&self.outlines).into(),
            start: start.map(CellOrWord),
            opponent: self.opponent.map(CellOrWord),
            target: self.target.map(String::from),
            quota: self.quota,
            name: self.name.as_deref().map(Cow::Borrowed),
            palette: Cow::Borrowed(&self.palette),
        };
        fields.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Board {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let fields = Fields::deserialize(deserializer)?;
        let mut board = Self {
            rows: fields.rows.into_owned(),
            rules: fields.rules,
            lattice: fields.lattice,
            edges: fields.edges.into_owned(),
            nodes: fields.nodes.into_owned(),
            outlines: fields.outlines.into_owned(),
            opponent: fields.opponent.map(|CellOrWord(cell)| cell),
            quota: fields.quota,
            name: fields.name.map(Cow::into_owned),
            palette: fields.palette.into_owned(),
            ..Self::default()
        };
        if let Some(CellOrWord(start)) = fields.start {
            board.set_start(start);
        }
        if let Some(label) = fields.target {
            board.set_written_target(&label).map_err(|error| Error::custom(format_args!("target: {error}")))?;
        }
        Ok(board)
    }
}

/// The settings that mean the same beside `board` as inside it.
const SETTINGS: [&str; 7] = ["rules", "lattice", "edges", "start", "opponent", "target", "quota"];

/// Words by which a text or a key speaks of the game, under the setting that says the same to floodq.
const SETTING_WORDS: [(&str, &str); 5] = [
    ("rules", "rule rules free anywhere kami overflowing filler versus players opponent"),
    ("start", "start starts starting begin begins origin pivot center centre middle corner bottom mitte centro midden"),
    ("target", "target goal end ends ending finish finishes final ziel objetivo objectif obiettivo doel"),
    (
        "lattice",
        "lattice wrap wraps wrapping wraparound torus toroidal hex hexes hexagon hexagons hexagonal triangle triangles \
         triangular diagonal diagonals diagonally neighbors neighbours connectivity adjacency edges portal portals",
    ),
    ("rows", "wall walls hole holes blank blanks blocked locked obstacle obstacles mask wildcard transposed"),
];

/// The words of `startRow`, `start_row` or `Start row`, in lower case.
fn words(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_small_letter = false;
    for symbol in text.chars() {
        if follows_small_letter && symbol.is_uppercase() {
            spaced.push(' ');
        }
        follows_small_letter = symbol.is_lowercase();
        spaced.push(if symbol.is_alphabetic() { symbol } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

impl Board {
    /// The fields that `text` may be about: `start` for "from the center", `rows` for "walls".
    pub fn fields_hinted_by(text: &str) -> Vec<&'static str> {
        let words = words(text);
        let is_hinted = |hints: &str| hints.split_whitespace().any(|hint| words.iter().any(|word| word == hint));
        SETTING_WORDS.iter().filter(|(_, hints)| is_hinted(hints)).map(|(field, _)| *field).collect()
    }
}

impl Job {
    /// Decodes a job, and lists the keys that floodq does not know, such as `trace` or `board.wrap`.
    ///
    /// The board's settings may also stand beside it, and a whole number may be written as `2000.0`.
    pub fn decode(text: &[u8]) -> serde_json::Result<(Self, Vec<String>)> {
        let as_written = decode_as_written(text);
        if as_written.as_ref().is_ok_and(|(_, unknown)| !unknown.iter().any(|key| SETTINGS.contains(&key.as_str()))) {
            return as_written;
        }
        let mut fields: Map<String, Value> = serde_json::from_slice(text)?;
        fields.iter_mut().filter(|(key, _)| *key != "meta").for_each(|(_, value)| drop_zero_fractions(value));
        move_settings_into_board(&mut fields).map_err(serde_json::Error::custom)?;
        // The first error has its line and column in the sender's own text.
        decode_as_written(&serde_json::to_vec(&fields)?).map_err(|error| as_written.err().unwrap_or(error))
    }

    /// Decodes a job from the queue. Senders may add keys of their own, so an unknown key is skipped. One that is
    /// plainly about the game, such as `startRow`, is a blocking doubt.
    pub fn decode_message(text: &[u8]) -> serde_json::Result<Self> {
        const MAX_DOUBTS: usize = 8;
        let (mut job, unknown_keys) = Self::decode(text)?;
        for key in unknown_keys.iter().filter(|key| is_about_the_game(key)).take(MAX_DOUBTS) {
            let message = format!("the key \"{key}\" was skipped: a job sets its game with {}", SETTINGS.join(", "));
            job.add_doubt(Doubt::blocking("unknown_key", message));
        }
        Ok(job)
    }
}

fn decode_as_written(text: &[u8]) -> serde_json::Result<(Job, Vec<String>)> {
    // One check of the whole text is quicker than one for each string.
    let mut json = serde_json::Deserializer::from_str(str::from_utf8(text).map_err(serde_json::Error::custom)?);
    let mut unknown_keys = Vec::new();
    let job = serde_ignored::deserialize(&mut json, |path| unknown_keys.push(path.to_string()))?;
    json.end().map(|()| (job, unknown_keys))
}

fn drop_zero_fractions(value: &mut Value) {
    match value {
        Value::Array(members) => members.iter_mut().for_each(drop_zero_fractions),
        Value::Object(fields) => fields.values_mut().for_each(drop_zero_fractions),
        _ => {
            if let Some(number) = value.as_f64().filter(|&number| value.is_f64() && number as i64 as f64 == number) {
                *value = Value::from(number as i64);
            }
        }
    }
}

fn move_settings_into_board(job: &mut Map<String, Value>) -> Result<(), String> {
    for key in SETTINGS {
        let beside = job.remove(key).filter(|value| !value.is_null());
        let (Some(beside), Some(Value::Object(board))) = (beside, job.get_mut("board")) else { continue };
        if board.insert(key.into(), beside.clone()).is_some_and(|inside| inside != beside && !inside.is_null()) {
            return Err(format!("\"{key}\" has one value in the board and another beside it: remove one"));
        }
    }
    Ok(())
}

/// Whether `key` is a setting under a name of its own, as `targetColor` is and `start_time` is not.
fn is_about_the_game(key: &str) -> bool {
    const PARTS: [&str; 11] = ["board", "color", "colour", "cell", "node", "row", "col", "column", "x", "y", "pos"];
    let is_hint = |word: &String| !Board::fields_hinted_by(word).is_empty();
    // Beside the board, an origin is more likely the sender's name than a start.
    let words = if key == "origin" || key.len() > 40 { Vec::new() } else { words(key) };
    words.iter().any(is_hint) && words.iter().all(|word| is_hint(word) || PARTS.contains(&word.as_str()))
}

struct CellOrWord(Start);

impl Serialize for CellOrWord {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Start::At(cell) => cell.serialize(serializer),
            named => serializer.collect_str(&named),
        }
    }
}

impl<'de> Deserialize<'de> for CellOrWord {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(StartVisitor).map(Self)
    }
}

struct StartVisitor;

impl<'de> Visitor<'de> for StartVisitor {
    type Value = Start;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a start such as [0, 0], \"center\" or \"best\"")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Start, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, pair: A) -> Result<Start, A::Error> {
        Cell::deserialize(SeqAccessDeserializer::new(pair)).map(Start::At)
    }
}

#[cfg(feature = "schema")]
mod schema {
    use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

    use super::{Board, Cell, CellOrWord, Cow, Fields, Start};

    impl JsonSchema for Board {
        fn schema_name() -> Cow<'static, str> {
            "Board".into()
        }

        fn json_schema(generator: &mut SchemaGenerator) -> Schema {
            Fields::json_schema(generator)
        }
    }

    impl JsonSchema for CellOrWord {
        fn schema_name() -> Cow<'static, str> {
            "Start".into()
        }

        fn json_schema(generator: &mut SchemaGenerator) -> Schema {
            let words = Start::NAMED.map(|(name, _)| name);
            json_schema!({"anyOf": [generator.subschema_for::<Cell>(), {"type": "string", "enum": words}]})
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn a_start_is_a_cell_or_a_word() {
        let written = |start| json!(from_value::<Board>(json!({"rows": ["ab", "cd"], "start": start})).unwrap());
        assert_eq!(written(json!([0, 1]))["start"], json!([0, 1]));
        assert_eq!(written(json!("bottom-left"))["start"], json!([1, 0]));
        assert_eq!(written(json!("best"))["start"], json!("best"));
    }

    fn decode(job: Value) -> Result<Job, String> {
        Job::decode_message(job.to_string().as_bytes()).map_err(|error| error.to_string())
    }

    #[test]
    fn a_setting_means_the_same_beside_the_board() {
        let inside =
            decode(json!({"board": {"rows": ["ab"], "rules": "free", "target": "b", "quota": 3}, "time_limit_ms": 20}));
        let beside = decode(
            json!({"board": {"rows": ["ab"]}, "rules": "free", "target": "b", "quota": 3.0, "time_limit_ms": 20.0}),
        );
        assert_eq!(beside, inside);
        assert_eq!(beside.unwrap().board.target, Some('b'));
        let both = decode(json!({"board": {"rows": ["ab"], "rules": "fixed"}, "rules": "free"}));
        assert!(both.unwrap_err().starts_with("\"rules\" has one value in the board and another"));
    }

    #[test]
    fn an_unknown_key_blocks_if_it_is_about_the_game() {
        for (key, blocks) in
            [("targetColor", true), ("start_row", true), ("wrap", true), ("start_time", false), ("trace", false)]
        {
            for job in [json!({"board": {"rows": ["ab"]}, key: 1}), json!({"board": {"rows": ["ab"], key: 1}})] {
                assert_eq!(decode(job).unwrap().blocking_doubt().is_some(), blocks, "{key}");
            }
        }
    }

    #[test]
    fn a_target_reads_back_even_where_it_is_the_name_of_another_color() {
        let mut board = Board { target: Some('1'), ..Board::new(["12"]) };
        board.palette.insert('2', Swatch::new(Some("1".into()), None));
        assert_eq!(from_value::<Board>(json!(board)).unwrap(), board);
    }
}
