//! A board in JSON. There `start` is a cell or a word, and `target` any label of a color, so a [`Board`] cannot derive it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Board, Rules, Start, Swatch};
use crate::topology::{Cell, Lattice};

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
            // Here a color's own character comes first, so that a board reads back as it was written.
            let is_color = |&color: &char| board.palette.contains_key(&color) || board.rows.concat().contains(color);
            match label.parse().ok().filter(is_color) {
                Some(color) => board.target = Some(color),
                None => board.set_target(&label).map_err(|error| Error::custom(format_args!("target: {error}")))?,
            }
        }
        Ok(board)
    }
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

    #[test]
    fn a_target_reads_back_even_where_it_is_the_name_of_another_color() {
        let mut board = Board { target: Some('1'), ..Board::new(["12"]) };
        board.palette.insert('2', Swatch::new(Some("1".into()), None));
        assert_eq!(from_value::<Board>(json!(board)).unwrap(), board);
    }
}
