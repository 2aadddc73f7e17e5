//! The Python package's own tests, given a broker and a worker.

use std::process::Command;

use floodq_tests::{Process, Program, Vhost, repository};

#[test]
#[ignore = "bindings/python/test runs this, once it has installed the package"]
fn the_installed_package_passes_its_tests() {
    let vhost = Vhost::new();
    let worker = Process::spawn(Program::Solver.on(&vhost).args(["--threads", "1"]));
    worker.wait_until_ready();
    let mut pytest = Command::new("python3");
    pytest.args(["-m", "pytest", "-q", "-p", "no:cacheprovider"]).arg(repository("bindings/python/tests"));
    let output = pytest.env("FLOODQ_AMQP_URL", vhost.url()).env("FLOODQ", Program::Cli.path()).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "pytest ended with {}:\n{printed}", output.status);
}
