"""Run engram under real agent hosts and a scripted model. Exits 1 if a check fails."""

import argparse
import json
import os
import sys
from collections import Counter
from pathlib import Path

from tests.real_hosts.drivers import DRIVERS
from tests.real_hosts.isolation import isolate
from tests.real_hosts.scenarios import SCENARIOS, NotApplicable
from tests.real_hosts.scratch import Scratch


def parse_options():
    def path(text):
        return Path(text).absolute()

    parser = argparse.ArgumentParser(prog="python -m tests.real_hosts", description=__doc__)
    parser.add_argument("--hosts", type=path, required=True, help="where npm installed the hosts")
    parser.add_argument("--engram", type=path, required=True)
    parser.add_argument("--out", type=path, required=True, help="a folder to create")
    parser.add_argument("--path", type=path, action="append", default=[], help="add to PATH")
    parser.add_argument("--host", action="append", choices=DRIVERS)
    parser.add_argument("--only", action="append", choices=SCENARIOS)
    parser.add_argument("--user", default="nobody", help="who runs the hosts")
    parser.add_argument("--timeout", type=int, default=120, help="seconds for each turn")
    options = parser.parse_args()
    if os.geteuid() != 0:
        parser.error("only root can isolate the hosts. Run it with sudo.")
    if options.out.exists():
        parser.error(f"{options.out} exists. Name a new folder.")
    return options


def require_access(options):
    for path in Path(os.__file__), Path(__file__), options.engram, options.hosts:
        if not os.access(path, os.R_OK):
            sys.exit(
                f"{options.user} cannot read {path}. "
                "Use a Python, a checkout and hosts that lie outside your home folder."
            )


def require_pinned_versions(folder):
    pins = json.loads(Path(__file__).with_name("package.json").read_text())["dependencies"]
    for name, version in pins.items():
        manifest = folder / "node_modules" / name / "package.json"
        if not manifest.exists() or json.loads(manifest.read_text())["version"] != version:
            sys.exit(f"{folder} lacks {name} {version}. Give `make test-hosts` a new HOSTS folder.")


def checks(name, title, options):
    host = DRIVERS[name]()
    scratch = Scratch(host, options, title, wired=title != "plugin")
    try:
        yield from SCENARIOS[title](scratch, host)
    except IndexError:
        yield f"the model is called; see {scratch.root / 'output.txt'}", False


def results_under(name, options):
    for title in options.only or SCENARIOS:
        if title == "plugin" and name != "claude":
            continue  # The plugin is Claude Code's.
        for check, outcome in checks(name, title, options):
            if isinstance(outcome, NotApplicable):
                result, check = "n/a", f"{check} ({outcome.reason})"
            else:
                result = "ok" if outcome else "FAIL"
            print(f"{result:4} {name} {title}: {check}", flush=True)
            yield {"host": name, "scenario": title, "check": check, "result": result}


def main():
    options = parse_options()
    require_pinned_versions(options.hosts)
    isolate(options.out, options.user)
    require_access(options)
    names = options.host or DRIVERS
    results = [result for name in names for result in results_under(name, options)]
    (options.out / "results.json").write_text(json.dumps(results, indent=1))
    for name in names:
        count = Counter(result["result"] for result in results if result["host"] == name)
        print(f"{name}: {count['ok']} passed, {count['FAIL']} failed, {count['n/a']} n/a")
    print(f"Requests, payloads and transcripts are in {options.out}")
    return int(not results or any(result["result"] == "FAIL" for result in results))


if __name__ == "__main__":
    sys.exit(main())
