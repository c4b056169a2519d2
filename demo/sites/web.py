"""A made-up web of pages on several topics, with hubs, documents and a calendar that never ends."""

import random
from dataclasses import dataclass
from io import BytesIO

from docx import Document

from demo.server import NOT_FOUND, Reply, Request

WORDS = {
    "land/auctions": "auction parcel bid deposit tender hectare reserve lot gavel bidder freehold 挂牌 出让 竞买 地块",
    "land/soil": "soil clay loam drainage erosion humus silt topsoil compost acidity 土壤 黏土 排水 肥力",
    "music": "violin melody chord rhythm concert singer choir tempo opera piano 音乐 旋律 合唱 钢琴",
    "cooking": "recipe oven flour butter sauce pepper dough roast garlic simmer 烹饪 面粉 黄油 酱汁",
    "sailing": "yacht mast anchor harbour rudder keel regatta tide knot mooring 帆船 桅杆 港口 潮汐",
    "chess": "pawn bishop gambit rook endgame castling knight checkmate opening stalemate 象棋 残局 开局 将军",
}
SYLLABLES = "ba ke li mo nu ra se ti vo zu".split()


@dataclass
class TopicWeb:
    """Page N is on the topic N modulo 6. A third of its links stay on its topic."""

    size: int = 600
    links: int = 12
    host_for: tuple[str, ...] = ("",)
    has_calendar: bool = True
    has_documents: bool = True

    def topic_of(self, url: str) -> str | None:
        name = url.rpartition("/")[2].partition(".")[0]
        return list(WORDS)[int(name) % len(WORDS)] if name.isdecimal() else None

    def address(self, number: int) -> str:
        ending = "docx" if self.has_documents and number % 100 == 96 else "html"
        return f"{self.host_for[number // len(WORDS) % len(self.host_for)]}/p/{number}.{ending}"

    def bookmarks(self, base: str, topic: str, count: int = 5) -> list[str]:
        return [base + self.address(list(WORDS).index(topic) + n * len(WORDS)) for n in range(count)]

    def __call__(self, request: Request) -> Reply:
        if request.path == "/calendar":
            month = int(request.query()["month"])
            return Reply(
                f'<title>Auctions</title><p>{WORDS["land/auctions"]}</p><a href="?month={month + 1}">auction bid</a>'
            )
        if (topic := self.topic_of(request.path)) is None:
            return NOT_FOUND
        number = int(request.path.rpartition("/")[2].partition(".")[0])
        chance = random.Random(number)
        title, text = self._words(chance, topic, 4), self._words(chance, topic, 120)
        if request.path.endswith(".docx"):
            document, file = Document(), BytesIO()
            document.add_paragraph(text)
            document.save(file)
            return Reply(file.getvalue(), content_type="application/octet-stream")
        targets = (chance.randrange(self.size) for _ in range(self.links))
        near = (n - n % len(WORDS) + number % len(WORDS) if chance.random() < 0.2 else n for n in targets)
        links = "".join(
            f'<p>{self._words(chance, list(WORDS)[n % len(WORDS)], 8)} <a href="{self.address(n)}">more</a></p>'
            for n in near
        )
        calendar = f'<a href="/calendar?month={number}">auction calendar</a>' * self.has_calendar
        return Reply(f"<title>{title}</title><p>{text}</p>{links}{calendar}")

    def _words(self, chance: random.Random, topic: str, count: int) -> str:
        own = WORDS[topic].split()
        return " ".join(
            chance.choice(own) if chance.random() < 0.4 else "".join(chance.choices(SYLLABLES, k=3))
            for _ in range(count)
        )
