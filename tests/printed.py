"""Read printed tables back, with parsers that share nothing with the renderers."""

import re
import subprocess
import unicodedata
from html.parser import HTMLParser

from markdown_it import MarkdownIt


class _Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.grids, self.paragraphs, self.tags = [], [], set()
        self.title, self.text = "", ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "table":
            self.grids.append([self.title, []])
        elif tag == "tr":
            self.grids[-1][1].append([])
        elif tag == "sub":
            self.text += "_"
        elif tag in ("td", "th", "caption", "h3", "h4", "p"):
            self.text = ""

    def handle_data(self, data):
        self.text += data

    def handle_endtag(self, tag):
        if tag in ("td", "th"):
            self.grids[-1][1][-1].append(self.text)
        elif tag == "caption":
            self.grids[-1][0] = self.text
        elif tag == "h4":
            self.title = self.text
        elif tag in ("p", "h3"):
            self.paragraphs.append(self.text)


def read_html(source):
    """`.grids` of [title, rows], `.paragraphs` and the `.tags` seen."""
    return _Page(source)


def read_markdown(source):
    return _Page(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(source))


def latex_grids(source):
    """[title, rows] for each tabular of figures, with its commands taken out."""

    def figures(cell):
        cell = re.sub(r"\\parbox\[.\]\{.*?\}|\\fboxsep=[\d.]+pt|\\kern-[\d.]+pt", "", cell)
        return re.sub(r"\\[a-z]+ ?|[{}$\\]", "", cell.replace("--", "–")).strip()

    grids = []
    for body in re.findall(r"\\begin\{tabular\}.*?\n(.*?)\\end\{tabular\}", source, re.DOTALL):
        above, head, *parts = re.split(r"\\(?:top|mid)rule", body)
        # A header that comes again must be the same.
        assert set(parts[1::2]) <= {head}
        lines = "".join([head, *parts[::2]]).splitlines()
        rows = [[figures(cell) for cell in x[:-2].split("&")] for x in lines if x.endswith(r"\\")]
        title = figures(above.strip()[:-2].split("@{}}")[-1])
        grids.append([title.removesuffix("(continued)").strip(), rows])
    return grids


def pdf_pages(path):
    """The text of each page."""
    text = subprocess.check_output(["pdftotext", "-layout", path, "-"], text=True)
    return unicodedata.normalize("NFKC", text).split("\f")[:-1]


def smallest_type(path):
    """The least font size in a PDF, in TeX points."""
    xml = subprocess.check_output(["pdftohtml", "-xml", "-stdout", "-zoom", "3", "-i", path])
    return min(map(int, re.findall(rb'<fontspec [^>]*size="(\d+)"', xml))) / 3


def font_types(path):
    return set(re.findall(r"Type \d", subprocess.check_output(["pdffonts", path], text=True)))


def overprinted(path):
    """The words that lie on another word, or off the page."""
    xml = subprocess.check_output(["pdftotext", "-bbox", path, "-"], text=True)
    found = []
    for page in xml.split("<page ")[1:]:
        width, height = map(float, re.findall(r"[\d.]+", page)[:2])
        boxes = re.findall(r'xMin="(.+?)" yMin="(.+?)" xMax="(.+?)" yMax="(.+?)">(.*?)<', page)
        # Of the fonts, only those of letters and digits state a true height.
        words = [(*map(float, box), word) for *box, word in boxes if re.search(r"\w\w", word)]
        words.sort(key=lambda word: word[1])
        for i, (left, top, right, bottom, word) in enumerate(words):
            if left < 0 or right > width or bottom > height:
                found.append(word)
            for other_left, other_top, other_right, _, other in words[i + 1 : i + 200]:
                if other_top > (top + bottom) / 2:
                    break
                if min(right, other_right) - max(left, other_left) > 1.5:
                    found.append(f"{word} {other}")
    return found
