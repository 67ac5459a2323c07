"""Running `check` from a test."""


def found(repo):
    """The findings, which must be the same before the commit and after it."""
    repo.git("add", "-A")
    staged = repo.project.check()
    repo.commit()
    assert repo.project.check(base="main") == staged
    return sorted((finding.severity, finding.code) for finding in staged.findings)
