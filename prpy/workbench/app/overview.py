"""The welcome, and the table as the present choices leave it."""

from html import escape

import streamlit as st

from prpy.core.errors import counted
from prpy.workbench.app.applicable import classes_of
from prpy.workbench.app.display import say, show_notes
from prpy.workbench.app.session import Session
from prpy.workbench.app.sidebar import Plan
from prpy.workbench.app.table_input import open_file
from prpy.workbench.study import EXAMPLES, Table

_ROWS, _COLUMNS = 100, 100  # of the preview


def show_welcome(session: Session) -> None:
    st.title("How well can your conditions be told apart?", anchor=False)
    st.markdown(
        "Upload a table at the left, with **a row for each cell or sample**, columns of "
        "**measurements**, and a column with the **condition**. A classifier learns from part of "
        "the rows and is tested on the others. Your table stays on this computer."
    )
    st.subheader("Or try an example", anchor=False)
    row = st.container(horizontal=True)
    for name, text in EXAMPLES.items():
        with row.container(border=True, width=260, height="stretch"):
            st.button(f"Open {name}", on_click=open_file, args=(session, name))
            say(text)


def _class_bars(sizes: dict[str, int]) -> str:
    bars = (
        f"<span>{escape(name)}</span><span>{counted(size, 'row')}</span>"
        f'<i style="width: {size / max(sizes.values()):.1%}"></i>'
        for name, size in sizes.items()
    )
    return f'<div class="bars">{"".join(bars)}</div>'


def show_table(plan: Plan, table: Table) -> None:
    with st.container(gap="xxsmall"):
        say(table.name, "title")
        say(f"{counted(len(table.frame), 'row')}, {counted(len(table.features), 'feature')}")
    if sizes := classes_of(table, plan.study):
        say("Classes, after filtering", "name")
        st.html(_class_bars(sizes))
    if sample := plan.sample:
        say("Split", "name")
        say(f"{sample.description[0].upper()}{sample.description[1:]}.", "plain")
        for caveat in sample.caveats:
            say(caveat, "caveat")
    show_notes([*table.notes, *(sample.notes if sample else ())])
    say("The first rows", "name")
    columns = [*filter(None, [table.ident]), *table.categories, *table.features]
    st.dataframe(table.frame.head(_ROWS)[columns[:_COLUMNS]], placeholder="")
