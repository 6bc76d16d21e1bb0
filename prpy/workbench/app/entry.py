"""The script that Streamlit runs again after every click. A new worker process imports it."""

if __name__ == "__main__":
    from prpy.workbench.app.page import show_page

    show_page()
