import pytest

from engram_py.store.config import Config, parse_config


def test_nested_and_flat_settings_are_read():
    config = parse_config(
        b"stale_days: 7\nauto_commit: yes\nguard:\n  stop: [security]\n  allow: ['rm *']\n"
        b"embedder: {url: 'http://localhost:1/v1', model: m}\nsynonyms:\n  k8s: kubernetes, kube\n"
    )
    assert config == Config(
        stale_days=7,
        auto_commit=True,
        guard_stop=("security",),
        guard_allow=("rm *",),
        embedder_url="http://localhost:1/v1",
        embedder_model="m",
        synonyms=(("k8s", "kubernetes", "kube"),),
    )


@pytest.mark.parametrize(
    ("text", "severity", "line"),
    [
        ("# fine\nstale_dayz: 3\n", "warning", 2),
        ("\nstale_days: soon\n", "error", 2),
        ("guard:\n  stop: [money]\n", "error", 2),
        ("a: b\n c: d\n", "error", 2),
    ],
)
def test_a_bad_setting_is_reported_and_the_default_is_used(text, severity, line):
    config = parse_config(text.encode())
    assert [(f.severity, f.line) for f in config.findings] == [(severity, line)]
    assert config._replace(findings=()) == Config()


def test_an_edit_takes_effect_at_once(repo):
    for days in (3, 4):
        repo.write(".agents/engram.yml", f"stale_days: {days}\n")
        assert repo.project.config.stale_days == repo.project.config.stale_days == days
