"""Everything that students get, made from an allow-list."""

import base64
import hashlib
import io
import zipfile
from collections.abc import Mapping
from pathlib import Path

from chaingrade.assignment.lesson.cell import Role
from chaingrade.assignment.lesson.labels import LABELS
from chaingrade.assignment.make_key import PUBLIC, make_key
from chaingrade.assignment.source import PACKAGE, Assignment, load_assignment
from chaingrade.authoring import build
from chaingrade.authoring.aids import make_aids
from chaingrade.authoring.leaks import spoils
from chaingrade.errors import UserError
from chaingrade.files import replacing, write_text
from chaingrade.portable.catalog import LANGUAGES
from chaingrade.portable.judge.recording import dumps, record
from chaingrade.portable.student.kit import Kit

TEMPLATES = Path(__file__).parent / "handout"
EXPORTS = "\n".join(
    f"{name} = _kit.{name}"
    for name in "check hint ready figure show_graph show_gradient main exercises problem".split()
)
LEDGER = ".chaingrade-release"


def _template(name: str) -> str:
    return (TEMPLATES / name).read_text(encoding="utf-8")


def kit_contents(assignment: Assignment, lang: str) -> dict[str, str]:
    """The judge's code, the public key, and the texts that feedback and hints need."""
    portable = PACKAGE / "portable"
    patterns = "*.py", f"{lang}.txt", "weights/*.txt"
    code = [path for pattern in patterns for path in sorted(portable.rglob(pattern))]
    shown = {cell.id for cell in assignment.cells if cell.role != Role.WORKED}
    lesson = (assignment.lesson_texts().keys() | shown) - {LABELS}
    public = make_key(assignment, PUBLIC)
    texts = {key: text for key, text in assignment.own_texts(lang).items() if key not in lesson}
    return {
        **{p.relative_to(portable).as_posix(): p.read_text(encoding="utf-8") for p in code},
        **record(public),
        "the-texts.json": dumps([lang, texts, make_aids(assignment, public)]),
    }


def student_data(assignment: Assignment) -> dict[str, bytes]:
    """The data files, less any that holds a solution, such as an author's draft."""
    return {name: data for name, data in assignment.data.items() if not spoils(assignment, data)}


def kit_module(assignment: Assignment, lang: str) -> str:
    """The kit as one file, so that Colab needs a single upload."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in kit_contents(assignment, lang).items():
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
        for name, data in student_data(assignment).items():
            archive.writestr(zipfile.ZipInfo(f"data/{name}"), data, zipfile.ZIP_DEFLATED)
    return _template("kit.py.txt").format(
        name=assignment.name,
        digest=hashlib.sha256(buffer.getvalue()).hexdigest()[:12],
        archive=base64.b64encode(buffer.getvalue()).decode(),
        exports=EXPORTS,
    )


def installed_kit(name: str, lang: str) -> Kit:
    """The kit made on the spot from the installed package, for working inside the repository."""
    assignment = load_assignment(name)
    public = make_key(assignment, PUBLIC)
    return Kit(public, assignment.texts(lang), make_aids(assignment, public))


def guides(assignment: Assignment) -> dict[str, str]:
    packages = assignment.settings.packages
    words = {
        "name": assignment.name,
        "exercise": next(iter(assignment.points)),
        "install": " ".join(["numpy", "matplotlib", *packages]),
        "libraries": ", ".join(["NumPy", *packages]),
    }
    return {f"GUIDE.{x}.md": _template(f"GUIDE.{x}.md").format(**words) for x in LANGUAGES}


def student_files(assignment: Assignment, lang: str) -> dict[str, str]:
    name = assignment.name
    return {
        f"{name}.ipynb": build.notebook(assignment, lang),
        f"{name}.py": build.script(assignment, lang),
        f"test_{name}.py": _template("test.py.txt").format(name=name),
        f"{assignment.kit}.py": kit_module(assignment, lang),
        **guides(assignment),
    }


def write_student_folder(out: Path, texts: Mapping[str, str], data: Mapping[str, bytes]) -> Path:
    """Write `out/student`. A file that someone has worked in since its release is never lost."""
    folder, ledger = out / "student", out / LEDGER
    released = set(ledger.read_text().split()) if ledger.exists() else set()
    files = {**data, **{name: text.encode() for name, text in texts.items()}}
    digests = {name: _digest(content) for name, content in files.items()}
    for name, digest in digests.items():
        path = folder / name
        if path.exists() and _digest(path.read_bytes()) not in (digest, *released):
            raise UserError(f"{path} has been edited; move it away, or choose another --out")
    folder.mkdir(parents=True, exist_ok=True)
    write_text(ledger, "\n".join(sorted(released.union(digests.values()))))
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with replacing(folder / name) as partial:
            partial.write_bytes(content)
    return folder


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
