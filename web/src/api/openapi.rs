//! The API's routes and its OpenAPI document, built together so that neither can have what the other lacks.
//!
//! The aide crate is not used for this, because the same lists of parameters decide which ones a request may have, and
//! because a body here is told apart by its content, which aide's typed extractors cannot describe.

use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::handler::Handler;
use axum::http::{Method, header};
use axum::middleware::from_fn_with_state;
use axum::routing::{self, MethodRouter};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};

use super::app::App;
use super::error::Problem;
use super::options::Described;
use super::unknown;

pub(super) struct Api {
    routes: Router<App>,
    paths: Value,
    parameters: unknown::Routes,
    schemas: SchemaGenerator,
}

/// The description of one route.
pub(super) struct Operation<'a> {
    object: &'a mut Value,
    parameters: &'a mut Option<Vec<String>>,
    schemas: &'a mut SchemaGenerator,
}

impl Default for Api {
    fn default() -> Self {
        let settings = SchemaSettings::draft2020_12().with(|it| it.definitions_path = "/components/schemas".into());
        Self {
            routes: Router::new(),
            paths: json!({}),
            parameters: unknown::Routes::new(),
            schemas: settings.into_generator(),
        }
    }
}

impl Api {
    pub fn get<T: 'static>(&mut self, path: &str, id: &str, summary: &str, to: impl Handler<T, App>) -> Operation<'_> {
        self.add(Method::GET, path, id, summary, routing::get(to))
    }

    pub fn post<T: 'static>(&mut self, path: &str, id: &str, summary: &str, to: impl Handler<T, App>) -> Operation<'_> {
        self.add(Method::POST, path, id, summary, routing::post(to))
    }

    pub fn patch<T: 'static>(
        &mut self,
        path: &str,
        id: &str,
        summary: &str,
        to: impl Handler<T, App>,
    ) -> Operation<'_> {
        self.add(Method::PATCH, path, id, summary, routing::patch(to))
    }

    pub fn delete<T: 'static>(
        &mut self,
        path: &str,
        id: &str,
        summary: &str,
        to: impl Handler<T, App>,
    ) -> Operation<'_> {
        self.add(Method::DELETE, path, id, summary, routing::delete(to))
    }

    fn add(&mut self, method: Method, path: &str, id: &str, summary: &str, route: MethodRouter<App>) -> Operation<'_> {
        self.routes = std::mem::take(&mut self.routes).route(path, route);
        let in_path = path.split('/').filter_map(|part| part.strip_prefix("{*")?.strip_suffix('}'));
        let parameter = |name| json!({"name": name, "in": "path", "required": true, "schema": {"type": "string"}});
        let object = &mut self.paths[path.replace('*', "")][method.as_str().to_lowercase()];
        *object = json!({"operationId": id, "summary": summary, "parameters": Vec::from_iter(in_path.map(parameter))});
        let parameters = self.parameters.entry((method, path.into())).or_insert(Some(Vec::new()));
        Operation { object, parameters, schemas: &mut self.schemas }
            .refuses(400, "The request is malformed")
            .refuses(401, "The server needs a token, and it is missing or wrong")
            .refuses(403, "The request comes from another site's page, or names another host")
            .refuses(429, "The server is busy, or too many jobs are pending")
            .refuses(503, "The archive cannot be used, or the server is shutting down")
    }

    /// The routes, and one more that serves their description.
    pub fn finish(mut self, needs_token: bool) -> (Router<App>, Router) {
        let document = json!({
            "openapi": "3.1.0",
            "info": {
                "title": "floodq",
                "version": env!("CARGO_PKG_VERSION"),
                "description": "Proves the shortest solution of Color Flood, Flood-It and Kami boards.",
            },
            "paths": self.paths,
            "security": if needs_token { json!([{"token": []}]) } else { json!([]) },
            "components": {
                "schemas": self.schemas.take_definitions(true),
                "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            },
        });
        let document = Bytes::from(format!("{document:#}\n"));
        let serve = routing::get(async move || ([(header::CONTENT_TYPE, "application/json")], document.clone()));
        let routes = self.routes.route_layer(from_fn_with_state(Arc::new(self.parameters), unknown::check));
        (routes, Router::new().route("/api/openapi.json", serve))
    }
}

impl Operation<'_> {
    /// Each field of `T` is a parameter.
    pub fn query<T: JsonSchema>(mut self) -> Self {
        let whole = T::json_schema(self.schemas).to_value();
        for (name, schema) in whole["properties"].as_object().into_iter().flatten() {
            let is_required = whole["required"].as_array().is_some_and(|names| names.contains(&json!(name)));
            self.add_parameter(name, schema, is_required);
        }
        self
    }

    /// These options of the toolkit are parameters.
    pub fn options(mut self, names: &[&str]) -> Self {
        let described = Described::json_schema(self.schemas).to_value();
        let text = json!({"type": "string", "description": "As on the command line."});
        for name in names {
            self.add_parameter(name, described["properties"].get(name).unwrap_or(&text), false);
        }
        self
    }

    /// The route takes more parameters than are described, and itself refuses those that it does not know.
    pub fn checks_own_parameters(self) -> Self {
        *self.parameters = None;
        self
    }

    fn add_parameter(&mut self, name: &str, schema: &Value, is_required: bool) {
        let description = &schema["description"];
        // An address can leave a parameter out, but has no way to write null.
        let mut schema = schema.pointer("/anyOf/0").unwrap_or(schema).clone();
        if let Some(kind) = schema.pointer("/type/0").cloned() {
            schema["type"] = kind;
        }
        let parameter =
            json!({"name": name, "in": "query", "required": is_required, "description": description, "schema": schema});
        if let (Some(all), Some(names)) = (self.object["parameters"].as_array_mut(), self.parameters.as_mut()) {
            all.push(parameter);
            names.push(name.into());
        }
    }

    /// The body is a `T`, a board file or a picture.
    pub fn upload<T: JsonSchema>(self) -> Self {
        self.object["requestBody"] = json!({
            "required": true,
            "description": "JSON, a board file in any format, or a picture. The content decides.",
            "content": {
                "application/json": {
                    "schema": self.schemas.subschema_for::<T>(),
                    "example": {"board": {"rows": ["aab", "cab", "ccb"]}},
                },
                "text/plain": {"schema": {"type": "string"}, "example": "aab\ncab\nccb\n"},
                "application/octet-stream": {"schema": {"type": "string", "format": "binary"}},
            },
        });
        self.refuses(408, "The body took too long to arrive")
            .refuses(413, "The body is over a limit")
            .refuses(415, "The body is a form, or a kind of picture that cannot be read")
            .refuses(422, "The board cannot be played or is in doubt, a move is illegal, or a proof does not hold")
    }

    pub fn answers<T: JsonSchema>(self, status: u16, meaning: &str) -> Self {
        let schema = self.schemas.subschema_for::<T>().to_value();
        self.answers_with(status, meaning, &schema)
    }

    pub fn answers_either<T: JsonSchema, U: JsonSchema>(self, status: u16, meaning: &str) -> Self {
        let schema = json!({"anyOf": [self.schemas.subschema_for::<T>(), self.schemas.subschema_for::<U>()]});
        self.answers_with(status, meaning, &schema)
    }

    pub fn answers_file(self, status: u16, meaning: &str, media_types: &[&str]) -> Self {
        let content = media_types.iter().map(|&kind| (kind, json!({"schema": {"type": "string"}})));
        self.object["responses"][status.to_string()] =
            json!({"description": meaning, "content": Value::from_iter(content)});
        self
    }

    pub fn refuses(self, status: u16, meaning: &str) -> Self {
        self.answers::<Problem>(status, meaning)
    }

    fn answers_with(self, status: u16, meaning: &str, schema: &Value) -> Self {
        self.object["responses"][status.to_string()] =
            json!({"description": meaning, "content": {"application/json": {"schema": schema}}});
        self
    }
}
