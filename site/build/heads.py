"""What the build adds to the head of every page: its policies, its icon, and a word if it cannot start."""

import base64
import hashlib
import re

_POLICY = {
    "default-src": "'none'",
    # PyScript's worker is a blob, which inherits this policy, and it evaluates strings.
    "script-src": "'self' 'unsafe-eval'",
    # A sandboxed frame can start only a data: worker.
    "worker-src": "'self' blob: data:",
    "connect-src": "'self'",
    "img-src": "'self' data:",
    "style-src": "'self'",
    "manifest-src": "'self'",
    "base-uri": "'none'",
    "form-action": "'none'",
}
# A table's address and its pictures' are the user's to choose. Dropped pictures are blobs.
_OWN_TABLES = {"connect-src": "'self' https: http: blob:", "img-src": "'self' https: http: data: blob:"}
_EXCEPTIONS = {
    "index.html": _OWN_TABLES,
    "embed.html": _OWN_TABLES,
    # The Embed dialog checks the published address that the user types.
    "learn.html": {"connect-src": "'self' https: http:", "img-src": "'self' https: http: data:"},
    "gallery.html": {"frame-src": "'self'", "style-src-attr": "'unsafe-inline'"},
}
# Whatever stops a page's script may stop its style sheets too, so this needs neither. A frame has its own.
_UNSTARTED = """<style>
      body:not(:has(main, #unstarted))::before {
        content: "Covey has not started: its scripts have not arrived. Check the connection and reload. "
          "If this stays, the site lacks a file or does not serve .js as JavaScript.";
        display: block; margin: 1rem; font: 1rem / 1.5 system-ui, sans-serif; animation: 4s step-end unstarted
      }
      @keyframes unstarted { from { visibility: hidden } }
    </style>
  </head>"""


def with_head(name: str, html: str) -> str:
    html = html.replace("</head>", _UNSTARTED)
    policy = _POLICY | _EXCEPTIONS.get(name, {})
    for sheet in re.findall(r"<style>(.*?)</style>", html, re.DOTALL):
        policy["style-src"] += (
            f" 'sha256-{base64.b64encode(hashlib.sha256(sheet.encode()).digest()).decode()}'"
        )
    content = "; ".join(f"{directive} {sources}" for directive, sources in policy.items())
    head = f"""
    <meta http-equiv="Content-Security-Policy" content="{content}" />
    <meta name="referrer" content="no-referrer" />
    <link rel="icon" href="./icon.svg" />
    <link rel="apple-touch-icon" href="./icon-192.png" />
    <link rel="license" href="./NOTICES.txt" />
    <link rel="manifest" href="./manifest.json" />"""
    return re.sub(r"<meta charset=[^>]*>", lambda charset: charset[0] + head, html, count=1)
