"""Reading back what a test has recorded."""


def statuses(repo):
    return {entry.id: entry.status for entry in repo.project.list(include_hidden=True)}


def rules(repo, ref):
    shown = repo.json("show", str(ref))
    return shown["triggers"], shown["against"], shown["fine"]


def warnings(repo, *words):
    return " ".join(repo.json("new", "A rule", *words)["warnings"])
