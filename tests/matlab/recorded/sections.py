"""Reading a topic: its scripts, its function files and the comments that direct them."""

import re
from dataclasses import dataclass
from pathlib import Path

from tests.matlab.recorded import random_cases

TOPICS = Path(__file__).with_name("topics")
_OPTION = re.compile(r"^% (error|prints|ignore|tolerance|needs)(?::(.*))?$", re.MULTILINE)


@dataclass(frozen=True)
class Script:
    code: str
    options: dict[str, str]


@dataclass(frozen=True)
class Topic:
    scripts: dict[str, Script]
    functions: dict[str, str]

    def write(self, folder, name):
        """Put one script and all functions in the folder, and give the script's path."""
        for function, code in self.functions.items():
            (folder / f"{function}.m").write_text(code, encoding="utf-8")
        script = folder / f"script_{name}.m"
        script.write_text(self.scripts[name].code, encoding="utf-8")
        return script


def read_topic(name):
    text = random_cases.text() if name == "random" else (TOPICS / f"{name}.m").read_text("utf-8")
    head, *parts = re.split(r"^%% (.*)\n", text, flags=re.MULTILINE)
    topic = Topic({}, {})
    for title, code in zip(parts[::2], parts[1::2], strict=True):
        title = re.sub(r"\W+", "_", title.strip())
        assert title not in topic.scripts | topic.functions, f"{name} has {title} twice"
        if re.match(r"\s*function\b", code):
            topic.functions[title] = code
        else:
            options = {key: value.strip() for key, value in _OPTION.findall(head + code)}
            topic.scripts[title] = Script(code, options)
    return topic
