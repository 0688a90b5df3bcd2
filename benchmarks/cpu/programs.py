"""Builds and runs the programs of kernels, and reads and prints their times."""

import argparse
import hashlib
import os
import shlex
import shutil
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path

SOURCES = Path(__file__).resolve().parent
ON_THE_CPU = {"COHORT_DEVICE": "cpu", "COHORT_SUB_GROUP_SIZE": "32", "ONEAPI_DEVICE_SELECTOR": "*:cpu"}

Times = dict[str, float]


class CommandFailed(Exception):
    """Holds the command and what it printed."""


def run(command: list[str]) -> str:
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | ON_THE_CPU, check=False)
    if done.returncode != 0:
        raise CommandFailed(f"{shlex.join(command)} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


@dataclass(frozen=True)
class Compiler:
    name: str
    command: list[str]
    parts: tuple[Path, ...] = ()
    """Files besides the command's own whose change makes a program stale."""

    def build(self, source: Path, program: Path) -> None:
        parts = map(str, source.parent.glob(f"{source.stem}_part.cpp"))
        run([*self.command, "-O2", str(source), *parts, "-o", str(program)])

    def built(self, source: Path, directory: Path) -> Path:
        """Reuses the program in `directory` if it came from the same text, command and compiler."""
        program = directory / f"{source.stem}.{self.name.lower().replace('++', 'pp').replace(' ', '_')}"
        text = b"".join(path.read_bytes() for path in [source, *sorted(source.parent.glob("*.hpp"))])
        changes = [path.stat().st_mtime_ns for path in (Path(self.command[0]), *self.parts)]
        origin = hashlib.sha256(text + repr((self.command, changes)).encode()).hexdigest()
        stamp = program.with_name(program.name + ".origin")
        if not (program.exists() and stamp.exists() and stamp.read_text() == origin):
            stamp.unlink(missing_ok=True)
            self.build(source, program)
            stamp.write_text(origin)
        return program


def cohort_compiler(driver: Path, name: str, *options: str) -> Compiler:
    root = driver.resolve().parent.parent
    headers = [path for folder in ("cohort", "sycl") for path in (root / "include" / folder).rglob("*.hpp")]
    libraries = [path for path in (root / "lib").rglob("*cohort*") if path.is_file()]
    return Compiler(name, [str(driver), *options], tuple(sorted(headers + libraries)))


def least_times(output: str) -> Times:
    """Reads lines such as `triad 0.31 min=0.29 max=0.40 ok`, but for those of empty launches."""
    rows = (line.split() for line in output.splitlines() if " min=" in line and not line.startswith("empty_"))
    times = {row[0]: float(row[2].removeprefix("min=")) for row in rows}
    if not times:
        raise CommandFailed(f"The program printed no line such as `triad 0.31 min=0.29 max=0.40 ok`:\n{output}")
    return times


def least_of(first: Times, second: Times) -> Times:
    """The first may be empty."""
    return {kernel: min(time, first.get(kernel, time)) for kernel, time in second.items()}


def ratios(times: Times, baseline: Times) -> Times:
    return {kernel: time / baseline[kernel] for kernel, time in times.items()}


def print_table(title: str, columns: dict[str, Times]) -> None:
    print(f"\n{title:<20}" + "".join(f"{name:>15}" for name in columns))
    for kernel in next(iter(columns.values())):
        print(f"{kernel:<20}" + "".join(f"{column[kernel]:15.2f}" for column in columns.values()))
    means = (statistics.geometric_mean(column.values()) for column in columns.values())
    print(f"{'geometric mean':<20}" + "".join(f"{mean:15.2f}" for mean in means), flush=True)


def print_load() -> None:
    print(f"\nLoad average: {os.getloadavg()[0]:.1f}, on {len(os.sched_getaffinity(0))} processors")


def executable(name: str) -> Path:
    found = shutil.which(name)
    if found is None:
        raise argparse.ArgumentTypeError(f"{name} is not an executable file")
    return Path(found).absolute()


def source_file(name: str) -> Path:
    if not Path(name).is_file():
        raise argparse.ArgumentTypeError(f"{name} is not a file")
    return Path(name).resolve()


def add_common_arguments(parser: argparse.ArgumentParser) -> None:
    def rounds(text: str) -> int:
        if int(text) < 1:
            raise argparse.ArgumentTypeError(f"it is {text}, but must be at least 1")
        return int(text)

    parser.add_argument("cohort", type=executable, help="the path of cohort++")
    parser.add_argument("--rounds", type=rounds, default=3, help="turns for each program (default: %(default)s)")
    parser.add_argument(
        "--source", type=source_file, default=SOURCES / "cpu_kernels.cpp", help="another version of cpu_kernels.cpp"
    )
    parser.add_argument("--work", type=Path, help="keep the programs in this folder, and rebuild only stale ones")
