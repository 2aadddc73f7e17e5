//! Firefox, driven through Marionette: WebDriver's commands as JSON on a socket, each after its length and a colon.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::Command;

use floodq_tests::{Process, TIMEOUT};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::tab::{Driver, WATCH_FOR_FAULTS};

/// Port 0 takes a free one. With no DNS, Firefox reaches none of its makers' services.
const PREFERENCES: &str = r#"
user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("dom.ipc.processPrelaunch.enabled", false);
user_pref("fission.autostart", false);
"#;

pub struct Firefox {
    socket: RefCell<BufReader<TcpStream>>,
    _process: Process,
    _profile: TempDir,
}

impl Firefox {
    pub fn start() -> Self {
        let profile = TempDir::new().unwrap();
        std::fs::write(profile.path().join("user.js"), PREFERENCES).unwrap();
        let mut command = Command::new(floodq_tests::firefox());
        command.args(["--headless", "--marionette", "--no-remote", "--profile"]).arg(profile.path());
        let process = Process::spawn(command.env("HOME", profile.path()));
        let socket = process.wait_for("Firefox to listen", || {
            let port = std::fs::read_to_string(profile.path().join("MarionetteActivePort")).ok()?;
            TcpStream::connect(("127.0.0.1", port.trim().parse().ok()?)).ok()
        });
        socket.set_read_timeout(Some(TIMEOUT)).unwrap();
        let firefox = Self { socket: RefCell::new(BufReader::new(socket)), _process: process, _profile: profile };
        firefox.receive();
        firefox.call("NewSession", json!({})).unwrap();
        firefox
    }

    fn receive(&self) -> Value {
        let (mut socket, mut length) = (self.socket.borrow_mut(), Vec::new());
        socket.read_until(b':', &mut length).unwrap();
        let mut message = vec![0; String::from_utf8(length).unwrap().trim_end_matches(':').parse().unwrap()];
        socket.read_exact(&mut message).unwrap();
        serde_json::from_slice(&message).unwrap()
    }

    fn call(&self, command: &str, parameters: Value) -> Result<Value, String> {
        let message = json!([0, 1, format!("WebDriver:{command}"), parameters]).to_string();
        self.socket.borrow_mut().get_mut().write_all(format!("{}:{message}", message.len()).as_bytes()).unwrap();
        let reply = self.receive();
        if reply[2].is_null() { Ok(reply[3]["value"].clone()) } else { Err(reply[2].to_string()) }
    }
}

impl Driver for &Firefox {
    fn evaluate(&self, script: &str) -> Result<Value, String> {
        // Marionette cannot run a script as a page loads, so each call makes sure that faults are being watched.
        let body = format!("{WATCH_FOR_FAULTS}; return eval(arguments[0])");
        self.call("ExecuteScript", json!({"script": body, "args": [script]}))
    }

    fn drag(&self, from: [f64; 2], to: [f64; 2]) {
        let moved = |[x, y]: [f64; 2]| json!({"type": "pointerMove", "x": x.round(), "y": y.round(), "duration": 0});
        let button = |kind: &str| json!({"type": kind, "button": 0});
        let steps = [moved(from), button("pointerDown"), moved(to), button("pointerUp")];
        self.call("PerformActions", json!({"actions": [{"type": "pointer", "id": "mouse", "actions": steps}]}))
            .unwrap();
    }

    fn choose_file(&self, selector: &str, path: &Path) {
        let found = self.call("FindElement", json!({"using": "css selector", "value": selector})).unwrap();
        let id = found.as_object().unwrap().values().next().unwrap();
        self.call("ElementSendKeys", json!({"id": id, "text": path})).unwrap();
    }
}
