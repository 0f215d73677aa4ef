import http.client
import json
import shutil
import socket
import ssl
import subprocess

import pytest
from api_client import Site
from harness import PATIENCE, ROOT, free_port, until

GET = b"GET /healthz HTTP/1.1\r\nHost: x\r\n"
POST = b"POST /v1/auth/login HTTP/1.1\r\nHost: x\r\n"
CHUNKED = POST + b"Transfer-Encoding: chunked\r\n\r\n"


def connect(site):
    host, port = site.anyone.address.split(":")
    return socket.create_connection((host, int(port)), timeout=PATIENCE)


def reply(stream):
    status = int(stream.readline().split()[1])
    headers = http.client.parse_headers(stream)
    return status, stream.read(int(headers["Content-Length"] or 0))


def test_ambiguous_or_oversized_requests_are_refused_and_the_connection_closed(site):
    cases = {
        POST + b"Content-Length: 2\r\nTransfer-Encoding: chunked\r\n\r\n{}": 400,
        POST + b"Content-Length: 2\r\nContent-Length: 2\r\n\r\n{}": 400,
        POST + b"Content-Length: +2\r\n\r\n{}": 400,
        POST + b"Content-Length : 2\r\n\r\n{}": 400,
        POST + b"Transfer-Encoding: gzip, chunked\r\n\r\n": 400,
        POST + b"Content-Length: 99999999999999999999\r\n\r\n": 413,
        CHUNKED + b"2;x=y\r\n{}\r\n0\r\n\r\n": 400,
        CHUNKED + b"1\r\n{}\r\n0\r\n\r\n": 400,
        CHUNKED + b"FFFFFF\r\n": 413,
        GET + b"A: b\r\n c\r\n\r\n": 400,
        GET + b"A: b\nC: d\r\n\r\n": 400,
        GET + b"A: b\rc\r\n\r\n": 400,
        GET + b"A: " + b"x" * 17_000: 431,
        GET + b"A: b\r\n" * 100 + b"\r\n": 431,
        b"GET /healthz HTTP/1.1\r\n\r\n": 400,
        b"GET /healthz HTTP/2.0\r\nHost: x\r\n\r\n": 505,
    }
    for request, expected in cases.items():
        with connect(site) as client:
            client.sendall(request)
            stream = client.makefile("rb")
            status, body = reply(stream)
            assert (status, json.loads(body)["code"]) == (expected, "bad_http"), request[:99]
            assert stream.read() == b""


def test_one_connection_carries_pipelined_chunked_and_invited_requests(site):
    with connect(site) as client:
        stream = client.makefile("rb")
        body = b'{"email":"a@example.com","password":"x"}'
        chunks = b"4\r\n%s\r\n%x\r\n%s\r\n0\r\n\r\n" % (body[:4], len(body) - 4, body[4:])
        client.sendall(GET + b"\r\n" + CHUNKED + chunks + GET + b"\r\n")
        assert [reply(stream)[0] for _ in range(3)] == [200, 401, 200]
        client.sendall(POST + b"Expect: 100-continue\r\nContent-Length: %d\r\n\r\n" % len(body))
        assert reply(stream)[0] == 100
        client.sendall(body)
        assert reply(stream)[0] == 401


def test_slow_clients_time_out_and_connections_are_capped(pacer):
    pacer.env |= {"PACER_API_REQUEST_TIMEOUT": "1s", "PACER_API_CONNECTIONS": "1"}
    site = Site(pacer)
    with connect(site) as first:
        stream = first.makefile("rb")
        first.sendall(GET + b"\r\n")
        assert reply(stream)[0] == 200
        first.sendall(GET)
        with connect(site) as second:
            assert reply(second.makefile("rb"))[0] == 503
        assert reply(stream)[0] == 408


def test_errors_are_problems_with_a_code_and_a_localised_title(site):
    missing = site.anyone.get("/v1/members/me", expect=401, headers={"Accept-Language": "de, tr"})
    assert missing.headers["Content-Type"] == "application/problem+json"
    assert (missing["code"], missing["title"]) == ("token_missing", "Lütfen giriş yapın.")
    assert site.anyone.put("/healthz", expect=405).headers["Allow"] == "GET"
    for body, complaint in {
        "[" * 999: "nested more than 32 deep",
        '{"advnce": "1h"}': "Did you mean 'advance'?",
        '{"advance": 5}': "must be a JSON string",
        '{"to": "2020-01-01"}': "cannot go back",
    }.items():
        assert complaint in site.admin.post("/v1/admin/clock", body, expect=400)["detail"]


def test_a_public_address_needs_a_setting(pacer):
    assert "AllowPublic=yes" in pacer("serve", "--listen", "0.0.0.0:0", status=2).stderr


def test_a_unix_socket_is_taken_over_from_a_dead_daemon(pacer):
    pacer.serve("--listen", "unix:api.sock").kill()
    pacer.serve("--listen", "unix:api.sock")
    assert "another program" in pacer("serve", "--listen", "unix:api.sock", status=1).stderr
    with socket.socket(socket.AF_UNIX) as client:
        client.connect(str(pacer.folder / "api.sock"))
        client.sendall(GET + b"\r\n")
        assert reply(client.makefile("rb"))[0] == 200


def recorded_clients(pacer):
    return [client for (client,) in pacer.sql("SELECT client FROM pacer_attempts")]


def test_a_forwarded_address_is_ignored_from_a_stranger(site):
    login = {"email": "a@example.com", "password": "wrong"}
    site.anyone.post("/v1/auth/login", login, expect=401, headers={"X-Forwarded-For": "192.0.2.1"})
    assert recorded_clients(site.pacer) == ["127.0.0.1"]


@pytest.fixture
def nginx(pacer):
    """The shipped configuration, with only its names and ports changed."""
    pacer.env["PACER_API_TRUSTED_PROXIES"] = "127.0.0.1"
    site, port, folder = Site(pacer), free_port(), pacer.folder
    certify = "req -x509 -newkey rsa:2048 -nodes -subj /CN=x -addext subjectAltName=IP:127.0.0.1"
    files = ["-keyout", "pacer.key", "-out", "pacer.pem"]
    subprocess.run(["openssl", *certify.split(), *files], cwd=folder, check=True)
    shipped = (ROOT / "docs/examples/nginx.conf").read_text()
    for old in ("/etc/ssl/certs", "/etc/ssl/private", "/var/log/nginx"):
        shipped = shipped.replace(old, str(folder))
    shipped = shipped.replace("127.0.0.1:8080", site.anyone.address)
    shipped = shipped.replace("listen 443", f"listen 127.0.0.1:{port}")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    alone = f"daemon off; master_process off; pid {folder}/pid; events {{}}"
    config = pacer.write("nginx.conf", f"{alone} http {{ access_log off; {scratch} {shipped} }}")
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    with subprocess.Popen([program, "-e", folder / "errors.log", "-c", config]) as process:
        until((folder / "pid").exists, "nginx")
        yield http.client.HTTPSConnection(
            "127.0.0.1",
            port,
            source_address=("127.0.0.9", 0),
            context=ssl.create_default_context(cafile=folder / "pacer.pem"),
        )
        process.terminate()


def test_behind_nginx_the_real_client_is_seen_and_tokens_are_not_logged(pacer, nginx):
    def status(*request):
        nginx.request(*request)
        with nginx.getresponse() as response:
            response.read()
            return response.status

    login = '{"email": "a@example.com", "password": "wrong"}'
    assert status("POST", "/v1/auth/login", login, {"X-Forwarded-For": "192.0.2.1"}) == 401
    assert recorded_clients(pacer) == ["127.0.0.9"]
    status("GET", "/reset?token=hush")
    assert status("GET", "/metrics") == 404
    log = (pacer.folder / "pacer.log").read_text()
    assert "/reset" in log and "hush" not in log


def test_nginx_logs_no_token_while_pacer_is_down_and_asks_for_https(pacer, nginx):
    pacer.processes[-1].stop()
    nginx.request("GET", "/reset?token=hush")
    with nginx.getresponse() as response:
        assert response.status == 502
        assert "max-age" in response.headers["Strict-Transport-Security"]
    until(lambda: "502" in (pacer.folder / "pacer.log").read_text())
    assert [log.name for log in pacer.folder.glob("*.log") if "hush" in log.read_text()] == []
