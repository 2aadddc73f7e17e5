//! The signatures, fields, variants and traits of `floodq_common::format` in 0.1.0.

use floodq_common::{Board, Job, Outcome, Rules, Start};
use floodq_common::format::{Format, ReadError, ReadOptions, Reader, WriteError, Writer, parse, to_native, write};
use floodq_common::puzzle::UnknownName;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io::{Read, Write};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;

fn format_variants(value: &Format) {
    match value {
        Format::Native | Format::Lines | Format::Table | Format::Json => {}
        Format::Tatham | Format::Shuunen | Format::Ufpr | Format::Manteuffel => {}
        Format::Puchert => {}
        _ => {}
    }
}
implements!(Format: Clone + Copy + Debug + Display + Eq + FromStr<Err = UnknownName> + Hash + JsonSchema + PartialEq + RefUnwindSafe + Send + Serialize + Sync + Unpin + UnwindSafe + for<'de> Deserialize<'de>);
const _: &[Format] = Format::ALL;
fn format_name(this: Format) -> &'static str { Format::name(this) }
const _: &[Format] = Format::WRITABLE;

implements!(ReadError: Clone + Debug + Display + Eq + PartialEq + RefUnwindSafe + Send + Sync + Unpin + UnwindSafe + std::error::Error);
fn read_error_line(this: &ReadError) -> Option<u64> { ReadError::line(this) }
fn read_error_is_foreign(this: &ReadError) -> bool { ReadError::is_foreign(this) }
fn read_error_into_outcome(this: ReadError) -> Outcome { ReadError::into_outcome(this) }

fn read_options_fields(value: &ReadOptions) {
    let ReadOptions { name, format, rules, start, .. } = value;
    let _: &Option<String> = name; let _: &Option<Format> = format; let _: &Option<Rules> = rules;
    let _: &Option<Start> = start;
}
implements!(ReadOptions: Clone + Debug + Default + Eq + PartialEq + RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
fn read_options_named(this: ReadOptions, name: impl Into<String>) -> ReadOptions { ReadOptions::named(this, name) }

implements!(Reader<'static>: Iterator<Item = Result<Job, ReadError>> + Send + Unpin);
fn reader_new<'a>(source: impl Read + Send + 'a, options: ReadOptions) -> Reader<'a> { Reader::new(source, options) }

implements!(WriteError: Clone + Debug + Display + Eq + PartialEq + RefUnwindSafe + Send + Sync + Unpin + UnwindSafe + std::error::Error);

fn writer_new<W: Write>(output: W, format: Format) -> Writer<W> { Writer::new(output, format) }
fn writer_write<W: Write>(this: &mut Writer<W>, board: &Board) -> std::io::Result<()> { Writer::write(this, board) }
fn writer_flush<W: Write>(this: &mut Writer<W>) -> std::io::Result<()> { Writer::flush(this) }

fn call_parse(text: &str) -> Result<Board, ReadError> { parse(text) }

fn call_to_native(board: &Board) -> String { to_native(board) }

fn call_write(board: &Board, format: Format) -> Result<String, WriteError> { write(board, format) }
