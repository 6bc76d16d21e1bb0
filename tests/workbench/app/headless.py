"""The page without a browser, through Streamlit's AppTest. Controls go by their labels."""

import html
import re
from pathlib import Path

from streamlit.testing.v1 import AppTest

import prpy.workbench.app
from prpy.io.writing import csv_bytes
from prpy.workbench.app.top_bar import RESULT_TABS
from prpy.workbench.study import OVERALL

_KINDS = ("selectbox", "multiselect", "text_input", "checkbox", "radio", "button", "file_uploader")


def numbers_of(result):
    return [result.score(metric).number for metric in OVERALL]


class Page:
    def __init__(self):
        script = Path(prpy.workbench.app.__file__).with_name("entry.py")
        self.app, self.tab = AppTest.from_file(script, default_timeout=120), None
        self.run()

    @property
    def session(self):
        return self.app.session_state["session"][0]

    def run(self):
        if self.tab:  # AppTest cannot click a tab, and forgets which one is open
            self.app.session_state["view"] = self.app.session_state[RESULT_TABS] = self.tab
        self.app.run()
        assert not self.app.exception and "went wrong in prpy" not in self.text()

    def controls(self, label):
        return [one for kind in _KINDS for one in self.app.get(kind) if one.label == label]

    def __getitem__(self, label):
        return self.controls(label)[-1].value

    def set(self, label, value):
        self.controls(label)[-1].set_value(value)
        self.run()

    def press(self, label):
        self.set(label, True)

    def open(self, tab):
        self.tab = tab
        self.run()

    def upload(self, content, name="table.csv", label="A CSV, TSV or Excel file"):
        content = content if isinstance(content, bytes) else csv_bytes(content)
        self.set(label, (name, content, "text/csv"))

    def finish(self):
        if training := self.session.training:
            assert training.wait(300)
            self.run()

    def train(self, button="Train and test"):
        self.press(button)
        self.finish()

    def markup(self):
        return "\n".join(one.proto.body for one in self.app.main.get("html"))

    def text(self):
        return html.unescape(re.sub("<[^>]*>", " ", self.markup()))

    def problems(self):
        return html.unescape(" ".join(re.findall('role="alert">(.*?)</div>', self.markup())))

    def numbers(self):
        """Accuracy, balanced accuracy, F1 and AUC."""
        return re.findall("<b>(.*?)</b>", self.markup())

    def is_current(self):
        return "is up to date" in self.text()
