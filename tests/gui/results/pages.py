"""Turning to a page of the results as a user does."""

from tests.gui.driving import press, until


def turn_page(qtbot, workspace, title):
    """By its question's key. Returns its sections once they are filled."""
    number, titles = next(
        each for each in enumerate(workspace.questions.values(), 1) if title in each[1]
    )
    for _ in titles:
        press(workspace.window(), str(number))
        if titles[workspace.page_tabs.currentIndex()] == title:
            break
    until(qtbot, lambda: workspace.is_up_to_date)
    return workspace.page.sections
