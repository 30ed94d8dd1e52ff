"""The look of a table's blanks."""


def test_a_long_figure_widens_its_blank(tab):
    tab.page.goto(f"{tab.url}/em?view=practise")
    blank = tab.page.locator(".dm-blank > input").first
    blank.fill("−0.00000359")
    assert blank.evaluate("input => input.scrollWidth <= input.clientWidth")
