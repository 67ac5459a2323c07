import pytest

from tests.view.page import DOWN, ENTER, ESCAPE, LEFT, RIGHT, TAB, UP
from tests.view.shop import CENTS, COOKIES, DECIMAL, POSTGRES, REDIS


def test_search_ranks_titles_first_and_offers_what_is_hidden(shop, view):
    page = view(shop)
    page.press("/", "SESSIONS")
    assert page.listed == ["Sessions in Postgres", "Café queue"]
    assert page.texts(".passage mark") == ["sessions"]
    page.click("#widen button", "Show 1 hidden")
    assert page.listed == ["Sessions in Postgres", "Sessions in Redis", "Café queue"]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("cafe poll", ["Café queue"]),
        ('"sessions & jobs"', ["Café queue"]),
        ('"fewer parts"', ["Sessions in Postgres"]),
        (str(CENTS), ["Money is cents"]),
        ("strong", []),
        ("(.*", []),
    ],
)
def test_search_reads_text_and_not_markup(shop, view, query, found):
    page = view(shop)
    page.press("/", query)
    assert page.listed == found


def test_filters_combine_and_clear(shop, view):
    page = view(shop)
    page.choose("topic", "auth")
    page.choose("status", "all")
    assert page.listed == ["Café queue", "Sessions in Redis"]
    page.choose("kind", "decision")
    assert page.listed == ["Sessions in Redis"]
    page.click("#widen button", "Clear")
    assert page.text("#count") == "3 memories"
    page.choose("status", "frozen")
    assert page.listed == ["Money is cents"]


def test_the_timeline_narrows_to_a_period(shop, view):
    page = view(shop)
    assert page.texts("#results h2") == ["March 2024", "February 2024"]
    page.click('[data-period="2024-03"]')
    assert page.listed == ["Café queue", "Sessions in Postgres"]
    page.press(LEFT, ENTER)
    assert page.listed == ["Money is cents"]


def test_the_keyboard_alone_reaches_everything(shop, view):
    page = view(shop)
    page.press("j", "j", DOWN, UP)
    assert page.heading == page.text(".row[aria-current] .title") == "Sessions in Postgres"
    page.press(RIGHT, TAB, ENTER)
    assert page.heading == "Sessions in Redis"
    page.press("/", "jobs", ENTER)
    assert page.heading == "Café queue"
    page.press(ESCAPE, ESCAPE)
    assert (page.heading, len(page.listed)) == ("3 current memories", 3)


def test_trouble_and_the_branch_are_up_front(shop, view):
    shop.write("pool.py", "size = 2\n")
    shop.new("Pool of two", "--evidence", "file:pool.py:1")
    shop.commit()
    shop.git("checkout", "-q", "-b", "work")
    shop.memory(COOKIES, "Sessions in cookies", supersedes=[REDIS])
    shop.memory(DECIMAL, "Money as Decimal", supersedes=[CENTS])
    shop.write("pool.py", "size = 9\n")
    page = view(shop)
    assert page.text("#attention") == "3 to look at"
    assert "Sessions in Postgres and Sessions in cookies disagree" in page.card("Conflicts")
    assert "Money as Decimal is parked" in page.card("Parked")
    assert "pool.py:1 has changed" in page.card("Drifted citations")
    assert "Money is cents" in page.card("Frozen")
    assert "Sessions in cookies" in page.card("Added")
    page.click(".tile", "new on this branch")
    assert page.listed == ["Money as Decimal", "Sessions in cookies"]
    page.click(".card a", "Money as Decimal")
    assert page.texts(".edge text") == ["challenged by"]


def test_a_conflict_that_merging_would_make(shop, view):
    shop.git("checkout", "-q", "-b", "release")
    shop.memory(DECIMAL, "Sessions in files", supersedes=[POSTGRES])
    shop.commit()
    shop.git("checkout", "-q", "main")
    shop.memory(COOKIES, "Sessions in cookies", supersedes=[POSTGRES])
    page = view(shop, "--base", "release")
    card = page.card("Conflicts after merging")
    assert "Sessions in files" in card
    assert "First merge release into this branch" in card
    command = page.texts('.card[aria-label="Conflicts after merging"] code')[0]
    assert command == f"engram resolve {COOKIES} --accept --reason WHY"
    shop.commit()
    shop.git("merge", "-q", "--no-edit", "release")
    shop.engram(*command.split()[1:])


def test_lineage_puts_rivals_side_by_side_after_their_origin(shop, view):
    shop.memory(COOKIES, "Sessions in cookies", supersedes=[REDIS])
    page = view(shop)
    page.click(".row", "cookies")
    origin, first, second = page.run(
        "return [...document.querySelectorAll('.node')].map((n) => n.getBoundingClientRect())"
    )
    assert origin["right"] < first["left"] == second["left"]
    assert first["bottom"] < second["top"]
    assert page.texts(".edge text") == ["replaced by"] * 2
    page.click(".node", "Redis")
    assert page.heading == "Sessions in Redis"
    page.back()
    assert page.heading == "Sessions in cookies"


def test_a_broken_store_is_still_shown(repo, view):
    repo.memory(REDIS, "Hen", supersedes=[POSTGRES])
    repo.memory(POSTGRES, "Egg", supersedes=[REDIS])
    repo.memory(CENTS, "Castor", slug="a")
    repo.memory(CENTS, "Pollux", slug="b")
    repo.write(f".agents/memories/{DECIMAL}_bad.md", b"\0\xff")
    page = view(repo)
    assert f"{DECIMAL}_bad.md" in page.card("Faults in files")
    for title in ("Castor", "Pollux", "Hen"):
        page.click(".row", title)
        assert page.heading == title
    assert sorted(page.texts(".node .title")) == ["Egg", "Hen"]


def test_a_memory_shows_its_changes(shop, view):
    shop.engram("mark", "queue", "disputed", "--reason", "It was a typo")
    page = view(shop)
    page.click(".row", "queue")
    assert page.text(".advice dd") == "Poll"
    assert "disputed It was a typo" in page.text(".facts")


def test_hostile_text_stays_text(repo, view):
    markup = "</script><!--<script>window.ran=1</script><img src=x onerror=window.ran=1>{{ 7*7 }}"
    body = f"{markup}\n\n[a](javascript:window.ran=1) ![b](x.png)\n\n|c|\n|-:|\n|d|\n"
    repo.memory(REDIS, "Old", status="frozen")
    repo.memory(
        POSTGRES,
        f"{markup}\u202e",
        f'{body}\n```"><img/src=x>\ne\n```',
        supersedes=[REDIS],
        topics=["<img src=x>", "__proto__"],
        evidence=["url:javascript:window.ran=1"],
        **dict.fromkeys(("instead", "author", "source"), markup),
    )
    page = view(repo)
    assert "is parked" in page.card("Parked")
    assert page.texts("img") == []
    page.press("/", "script", ENTER)
    assert page.heading == f"{markup}\ufffd"
    assert markup in page.text(".body")
    assert page.texts('img, a:not([href^="#"]), main script') == []
    assert page.run("return [window.ran, performance.getEntriesByType('resource')]") == [None, []]


def test_the_policy_would_stop_markup_that_got_through(shop, view):
    page = view(shop)
    blocked = page.browser.execute_async_script(
        """const [done, seen] = [arguments[0], new Set()];
        document.addEventListener("securitypolicyviolation", (event) =>
          seen.add(event.effectiveDirective).size === 2 && done([...seen].sort()));
        document.querySelector("main").innerHTML = "<img src=data:, onerror='window.ran=1'>";"""
    )
    assert blocked == ["img-src", "script-src-attr"]
    page.settle()
    assert page.complaints() != []


def test_the_theme_switches_and_outlasts_a_reload(shop, view):
    page = view(shop)
    background = "return getComputedStyle(document.body).backgroundColor"
    before = page.run(background)
    page.click("#theme")
    page.reload()
    assert page.run(background) != before


def test_an_empty_store_says_how_to_start(repo, view):
    page = view(repo)
    page.press("j", "/", ENTER)
    assert page.heading == "No memories yet"


def test_five_thousand_memories_are_drawn_a_few_at_a_time(repo, view):
    first = 20240101000000
    for n in range(5000):
        repo.memory(first + n, f"Record {n}", f"word{n}x", depends_on=[first] * (n > 0))
    page = view(repo)
    assert page.text("#count") == "5,000 memories"
    at_first = len(page.listed)
    page.run("document.querySelector('.row:last-child').scrollIntoView()")
    page.settle()
    assert at_first < len(page.listed) < 200
    page.run(f"location.hash = {first}")
    page.settle()
    assert page.text(".row[aria-current] .title") == "Record 0"
    assert len(page.listed) < 200
    assert len(page.texts(".node")) == 40
    page.press("/", "word4321x")
    assert page.listed == ["Record 4321"]


def test_a_touched_frozen_rule_comes_first_and_says_so(repo, view):
    repo.memory(REDIS, "Money is cents", status="frozen", paths=["pay.py"])
    for n in range(8):
        repo.memory(POSTGRES + n, f"Note {n}", paths=["pay.py"])
    repo.commit()
    repo.git("checkout", "-q", "-b", "work")
    repo.write("pay.py", "total = 1\n")
    first, *_ = view(repo).texts('.card[aria-label="Touched by the code changes"] li')
    assert first.startswith("Money is cents frozen")


@pytest.mark.parametrize("keep", [("add", "-A"), ("commit", "-qam", "Work")])
def test_the_top_line_says_when_check_would_fail(repo, view, keep):
    repo.memory(CENTS, "Money is cents", status="frozen", triggers=["text:float("])
    repo.write("pay.py", "")
    repo.commit()
    repo.git("checkout", "-q", "-b", "work")
    repo.write("pay.py", "total = float(price)\n")
    repo.git(*keep)
    page = view(repo)
    assert page.text("#attention") == "1 to look at"
    assert page.text("h1 + p") == "engram check would fail."
    assert "pay.py:1" in page.card("Fails the check")


def test_both_rival_successors_are_named_whatever_their_titles_hold(shop, view):
    title = 'Sessions in "signed" cookies, "for now": `a` #1'
    shop.memory(COOKIES, title, supersedes=[REDIS])
    page = view(shop)
    title = title.replace("`", "")
    assert page.card("Conflicts").startswith(
        f"Conflicts 1Sessions in Postgres and {title} disagree: each replaces Sessions in Redis"
    )
    page.click(".card a", "Redis")
    assert page.texts(".notice a") == ["Sessions in Postgres", title]


def test_no_arrow_passes_behind_a_box(shop, view):
    shop.memory(COOKIES, "Sessions in cookies", supersedes=[POSTGRES], depends_on=[REDIS])
    shop.memory(DECIMAL, "Sessions in files", supersedes=[COOKIES, REDIS])
    page = view(shop, at=f"#{REDIS}")
    hidden_points = page.run(
        """const boxes = [...document.querySelectorAll(".node")];
        const covers = (box, { x, y }) =>
          x > box.offsetLeft + 1 && x < box.offsetLeft + box.offsetWidth - 1
          && y > box.offsetTop && y < box.offsetTop + box.offsetHeight;
        return [...document.querySelectorAll(".edge path")].map((path) =>
          Array.from({ length: path.getTotalLength() }, (_, n) => path.getPointAtLength(n))
            .filter((point) => boxes.some((box) => covers(box, point))).length);"""
    )
    assert hidden_points == [0] * 5


def test_undated_memories_are_counted_beside_the_timeline(shop, view):
    shop.memory(10000000000001, "Tabs")
    page = view(shop)
    page.click("#periods button", "1 undated")
    assert (page.listed, page.text("#count")) == (["Tabs"], "1 memory without a date")


def test_the_focus_outlives_what_had_it(shop, view):
    page = view(shop)
    page.click("#widen button", "Show 1 hidden")
    assert page.focus_is_on(".row")
    page.press(ESCAPE)
    assert page.focus_is_on(".row")
    page.press("/", "sessions", ENTER, ESCAPE)
    assert page.focus_is_on(".row[aria-current]")


def test_rules_and_pins_are_shown(repo, view):
    rules = {"triggers": ["text:float("], "against": ["+ float(x)"], "fine": ["+ int(x)"]}
    repo.memory(CENTS, "Money is cents", pin=True, **rules)
    page = view(repo)
    assert "Money is cents" in page.card("Pinned")
    page.click(".row", "pinned")
    assert page.texts(".rules code") == ["text:float(", "+ float(x)", "+ int(x)"]


def test_a_mapping_reads_as_yaml_and_the_quote_is_shown(repo, view):
    trigger = {"text": "float(", "unless": r"\bok"}
    repo.memory(CENTS, "Money is cents", triggers=[trigger], quote="No <b>floats</b>")
    page = view(repo, at=f"#{CENTS}")
    assert page.text(".rules code") == r"{text: 'float(', unless: '\bok'}"
    assert page.text(".facts q") == "No <b>floats</b>"


@pytest.mark.parametrize("choice", range(3))
def test_each_choice_in_a_conflict_has_a_command_that_works(shop, view, choice):
    shop.memory(COOKIES, "Sessions in cookies", supersedes=[REDIS], status="frozen")
    page = view(shop)
    assert page.texts(".choice > span") == [
        "Accept Sessions in Postgres (overrules a freeze, so a person decides)",
        "Accept Sessions in cookies",
        "Keep both",
    ]
    shop.engram(*page.texts(".choice > code")[choice].split()[1:])
    assert not shop.project.overview().findings


def test_titles_have_code_and_fields_have_links(repo, view):
    address = "https://a.invalid/x_(y)"
    fields = {"evidence": [f"url:{address}"], "instead": f"See {address}."}
    repo.memory(REDIS, "Call `poll`", **fields)
    page = view(repo)
    assert page.texts(".card a code")[0] == page.text(".row code") == "poll"
    page.click(".row")
    assert page.text("h1 code") == "poll"
    assert page.texts(f'dd a[href="{address}"]') == [address] * 2


@pytest.mark.parametrize("width", [390, 800, 1024, 1400])
def test_long_names_leave_the_header_one_line(shop, view, width):
    shop.git("checkout", "-q", "-b", "feature/" + "a-long-name-" * 12)
    page = view(shop, size=(width, 800))
    page.run("document.querySelector('#home strong').append('-and-more'.repeat(12))")
    assert page.visible_height("header") < 60
    assert page.run("return document.documentElement.scrollWidth") == width


def test_an_imported_record_keeps_its_table_and_its_links(repo, view):
    table = "<table><tr><td>One<br>Two</td></tr></table><!-- unseen -->"
    repo.write("docs/adr/0001-queue.md", f"# Queue\n\n{table}\n\nSee [this](0002-cache.md#why).\n")
    repo.write("docs/adr/0002-cache.md", "# Cache\n\nIn memory.\n")
    repo.engram("import", "docs/adr")
    page = view(repo)
    assert "<" not in page.text("main")
    page.click(".row", "Queue")
    assert page.texts(".body td") == ["OneTwo"]
    assert "unseen" not in page.text("main")
    page.click(".body a", "this")
    assert page.heading == "Cache"


def test_a_lapsed_rejection_says_why(repo, view):
    repo.memory(REDIS, "No Redis", kind="rejection", retry_when=["exists:redis.conf"])
    repo.memory(POSTGRES, "No Kafka", kind="rejection", retry_when=["exists:kafka.conf"])
    repo.write("redis.conf", "")
    page = view(repo)
    assert page.texts('.card[aria-label="Due for a retry"] a') == ["No Redis"]
    page.click(".row", "retry due")
    assert "A retry is due: redis.conf" in page.text(".notice")


def test_a_contradiction_is_shown_once_and_on_both_memories(repo, view):
    repo.memory(REDIS, "Use Redis for sessions", instead="Call `redis.connect()`")
    repo.commit()
    repo.git("checkout", "-q", "-b", "work")
    repo.memory(POSTGRES, "Never use Redis for sessions", triggers=["text:redis.connect"])
    repo.new("Do not use Redis for sessions", "--private", "--trigger", "text:redis.connect")
    page = view(repo)
    assert page.text("#attention") == "1 to look at"
    both = ["Use Redis for sessions", "Never use Redis for sessions"]
    assert page.texts('.card[aria-label="Contradictions"] li > a') == both
    page.choose("status", "contradiction")
    for title in both:
        page.click(".row", title)
        assert page.texts(".notice > a") == both
