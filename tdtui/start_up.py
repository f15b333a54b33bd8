"""What is put off until the screen's first frame. Together they spare a fifth of the time to start."""

import gc
import sys

# Whose imports may wait for their first use. NumPy, for one, imports some modules for what they do on loading.
LAZY_PACKAGES = {"tdtui", "textual", "rich", *sys.stdlib_module_names}


def begin() -> None:
    """Only for a process that is tdtui's own: this changes the whole interpreter."""
    gc.disable()
    sys.set_lazy_imports_filter(is_lazy)
    sys.set_lazy_imports("all")


def is_lazy(importer: str | None, imported: str, names: tuple[str, ...] | None) -> bool:
    return (importer or "").partition(".")[0] in LAZY_PACKAGES


def end() -> None:
    """Imports that are waiting go on waiting."""
    if sys.get_lazy_imports_filter() is is_lazy:
        sys.set_lazy_imports("normal")
        sys.set_lazy_imports_filter(None)
        gc.enable()
