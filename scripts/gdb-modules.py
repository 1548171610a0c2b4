# SPDX-License-Identifier: GPL-2.0-or-later
"""For "vpmu run --gdb": load a module's symbols as the guest loads the module.

This runs in gdb.  It needs only the type of Linux's struct module, and so works
with a kernel that has debugging information for just a few files.
"""

import shlex
import struct
import time
from pathlib import Path

import gdb  # type: ignore[import]

SYMBOL_TABLE = 2
LOADED = 2

# A boot loads many modules at once, and a directory may be large.
SEARCH_SECONDS = 5


class Module:
    """The sections and the symbols of a module's file."""

    def __init__(self, path: Path):
        self.data = data = path.read_bytes()
        self.order = "<>"[data[5] - 1]
        wide = data[4] == 2
        word = "Q" if wide else "I"
        table, size, count, names = self.read(
            f"24x{2 * struct.calcsize(word)}x{word}10xHHH", 0)
        # The name, type, flags, offset and size of each.
        self.sections = [
            self.read(f"II{word}{struct.calcsize(word)}x{word}{word}",
                      table + i * size) for i in range(count)]
        self.names = self.sections[names][3]
        _, _, _, start, length = next(
            section for section in self.sections if section[1] == SYMBOL_TABLE)
        # The section and the offset of each.
        self.symbols = [
            self.read("6xHQ", at) if wide else self.read("4xI6xH", at)[::-1]
            for at in range(start, start + length, 24 if wide else 16)]

    def read(self, layout: str, offset: int) -> tuple[int, ...]:
        return struct.unpack_from(self.order + layout, self.data, offset)

    def addresses(self, loaded: gdb.Value) -> dict[str, int]:
        """Each section's, given the same symbols as the kernel has them."""
        places = {section: (i, offset)
                  for i, (section, offset) in enumerate(self.symbols)
                  if 0 < section < len(self.sections) and
                  self.sections[section][2] & LOADED}
        return {self.name(section): int(loaded[i]["st_value"]) - offset
                for section, (i, offset) in places.items()}

    def name(self, section: int) -> str:
        start = self.names + self.sections[section][0]
        return self.data[start:self.data.index(0, start)].decode()


class Loader(gdb.Breakpoint):  # type: ignore[misc]
    """Stops, unseen, just before the newest module's code first runs."""

    def __init__(self, directories: list[str]):
        super().__init__("do_init_module", internal=True)
        self.silent = True
        self.directories = directories
        self.files: list[Path] = []
        self.searched_at = -float(SEARCH_SECONDS)
        self.known: dict[str, int] = {}

    def candidates(self, name: str) -> list[Path]:
        if time.monotonic() - self.searched_at >= SEARCH_SECONDS:
            self.files = [path for directory in self.directories
                          for path in Path(directory).rglob("*.ko")]
            self.searched_at = time.monotonic()
        return sorted((path for path in self.files if path.is_file() and
                       path.stem.replace("-", "_") == name),
                      key=lambda path: -path.stat().st_mtime)

    def stop(self) -> bool:
        kind = gdb.lookup_type("struct module")
        link = int(gdb.parse_and_eval("*(unsigned long *)&modules"))
        module = gdb.Value(link - kind["list"].bitpos // 8).cast(kind.pointer())
        name, symbols = module["name"].string(), module["kallsyms"]
        for path in self.candidates(name):
            file = Module(path)
            if len(file.symbols) == int(symbols["num_symtab"]):
                self.load(name, path, file.addresses(symbols["symtab"]))
                break
        return False

    def load(self, name: str, path: Path, addresses: dict[str, int]) -> None:
        if name in self.known:
            gdb.execute(f"remove-symbol-file -a {self.known.pop(name):#x}")
        gdb.execute(f"add-symbol-file {shlex.quote(str(path))} " + " ".join(
            f"-s {section} {address:#x}"
            for section, address in addresses.items()), to_string=True)
        self.known[name] = addresses[".gnu.linkonce.this_module"]
        print(f"vpmu: loaded the symbols of {path}")


class Command(gdb.Command):  # type: ignore[misc]
    """vpmu-modules DIRECTORY...: find the files of modules below these."""

    def invoke(self, arguments: str, from_terminal: bool) -> None:
        gdb.execute("set breakpoint pending on")
        Loader(shlex.split(arguments))


Command("vpmu-modules", gdb.COMMAND_FILES)
