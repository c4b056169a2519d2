"""A made-up forum, with all the links that a crawler must leave alone."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from demo.server import NOT_FOUND, Reply, Request
from demo.sites.notices import DISTRICTS, STREETS

USERS = ["青山", "老周看地", "lily88", "湖边小筑", "测绘员"]
BOARDS = {1: "土地市场", 2: "城市规划", 3: "拍卖实录"}  # the third lies inside the first
PER_PAGE = 4


@dataclass
class Message:
    number: int
    author: str
    when: datetime
    text: str


@dataclass
class Topic:
    number: int
    board: int
    messages: list[Message] = field(default_factory=list)

    @property
    def title(self) -> str:
        return f"{DISTRICTS[self.number % 6]}{STREETS[self.number % 7]}{self.number}号地块值得关注吗"


class Forum:
    def __init__(self, topics: int = 18) -> None:
        self.topics: dict[int, Topic] = {}
        self.written = self.visits = 0
        for number in range(1, topics + 1):
            for _ in range((1, 2, 6, 3, 9)[number % 5]):
                self.write(number)

    def write(self, number: int) -> Message:
        """Add a message to a topic, which is begun if it is new."""
        self.written += 1
        when = datetime(2026, 6, 1) + timedelta(hours=3 * self.written)
        text = f"我去现场看过第{self.written}次，{STREETS[self.written % 7]}一带的配套还在建设。"
        message = Message(10_000 + self.written, USERS[self.written % 5], when, text)
        self.topics.setdefault(number, Topic(number, number % 3 + 1)).messages.append(message)
        return message

    def __call__(self, request: Request) -> Reply:
        self.visits += 1
        query = request.query()
        page = int(query.get("page", 1))
        if request.path == "/index.php":
            return self._framed("示例论坛", self._boards([1, 2]))
        if request.path == "/board.php":
            return self._board(int(query["f"]), page)
        return self._topic(self.topics[int(query["t"])], page) if request.path == "/topic.php" else NOT_FOUND

    def _topics_in(self, board: int) -> list[Topic]:
        return sorted((t for t in self.topics.values() if t.board == board), key=lambda t: -t.messages[-1].number)

    def _boards(self, boards: list[int]) -> str:
        rows = (
            f'<tr><td><a href="board.php?f={board}">{BOARDS[board]}</a></td><td>{len(topics)}</td><td>{9 * len(topics)}</td>'
            f'<td><a href="topic.php?t={topics[0].number}&goto=last">{topics[0].title}</a> {topics[0].messages[-1].when}</td></tr>'
            for board in boards
            if (topics := self._topics_in(board))
        )
        return f'<table class="boards"><tr><th>版块</th><th>主题</th><th>帖数</th><th>最后发表</th></tr>{"".join(rows)}</table>'

    def _board(self, board: int, page: int) -> Reply:
        topics = self._topics_in(board)
        rows = "".join(
            f'<tr><td><a href="topic.php?t={t.number}&f={board}&from={page}">{t.title}</a></td>'
            f"<td>{_user(t.messages[0])}</td><td>{len(t.messages) - 1}</td><td>{100 * t.number + self.visits}</td>"
            f"<td>{_user(t.messages[-1])}<br>{t.messages[-1].when:%Y-%m-%d %H:%M}</td></tr>"
            for t in [self.topics[1], *(t for t in topics[(page - 1) * PER_PAGE : page * PER_PAGE] if t.number != 1)]
        )
        names = ("标题", "作者", f'<a href="board.php?f={board}&sort=replies">回复</a>', "查看", "最后发表")
        table = f'<table class="topics"><tr>{"".join(f"<th>{name}</th>" for name in names)}</tr>{rows}</table>'
        inside = self._boards([3]) if board == 1 else ""
        return self._framed(BOARDS[board], inside + table + _pager(f"board.php?f={board}", page, len(topics)))

    def _topic(self, topic: Topic, page: int) -> Reply:
        posts = "".join(
            f'<div class="post" id="p{m.number}"><div class="profile">{_user(m)}<p>注册时间：2019-0{len(m.author)}-11</p></div>'
            f'<div class="main"><p>发表于 {m.when:%Y-%m-%d %H:%M}</p><div class="message">{m.text}</div>'
            f'<div class="signature">{m.author}：知足常乐，量力而行。</div><a href="reply.php?quote={m.number}">引用</a> '
            f'<a href="report.php?p={m.number}">举报</a></div></div>'
            for m in topic.messages[(page - 1) * PER_PAGE : page * PER_PAGE]
        )
        tools = f'<a href="topic.php?t={topic.number}&print=1">打印</a> <a href="topic.php?t=1&view=next">下一主题</a>'
        pager = _pager(f"topic.php?t={topic.number}", page, len(topic.messages))
        return self._framed(topic.title, f"<h1>{topic.title}</h1>{tools}<div>{posts}</div>{pager}")

    def _framed(self, title: str, content: str) -> Reply:
        top = '<div class="top"><a href="login.php">登录</a></div><p><a href="board.php?f=2">城市规划</a> › 正文</p>'
        return Reply(f"<html><head><title>{title}</title></head><body>{top}{content}</body></html>")


def _user(message: Message) -> str:
    return f'<a href="user.php?uid={USERS.index(message.author)}">{message.author}</a>'


def _pager(address: str, page: int, count: int) -> str:
    first = f'<a href="{address}&page=1">1</a> ' if page > 1 else ""
    following = f'<a href="{address}&page={page + 1}">下一页</a>' if page * PER_PAGE < count else ""
    return f'<div class="pages">{first}{following}</div>'
