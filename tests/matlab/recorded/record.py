"""Run the scripts of some topics under Octave, and store the variables that they leave."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.matlab.recorded.sections import TOPICS, read_topic


def start_up(needs, prtools):
    """Octave's commands to load these packages."""
    commands = ["warning('off', 'all')"]
    if "prtools" in needs:
        if not prtools:
            sys.exit("This topic needs PRTools: give its folders in --prtools or PRTOOLS_PATH.")
        commands += ["pkg load statistics image", f"addpath('{prtools}')"]
        commands += ["prwaitbar off", "prwarning(0)", "prtime(inf)"]
        commands += ["evalc('prdataset(1);')"]  # the first call prints a welcome
    return commands + [f"pkg load {package}" for package in sorted(needs - {"prtools"})]


def run_in_octave(topic, prtools=None):
    """What each script leaves: its variables and printed text, or its error."""
    needs = {
        word for one in topic.scripts.values() for word in one.options.get("needs", "").split()
    }
    commands = start_up(needs, prtools)
    with tempfile.TemporaryDirectory() as root:
        for name, script in topic.scripts.items():
            folder = Path(root, name)
            folder.mkdir()
            ignored = ",".join(map(repr, script.options.get("ignore", "").split()))
            path = topic.write(folder, name)
            commands.append(f"record_script('{path}', '{folder}.json', {{{ignored}}})")
        driver = Path(root, "driver.m")
        driver.write_text(";\n".join(commands) + ";\n")
        octave = ["octave-cli", "-q", "--no-window-system", "--path", Path(__file__).parent, driver]
        subprocess.run(octave, check=True, stdin=subprocess.DEVNULL)
        return {
            name: json.loads(Path(root, f"{name}.json").read_text("utf-8", "replace"))
            for name in topic.scripts
        }


def compact(value):
    return json.dumps(value, separators=(",", ":"))


def record(name, prtools):
    """Write a topic's records, one script a line. Give the scripts that did not end as they say."""
    topic, lines, faults = read_topic(name), [], []
    for title, result in run_in_octave(topic, prtools).items():
        options = topic.scripts[title].options
        if ("error" in result) != ("error" in options):
            faults.append(f"{name}, {title}: {result.get('error', 'Octave gave no error')}")
            continue
        if "prints" not in options:
            result.pop("printed", None)
        lines.append(f'"{title}":{compact({"error": True} if "error" in result else result)}')
    (TOPICS / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    return faults


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="+")
    parser.add_argument("--prtools", default=os.environ.get("PRTOOLS_PATH"), help="a search path")
    args = parser.parse_args()
    return "\n".join(fault for name in args.topics for fault in record(name, args.prtools)) or None


if __name__ == "__main__":
    sys.exit(main())
