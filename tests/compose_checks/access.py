"""Who can get in, and how far the scraper can reach, when nobody has chosen a password."""

import base64
import json
import urllib.error

from .batch import Batch
from .images import pinned
from .shell import attempt, expect, run, wait_for
from .stack import Stack, log_of


def login(user: str, password: str) -> str:
    return "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()


def status_of(stack: Stack, port_setting: str, path: str, authorization: str) -> int:
    try:
        stack.request(port_setting, path, authorization)
    except urllib.error.HTTPError as refusal:
        return refusal.code
    return 200


def expect_only_own_login(stack: Stack) -> None:
    for user, password, status in [
        ("floodq", stack.password("RabbitMQ"), 200),
        ("floodq", "change-me", 401),
        ("guest", "guest", 401),
    ]:
        found = status_of(stack, "MANAGEMENT_PORT", "/api/whoami", login(user, password))
        expect(found == status, f"the broker answers {found} to {user}")


def own_secrets(stack: Stack) -> None:
    """the broker, Grafana and the API take only the secrets that the first start made"""
    expect_only_own_login(stack)
    expect(status_of(stack, "WEB_PORT", "/api/jobs", "") == 401, "the API is open")
    expect("jobs" in stack.get("WEB_PORT", "/api/jobs"), "the API refuses its token")
    if stack.grafana:
        for password, status in [(stack.password("Grafana"), 200), ("change-me", 401), ("admin", 401)]:
            found = status_of(stack, "GRAFANA_PORT", "/api/admin/settings", login("admin", password))
            expect(found == status, f"Grafana answers {found}, and not {status}")
    passwords = {stack.password("RabbitMQ"), stack.password("Grafana")}
    expect(len(passwords) == 2 and all(len(password) >= 32 for password in passwords), "the passwords are weak")
    shown = json.dumps(stack.containers()) + stack.compose("logs")
    expect(not any(password in shown for password in passwords), "a password is in the logs or the settings")


def confined_scraper(stack: Stack) -> None:
    """the scraper visits no site unasked, can only publish jobs, reaches only the broker, and has its sandbox"""
    scraper = stack.compose("ps", "--quiet", "scraper")
    sources = [line["address"] for line in log_of(scraper) if line["message"] == "added a source"]
    expect(sources == ["/var/lib/floodq/inbox"], f"its sources are {sources}")
    expect(run("docker", "exec", scraper, "ls", "/run/secrets") == "scraper", "it holds another's secret")

    administrator = login("floodq", stack.password("RabbitMQ"))
    [rights] = stack.request("MANAGEMENT_PORT", "/api/users/floodq-scraper/permissions", administrator)
    found = [rights[kind] for kind in ("configure", "read", "write")]
    expect(found == ["^$", "^$", "^floodq[.]jobs$"], f"its user may do this: {rights}")

    def reaches(service: str, port: int) -> bool:
        networks = stack.containers(service)[0]["NetworkSettings"]["Networks"].values()
        connect = ("docker", "exec", scraper, "timeout", "2", "bash", "-c")
        return any(attempt(*connect, f": </dev/tcp/{item['IPAddress']}/{port}").returncode == 0 for item in networks)

    ports = {"rabbitmq": 5672, "web": 8080, "solver": 9711, "prometheus": 9090}
    reached = [
        name for name, port in (ports | ({"grafana": 3000} if stack.grafana else {})).items() if reaches(name, port)
    ]
    expect(reached == ["rabbitmq"], f"it reaches {reached}")

    # Where Docker's own filter is off and namespaces are still refused, the host allows none.
    unfiltered = ("docker", "run", "--rm", "--network=none", "--security-opt=seccomp=unconfined", "--user=10001")
    if attempt(*unfiltered, pinned("busybox"), "unshare", "-r", "true").returncode != 0:
        print("  This host allows no user namespaces, so the sandbox is NOT CHECKED.")
        return
    demo = stack.compose("ps", "--quiet", "demo-scraper")

    def renderers() -> list[str]:
        return [line for line in run("docker", "top", demo, "-o", "pid,args").splitlines() if "--type=renderer" in line]

    expect(all("--no-sandbox" not in line for line in wait_for("a renderer", renderers)), "Chromium has no sandbox")


def existing_broker(stack: Stack) -> None:
    """a broker that was set up with the password change-me keeps its jobs, and loses that password"""
    stack.compose("down", "--volumes")
    stack.passwords.clear()
    earlier = {
        "image": pinned("rabbitmq"),
        "hostname": "rabbitmq",
        "user": "rabbitmq",
        "environment": {"RABBITMQ_DEFAULT_USER": "floodq", "RABBITMQ_DEFAULT_PASS": "change-me"},
        "volumes": ["rabbitmq:/var/lib/rabbitmq"],
    }
    sender = {
        "image": f"{stack.name}-web",
        "environment": {"FLOODQ_AMQP_URL": "amqp://floodq:change-me@rabbitmq"},
        "entrypoint": ["sleep", "infinity"],
        "init": True,
    }
    file = stack.folder / "earlier.yaml"
    file.write_text(json.dumps({"services": {"rabbitmq": earlier, "web": sender}, "volumes": {"rabbitmq": {}}}))
    stack.compose("--file", str(file), "up", "-d")
    wait_for("the broker", lambda: "Server startup complete" in stack.compose("logs", "rabbitmq"))
    waiting = Batch(stack, "before", slow=0)
    waiting.send()

    # An .env that was copied from the earlier example says so too.
    stack.settings["RABBITMQ_PASSWORD"] = "change-me"
    stack.save()
    stack.compose("up", "-d")
    stack.wait_until_healthy()
    waiting.expect_nothing_lost()
    expect_only_own_login(stack)
