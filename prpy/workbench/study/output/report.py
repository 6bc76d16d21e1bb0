"""The report: one HTML file that needs nothing else, and holds no code that runs."""

import base64
from html import escape

import prpy
from prpy.workbench.study.output.exports import script_text
from prpy.workbench.study.output.summary import (
    classifier_table,
    group_table,
    importance_table,
    metric_tables,
    settings_table,
)
from prpy.workbench.study.plots import DEFAULT_STYLE, figure_bytes, figures
from prpy.workbench.study.plots.style import Style
from prpy.workbench.study.result import Result

_CSS = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2430; background: white;
  max-width: 62em; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }
h1 { font-size: 1.6em; margin-bottom: 0 }
h1 + p, small { color: #566070 }
h2 { font-size: 1.2em; margin-top: 2em; border-bottom: 1px solid #d5dae1 }
.row { display: flex; flex-wrap: wrap; gap: 1.5em 3em; align-items: flex-start }
.row > * { max-width: 100%; overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
caption { text-align: left; font-weight: 600; padding-bottom: .3em; min-width: 24em }
th, td { padding: .2em .7em; text-align: right; vertical-align: top; overflow-wrap: normal }
th:first-child { text-align: left; padding-left: 0 }
th { font-weight: 500 }
thead th { border-bottom: 1px solid #1c2430 }
.row td { white-space: nowrap }
tbody th:empty ~ td { color: #566070; font-size: .85em; padding-top: 0 }
.settings td { text-align: left; overflow-wrap: anywhere }
.settings th { white-space: nowrap }
.settings caption, .settings thead { display: none }
mark { background: #ffe9a8; font-weight: 600; padding: .1em .25em; margin: 0 -.25em }
.notes { background: #fff7e6; border-left: 4px solid #e69f00; padding: .6em 1em .6em 2em }
.caveats { background: #fdeee8; border-color: #d55e00; font-weight: 600 }
pre { background: #f4f6f8; padding: 1em; overflow-x: auto }
"""
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_DESCRIPTIONS = {
    "confusion": "The confusion matrix",
    "roc": "ROC curves with the operating point",
    "importance": "The importance of the features",
}


def _picture(svg: bytes, name: str) -> str:
    source = "data:image/svg+xml;base64," + base64.b64encode(svg).decode()
    return f'<img alt="{_DESCRIPTIONS[name]}" src="{source}">'


def report_html(result: Result, style: Style = DEFAULT_STYLE) -> str:
    """The headline, the notes, the metrics, the figures, the settings and the script."""
    title = escape(" vs ".join(result.classes))
    notes = "".join(f"<li>{escape(note)}</li>" for note in result.notes)
    caveats = "".join(f"<li>Caution: {escape(caveat)}</li>" for caveat in result.caveats)
    shown = filter(None, [*metric_tables(result), classifier_table(result), group_table(result)])
    tables = "\n".join(f"<div>{table.html()}</div>" for table in shown)
    importances = importance_table(result, style.top)
    drawn = figures(result, style).items()
    pictures = "\n".join(_picture(figure_bytes(figure, "svg"), name) for name, figure in drawn)
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{_CSS}</style>
</head>
<body>
<h1>{title}</h1>
<p>{"<br>".join(map(escape, result.headline))}</p>
{f'<ul class="notes caveats">{caveats}</ul>' if caveats else ""}
<p><strong>{escape(result.verdict)}</strong></p>
{f'<ul class="notes">{notes}</ul>' if notes else ""}
<h2>Metrics</h2>
<div class="row">{tables}</div>
<p><small>{result.contingency.method}. Chance is the score of the same predictions when they are
dealt out at random; for the accuracy, the share of the largest class. A ratio of 0/0 is undefined.
</small></p>
<h2>Figures</h2>
<div class="row">{pictures}{f"<div>{importances.html()}</div>" if importances else ""}</div>
<h2>Settings</h2>
<div class="settings">{settings_table(result).html()}</div>
<h2>To reproduce</h2>
<pre>{escape(script_text(result, style))}</pre>
<p><small>Made with prpy {prpy.__version__}.</small></p>
</body>
</html>
"""
