//! Who may call the server, and who may read its files.

use std::os::unix::fs::PermissionsExt;

use super::*;

fn floodq(arguments: &[&str], folder: &TempDir) -> Process {
    Process::spawn(Program::Cli.command().args(arguments).arg("--data-dir").arg(folder.path()))
}

#[test]
fn by_default_the_server_makes_a_token_and_keeps_it_private() {
    let server = Server::with_own_token(&[]);
    let token = floodq(&["token"], &server.folder).success().trim().to_owned();
    assert!(token.len() >= 32 && server.link == format!("{}/#token={token}", server.url), "{}", server.link);
    assert_ne!(floodq(&["token"], &TempDir::new().unwrap()).success().trim(), token);
    for response in [server.get("/api/export"), server.delete("/api/jobs?batch=b"), server.get("/feed.atom")] {
        assert_refused(&response, 401, "floodq token");
    }
    let bearer = format!("Bearer {token}");
    answer(&server.request("POST", "/api/jobs?id=x", &[("Authorization", &bearer)], "ab"), 202);
    assert!(!server.process.stderr().contains(&token));

    let files = Vec::from_iter(server.folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path()));
    let paths = [&files[..], &[server.folder.path().into()]].concat();
    let open = || Vec::from_iter(paths.iter().filter(|path| path.metadata().unwrap().permissions().mode() & 0o77 != 0));
    assert!(files.len() >= 4 && open().is_empty(), "{:?}", open());

    let folder = server.kill();
    for path in &paths {
        std::fs::set_permissions(path, PermissionsExt::from_mode(0o755)).unwrap();
    }
    let server = Server::spawn(folder, &[]);
    assert_eq!(open(), [&files[0]; 0]);
    winning(&server.request("GET", "/api/jobs/x?wait=2m", &[("Authorization", &bearer)], ""));
}

#[test]
fn a_backup_of_a_running_server_opens_and_replaces_nothing() {
    let (server, copy) = (Server::start(&[]), TempDir::new().unwrap());
    let outcome = winning(&server.post("/api/jobs?wait=2m", job("kept", 1)));
    let file = copy.path().join("archive.sqlite").display().to_string();
    floodq(&["backup", &file], &server.folder).success();
    let own = server.folder.path().join("archive.sqlite").display().to_string();
    for (arguments, cause) in [(&["backup", &file][..], "--force"), (&["backup", &own, "--force"], "own folder")] {
        let refused = floodq(arguments, &server.folder);
        assert!(!refused.wait().success() && refused.stderr().contains(cause), "{}", refused.stderr());
    }
    assert!(floodq(&["backup", "-"], &server.folder).success().starts_with("SQLite format 3"));
    assert_eq!(winning(&Server::start_in(copy, &[]).get("/api/jobs/kept")), outcome);
}

#[test]
fn an_allowed_site_may_call_and_still_needs_the_token() {
    let server = Server::start(&["--allow-origin", "https://Game.example:443/", "--token", "secret"]);
    let (origin, token) = (("Origin", "https://game.example"), ("Authorization", "Bearer secret"));
    let question = server.request("OPTIONS", "/api/hint", &[origin, ("Access-Control-Request-Method", "POST")], "");
    assert_eq!(question.headers["access-control-allow-headers"], "authorization, content-type");
    let hint = |headers: &[_]| server.request("POST", "/api/hint", headers, "ab");
    for (response, status) in [(question, 204), (hint(&[origin]), 401), (hint(&[origin, token]), 200)] {
        assert_eq!(response.status, status);
        assert_eq!(response.headers["access-control-allow-origin"], origin.1);
    }
    assert_refused(&hint(&[("Origin", "https://game.example:8443"), token]), 403, "--allow-origin");
}

#[test]
fn a_token_guards_the_api() {
    let server = Server::start(&["--token", "secret"]);
    let with = |credentials| server.request("POST", "/api/jobs", &[("Authorization", credentials)], "ab");
    assert_refused(&server.get("/api/jobs"), 401, "Bearer");
    assert_refused(&with("Bearer secre"), 401, "wrong");
    answer(&with("bearer secret"), 202);
    for open in ["/", "/api/openapi.json", "/healthz", "/metrics"] {
        assert_eq!(server.get(open).status, 200, "{open}");
    }
    assert!(!(server.process.stdout() + &server.process.stderr()).contains("secret"));
}

#[test]
fn another_site_cannot_drive_the_server() {
    let server = Server::start(&["--allow-host", "flood.example"]);
    let with = |name, value| server.request("POST", "/api/jobs", &[(name, value)], "ab");
    assert_refused(&with("Origin", "http://other.example"), 403, "another site");
    assert_refused(&with("Host", "other.example"), 403, "--allow-host");
    assert_eq!(server.listed(""), [""; 0]);
    answer(&with("Origin", &server.url), 202);
    answer(&with("Host", "flood.example"), 202);
}
