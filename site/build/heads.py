"""What the build adds to the head of every page: the security policy, the icon and the manifest."""

import base64
import hashlib
import re

_POLICY = {
    "default-src": "'none'",
    # PyScript evaluates strings, and makes its worker from a blob, which inherits this policy.
    # A sandboxed frame can start only a data: worker.
    "script-src": "'self' 'unsafe-eval'",
    "worker-src": "'self' blob: data:",
    # A table's address and its pictures' are the user's to choose.
    "connect-src": "'self' https: http: data: blob:",
    "img-src": "'self' https: http: data: blob:",
    "style-src": "'self' 'unsafe-inline'",
    "frame-src": "'self'",
    "manifest-src": "'self'",
    "base-uri": "'none'",
    "form-action": "'none'",
}


def with_head(html: str) -> str:
    inline = re.findall(r"<script(?![^>]*\bsrc=)[^>]*>(.*?)</script>", html, re.DOTALL)
    hashes = [
        f"'sha256-{base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()}'" for code in inline
    ]
    policy = _POLICY | {"script-src": " ".join([_POLICY["script-src"], *hashes])}
    content = "; ".join(f"{directive} {sources}" for directive, sources in policy.items())
    head = f"""
    <meta http-equiv="Content-Security-Policy" content="{content}" />
    <link rel="icon" href="./icon.svg" />
    <link rel="apple-touch-icon" href="./icon-192.png" />
    <link rel="manifest" href="./manifest.json" />"""
    return re.sub(r"<meta charset=[^>]*>", lambda charset: charset[0] + head, html, count=1)
