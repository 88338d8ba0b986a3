"""The whole site as one HTML file. `site/src/engine/single-file.ts` unpacks it in the browser."""

import base64
import hashlib
import json
import re
from pathlib import Path

from covey.cli.server import content_type

# What only a served site uses.
_LEFT_OUT = re.compile(
    r"runtime/pyscript-|wheels/|(service-worker|single-file|covey|embed|gallery|manifest)\.|icon-\d+\.png"
)


def single_page(site: Path) -> bytes:
    paths = (path for path in sorted(site.rglob("*")) if path.is_file())
    files = {path.relative_to(site).as_posix(): path.read_bytes() for path in paths}
    modules, holders = {}, []
    for name, content in files.items():
        if name.endswith(".html"):
            # The policy below would refuse it, and it only speaks of a server.
            content = re.sub(rb"(?s)<style>.*?</style>", b"", content)
        if name.startswith("assets/") and name.endswith(".js"):
            # A data: address has no folder to be relative to, so the modules find each other by name.
            content = re.sub(rb"""(from|import\(?)(["'`])\./""", rb"\1\2covey/", content)
            modules[name.replace("assets/", "covey/")] = _address(name, content)
        elif not _LEFT_OUT.match(name):
            holders.append(
                f'<script type="text/plain" data-path="{name}">{_address(name, content)}</script>\n'
            )
    import_map, starter = json.dumps({"imports": modules}), files["single-file.js"].decode().strip()
    return f"""<!doctype html>
<html lang="en" data-state="loading">
<head>
<meta charset="utf-8" />
<meta http-equiv="Content-Security-Policy" content="{_policy([import_map, starter])}" />
<meta name="referrer" content="no-referrer" />
<meta name="viewport" content="width=device-width, initial-scale=1" />
<meta name="color-scheme" content="light dark" />
<title>Covey</title>
<link rel="icon" href="{_address("icon.svg", files["icon.svg"])}" />
<script type="importmap">{import_map}</script>
</head>
<body>
<noscript>Covey needs JavaScript.</noscript>
{"".join(holders)}<script type="module">{starter}</script>
</body>
</html>
""".encode()


def _address(name: str, content: bytes) -> str:
    return f"data:{content_type(name).replace(' ', '')};base64,{base64.b64encode(content).decode()}"


def _policy(inline_scripts: list[str]) -> str:
    """The site's files are data: addresses here. Without PyScript, nothing evaluates strings."""
    digests = (base64.b64encode(hashlib.sha256(code.encode()).digest()).decode() for code in inline_scripts)
    hashes = " ".join(f"'sha256-{digest}'" for digest in digests)
    return (
        f"default-src 'none'; script-src data: 'wasm-unsafe-eval' {hashes}; worker-src data:; "
        "connect-src https: http: data: blob:; img-src https: http: data: blob:; "
        "style-src data:; base-uri 'none'; form-action 'none'"
    )
