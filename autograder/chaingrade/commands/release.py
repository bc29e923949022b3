from argparse import Namespace
from importlib import import_module
from importlib.util import find_spec

from chaingrade.assignment.source import load_assignment
from chaingrade.authoring.leaks import leaks
from chaingrade.authoring.release import student_files, write_student_folder
from chaingrade.errors import AuthorError, UserError


def run(options: Namespace) -> int:
    assignment = load_assignment(options.assignment)
    if options.tool and not find_spec(options.tool):
        raise UserError(f"--for {options.tool} needs chaingrade's '{options.tool}' extra installed")
    files = student_files(assignment, options.lang)
    for leak in leaks(assignment, files):
        raise AuthorError(f"{assignment.folder}: nothing was released, because {leak}")
    if options.tool:
        integration = import_module(f"chaingrade.integrations.{options.tool}.release")
        print(*integration.release(assignment, files, options), sep="\n")
    else:
        folder = write_student_folder(options.out, files)
        print(f"Give students this folder, and nothing else: {folder}")
    return 0
