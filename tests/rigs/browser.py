"""Pages as headless Chromium shows and prints them."""

import html
import json
import re
import subprocess

from tests.rigs.patience import find, require

# The page is opened in a frame of the given width, and the answer is left where `--dump-dom` shows it.
_PROBE = """<!DOCTYPE html><meta charset="utf-8"><pre></pre>
<iframe src="{page}" style="width: {width}px; height: 900px; border: 0" onload="
    const page = this.contentDocument, all = query => [...page.querySelectorAll(query)];
    const rows = id => all('#' + id + ' tbody tr').map(row => [...row.cells].map(cell => cell.innerText.trim()));
    document.querySelector('pre').textContent = JSON.stringify({question});
"></iframe>"""


def ask(page, folder, question, width=1100):
    """The value of a JavaScript expression, which may use `page`, `all(QUERY)` and `rows(TABLE_ID)`."""
    probe = folder / "probe.html"
    probe.write_text(_PROBE.format(page=page.as_uri(), width=width, question=html.escape(question)), encoding="utf-8")
    dump = _chromium(folder, "--allow-file-access-from-files", "--dump-dom", probe.as_uri())
    return json.loads(html.unescape(re.search("<pre>(.*?)</pre>", dump, re.DOTALL)[1]))


def seconds_to_draw(page, folder):
    """From the request for the page until its scripts have run and it is laid out."""
    return ask(page, folder, "(page.body.offsetHeight, page.defaultView.performance.now())") / 1000


def printed(page, folder):
    """The bytes of the PDF."""
    _chromium(folder, f"--print-to-pdf={folder / 'printed.pdf'}", "--no-pdf-header-footer", page.as_uri())
    return (folder / "printed.pdf").read_bytes()


def _chromium(folder, *arguments):
    require("chromium")
    offline = ["--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND"]
    command = [find("chromium"), "--headless", "--no-sandbox", "--disable-gpu", f"--user-data-dir={folder / 'browser'}"]
    done = subprocess.run([*command, *offline, *arguments], capture_output=True, timeout=300, check=True)
    return done.stdout.decode()
