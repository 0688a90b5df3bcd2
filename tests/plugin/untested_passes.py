"""Reads the names of passes, and fails with those that no .ll file in the given folder runs."""

import re
import sys
from pathlib import Path

registered = set(sys.stdin.read().split())
tested = {
    name
    for test in Path(sys.argv[1]).rglob("*.ll")
    for pipeline in re.findall(r"^; RUN:.* -passes=(\S+)", test.read_text(), re.MULTILINE)
    for name in re.findall(r"[\w-]+", pipeline)
}
if not registered:
    sys.exit("no pass is registered")
if untested := sorted(registered - tested):
    sys.exit(f"no .ll test runs {', '.join(untested)}")
