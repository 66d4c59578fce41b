"""What LibreOffice Calc puts on the clipboard when cells are copied.

UNO is a module of the system's Python, so this file is also the script that runs there.
"""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

SYSTEM_PYTHON = "/usr/bin/python3"
FLAVOURS = {"text": "text/plain;charset=utf-16", "html": "text/html"}


def is_installed():
    has_uno = subprocess.run([SYSTEM_PYTHON, "-I", "-c", "import uno"], capture_output=True).returncode == 0
    return has_uno and shutil.which("soffice") is not None


def copied(tables, folder):
    """For each table, the `text` and the `html` of its cells. A cell is typed as it stands, formulas too."""
    command = [SYSTEM_PYTHON, "-I", __file__, folder]
    done = subprocess.run(command, input=json.dumps(tables), capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def _desktop(office, address):
    import uno
    from com.sun.star.connection import NoConnectException

    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
    while office.poll() is None:
        try:
            remote = resolver.resolve(f"uno:{address}StarOffice.ComponentContext")
            return remote.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", remote)
        except NoConnectException:
            time.sleep(0.1)
    raise SystemExit("LibreOffice ended before it answered")


def _copy(desktop, rows):
    from com.sun.star.beans import PropertyValue

    hidden = PropertyValue(Name="Hidden", Value=True)
    book = desktop.loadComponentFromURL("private:factory/scalc", "_blank", 0, (hidden,))
    sheet = book.Sheets.getByIndex(0)
    for y, row in enumerate(rows):
        for x, typed in enumerate(row):
            cell = sheet.getCellByPosition(x, y)
            (cell.setString if "\n" in typed else cell.setFormula)(typed)
    book.CurrentController.select(sheet.getCellRangeByPosition(0, 0, len(rows[0]) - 1, len(rows) - 1))
    clipboard = book.CurrentController.getTransferable()
    offered = {flavour.MimeType: flavour for flavour in clipboard.getTransferDataFlavors()}
    text, html = (clipboard.getTransferData(offered[name]) for name in FLAVOURS.values())
    book.close(True)
    return {"text": text, "html": html.value.decode()}


def _main(folder):
    address = f"pipe,name=calc-{time.time_ns()};urp;"
    command = ["soffice", "--headless", f"--accept={address}", f"-env:UserInstallation={folder.as_uri()}"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=sys.stderr) as office:
        desktop = _desktop(office, address)
        try:
            print(json.dumps([_copy(desktop, rows) for rows in json.load(sys.stdin)]))
        finally:
            desktop.terminate()


if __name__ == "__main__":
    _main(Path(sys.argv[1]))
