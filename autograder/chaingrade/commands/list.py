import json
import textwrap
from argparse import Namespace

from chaingrade.assignment.source import built_in_names, load_assignment


def run(options: Namespace) -> int:
    points = {name: load_assignment(name).points for name in built_in_names()}
    if options.json:
        listing = [
            {"name": name, "exercises": [{"name": n, "points": p} for n, p in each.items()]}
            for name, each in points.items()
        ]
        print(json.dumps(listing, indent=1))
        return 0
    for name, each in points.items():
        print(f"{name}: {len(each)} exercises, {sum(each.values()):g} points")
        print(textwrap.indent(textwrap.fill(", ".join(each), 76), "    "))
    return 0
