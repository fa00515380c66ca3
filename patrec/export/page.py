"""A self-contained page: its styles, its maths font and the player's script are all inside."""

from base64 import b64encode
from functools import cache
from importlib.metadata import distribution
from io import BytesIO
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader
from pygments.formatters import HtmlFormatter

TEMPLATES = Path(__file__).parent / "templates"
PLAYER = Path(__file__).parent.parent / "views" / "player"
MATHS_FONT = "ziamath/fonts/STIXTwoMath-Regular.ttf"  # under the SIL Open Font License
MATHS_CHARACTERS = "20-17F,2C6-3FF,2000-23FF,25A0-25FF,27C0-27FF,2A00-2AFF,1D400-1D5D3,1D6A8-1D71B"


@cache
def maths_font() -> str:
    """Brackets and roots stretch only with a maths font, and many phones have none."""
    from fontTools import subset
    from fontTools.ttLib import TTFont

    font = TTFont(str(distribution("ziamath").locate_file(MATHS_FONT)))
    cutter = subset.Subsetter(
        subset.Options(hinting=False, layout_features=["ssty", "dtls", "flac"])
    )
    cutter.populate(unicodes=subset.parse_unicodes(MATHS_CHARACTERS))
    cutter.subset(font)
    font.flavor, file = "woff", BytesIO()
    font.save(file)
    return b64encode(file.getvalue()).decode()


def page(title: str, body: str = "", template: str = "page.html", **values: Any) -> str:
    """The whole HTML file around `body`."""
    environment = Environment(loader=FileSystemLoader(TEMPLATES), autoescape=True)
    styles = [PLAYER.with_suffix(".css"), TEMPLATES / "page.css"]
    scripts = (
        [PLAYER.with_suffix(".js"), TEMPLATES / "recordings.js"]
        if "patrec-recording" in body
        else []
    )
    return environment.get_template(template).render(
        title=title,
        body=body,
        font=maths_font() if "<math" in body else "",
        styles=[file.read_text(encoding="utf-8") for file in styles],
        highlighting=HtmlFormatter().get_style_defs(".highlight"),
        scripts=[file.read_text(encoding="utf-8") for file in scripts],
        **values,
    )
