//! Takes a request in JSON apart, into its options and the file that it is about.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value};

use crate::{Error, ErrorKind, Operation, Options, Request};

/// What a request is about, once its options are taken out.
#[derive(Default)]
pub(crate) struct Body<'a> {
    /// A board file, a picture, or JSON for the operation.
    pub file: Cow<'a, [u8]>,
    /// For `verify`, the proof. `file` is then the board that it must be of, or is empty.
    pub proof: Cow<'a, [u8]>,
}

/// These also name fields of a board in JSON, so beside such a board they are left to the reader.
fn is_for_reader(name: &str) -> bool {
    Options::NAMES.contains(&name) && !["accept_doubts", "format"].contains(&name)
}

impl Request {
    /// Sets the options that a JSON request holds, and gives the rest. Any other bytes are the file itself.
    pub(crate) fn take_options<'a>(&mut self, bytes: &'a [u8]) -> Result<Body<'a>, Error> {
        let is_verify = self.operation == Operation::Verify;
        let is_request = |fields: &Map<String, Value>| match self.operation {
            Operation::Verify => fields.contains_key("proof"),
            operation => !operation.reads_boards() || fields.contains_key("board") || fields.contains_key("file"),
        };
        let Some(mut fields) = serde_json::from_slice(bytes).ok().filter(is_request) else {
            return match is_verify {
                true => Ok(Body { proof: bytes.into(), ..Body::default() }),
                false => Ok(Body { file: bytes.into(), ..Body::default() }),
            };
        };
        let proof = match is_verify.then(|| fields.remove("proof")).flatten() {
            Some(Value::String(text)) => text.into_bytes(),
            Some(_) => return Err(Error::plain(ErrorKind::Malformed, "proof: give the text of a proof file")),
            None => Vec::new(),
        };
        let file = take_file(&mut fields)?;
        let is_job = file.is_none() && fields.contains_key("board");
        let (known, count) = (self.operation.options(), fields.len());
        let is_option =
            |name: &str| if is_job { known.contains(&name) && !is_for_reader(name) } else { name != "outcomes" };
        let (options, rest): (Map<_, _>, Map<_, _>) = fields.into_iter().partition(|(name, _)| is_option(name));
        // What the caller has already set, as in a URL, comes before what the body says.
        let given = self.search;
        for (name, value) in &options {
            self.set_json(name, value)?;
        }
        self.search = given.or(self.search);
        let file = match file {
            Some(file) => file.into(),
            None if rest.is_empty() => Cow::default(),
            None if rest.len() == count && !is_verify => bytes.into(),
            None => Value::from(rest).to_string().into_bytes().into(),
        };
        Ok(Body { file, proof: proof.into() })
    }
}

/// A `board` that is text, or a `file` in base64.
fn take_file(fields: &mut Map<String, Value>) -> Result<Option<Vec<u8>>, Error> {
    let refuse = |cause: &str| Error::plain(ErrorKind::Malformed, format!("file: {cause}"));
    match fields.remove("file") {
        Some(_) if fields.contains_key("board") => Err(refuse("give a file or a board, and not both")),
        Some(file) => {
            let bytes = file.as_str().and_then(|text| BASE64_STANDARD.decode(text).ok());
            bytes.map(Some).ok_or_else(|| refuse("give the file's bytes in base64"))
        }
        None => {
            let text = fields.get("board").and_then(Value::as_str).map(|text| text.as_bytes().to_vec());
            Ok(text.inspect(|_| drop(fields.remove("board"))))
        }
    }
}
