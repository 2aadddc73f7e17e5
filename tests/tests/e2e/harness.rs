//! The harness keeps its own promises, on which every other test rests.

use std::net::TcpStream;
use std::process::Command;

use floodq_tests::{FileServer, Metrics, Process, Proxy, Vhost, http, repository, wait_until};
use lapin::{Connection, ConnectionProperties};

#[tokio::test]
async fn a_virtual_host_takes_connections_until_it_is_dropped() {
    let vhost = Vhost::new();
    let url = vhost.url();
    Connection::connect(&url, ConnectionProperties::default()).await.unwrap();
    drop(vhost);
    assert!(Connection::connect(&url, ConnectionProperties::default()).await.is_err());
}

#[test]
fn dropping_a_process_ends_its_children() {
    let port = floodq_tests::free_port();
    let is_listening = || TcpStream::connect(("127.0.0.1", port)).is_ok();
    let script = format!("python3 -m http.server --bind 127.0.0.1 {port} & wait");
    let shell = Process::spawn(Command::new("sh").args(["-c", &script]));
    wait_until("the grandchild to listen", is_listening);
    drop(shell);
    wait_until("the grandchild to end", || !is_listening());
}

#[test]
fn files_are_served_through_a_proxy() {
    let server = FileServer::new(repository("tests"));
    let proxy = Proxy::to(&server.url("Cargo.toml?seed=1"));
    assert!(http::get(&proxy.url()).unwrap().body.contains("floodq-tests"));
    assert_eq!(proxy.connections(), 1);
    assert_eq!(http::get(&server.url("missing")).unwrap().status, 404);
}

#[test]
fn metrics_are_summed_by_whole_names_and_labels() {
    let metrics = Metrics("# TYPE a counter\na{x=\"1\",y=\"2\"} 3\na{x=\"2\",xy=\"2\"} 4\nab 10\n".into());
    assert_eq!([metrics.sum("a", &[]), metrics.sum("a", &[("y", "2")]), metrics.sum("ab", &[])], [7.0, 3.0, 10.0]);
}
