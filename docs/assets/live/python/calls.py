"""What a page can ask of its worker. Each method imports what it needs, to start quickly."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from docs.tooling.runner import console
from puremlp import PuremlpError

from .notebook import Block, Notebook, Show, Stream

if TYPE_CHECKING:
    from .playground import Run


class Calls:
    """One page's state. Files are kept in the current folder, which in a browser is in memory."""

    run: "Run"
    show: Show

    def __init__(self) -> None:
        self.notebook = Notebook(Path.cwd() / "examples")

    def answer(self, name: str, arguments: list[Any], show: Show) -> dict[str, Any]:
        """The result of the method `name`, or the message of a mistake that the user made."""
        self.show = show
        try:
            return {"result": getattr(self, name)(*arguments)}
        except PuremlpError as error:
            return {"error": str(error)}

    def run_example(self, blocks: list[Block], checkpoints: bool) -> dict[str, Any]:
        return self.notebook.run(blocks, self.show, checkpoints)

    def course(self, task: str, given: Any) -> Any:
        """Check, train, lend to or split the student's file."""
        from . import course

        with console(Stream(self.show)):
            return getattr(course, task)(given)

    def palette(self) -> dict[str, Any]:
        """The pictures' colours and shapes, and a sample of each generated set for its button."""
        from puremlp.plots import style

        from .problem import GENERATED

        return {
            "colours": style.COLOURS,
            "shapes": style.SHAPES,
            "positive": style.POSITIVE,
            "negative": style.NEGATIVE,
            "previews": {name: make(120) for name, make in GENERATED.items()},
        }

    def columns_of(self, name: str, content: Any, reading: dict[str, Any]) -> list[str]:
        from .problem import columns_of

        return columns_of(name, bytes(content), reading)

    def start(self, choices: dict[str, Any], features: list[str]) -> dict[str, Any]:
        from .playground import Run
        from .problem import Choices

        choices["content"] = bytes(choices.get("content", b""))
        self.run = Run(Choices(**choices), features)
        return self.run.look()

    def ask_run(self, method: str, *arguments: Any) -> Any:
        return getattr(self.run, method)(*arguments)

    def ask_pad(self, method: str, *arguments: Any) -> Any:
        from .draw import ask

        return ask(method, *arguments)
