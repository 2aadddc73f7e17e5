//! Walks through XML, for Kami's levels and the parts of a workbook.

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use floodq_common::limits::MAX_NESTING;

/// An element, with names that have no namespace prefix.
pub(crate) struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
}

impl Element {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|attribute| attribute.0 == name).map(|attribute| attribute.1.as_str())
    }

    pub fn number(&self, name: &str) -> Option<usize> {
        self.get(name)?.parse().ok()
    }
}

/// What happens to the innermost open element.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Step<'a> {
    Open,
    Text(&'a str),
    Close,
}

/// Gets each step, the element that it is about, and the elements around that one, outermost first.
pub(crate) type Visit<'a> = dyn FnMut(Step, &Element, &[Element]) -> Result<(), String> + 'a;

pub(crate) fn walk(xml: &str, visit: &mut Visit) -> Result<(), String> {
    let mut reader = quick_xml::Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<Element> = Vec::new();
    let mut tell =
        |step: Step, open: &[Element]| open.split_last().map_or(Ok(()), |(last, around)| visit(step, last, around));
    loop {
        match reader.read_event().map_err(damaged)? {
            Event::Start(_) if open.len() == MAX_NESTING => return Err(damaged("its elements are nested too deep")),
            Event::Start(tag) => {
                open.push(element(&tag)?);
                tell(Step::Open, &open)?;
            }
            Event::End(_) => {
                tell(Step::Close, &open)?;
                open.pop();
            }
            Event::Text(text) => tell(Step::Text(&text.decode().map_err(damaged)?), &open)?,
            Event::CData(text) => tell(Step::Text(&text.decode().map_err(damaged)?), &open)?,
            Event::GeneralRef(name) => {
                let reference = format!("&{};", name.decode().map_err(damaged)?);
                tell(Step::Text(&quick_xml::escape::unescape(&reference).map_err(damaged)?), &open)?;
            }
            Event::Eof if open.is_empty() => return Ok(()),
            Event::Eof => return Err(damaged("it is cut short")),
            _ => {}
        }
    }
}

fn element(tag: &BytesStart) -> Result<Element, String> {
    let text = |name: &[u8]| String::from_utf8_lossy(name).into_owned();
    let mut attributes = Vec::new();
    // The check for repeated attributes takes quadratic time.
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(damaged)?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(damaged)?;
        attributes.push((text(attribute.key.local_name().as_ref()), value.into_owned()));
    }
    Ok(Element { name: text(tag.local_name().as_ref()), attributes })
}

fn damaged(cause: impl std::fmt::Display) -> String {
    format!("the XML is damaged: {cause}")
}
