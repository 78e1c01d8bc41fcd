"""Points at a page's plan by the table's own inches."""

_PIXEL = """([x, y]) => {
  const point = new DOMPoint(x, y).matrixTransform(document.querySelector("#plan .tabletop").getScreenCTM());
  return [point.x, point.y];
}"""  # noqa: E501


def pixel(page, at):
    return page.evaluate(_PIXEL, list(at))


def click(page, at):
    page.mouse.click(*pixel(page, at))


def drag(page, start, end, drop=True):
    page.mouse.move(*pixel(page, start))
    page.mouse.down()
    page.mouse.move(*pixel(page, end), steps=3)
    if drop:
        page.mouse.up()
