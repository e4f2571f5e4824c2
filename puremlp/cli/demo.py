"""`puremlp demo`: run one of the three scripts in `puremlp.demos`."""

import argparse
import sys
from collections.abc import Callable
from inspect import signature

from ..data.files import PAGE, require_same_kind, require_writable
from ..demos import digits, three_class, xor
from ..demos.digit_files import files_read
from ..demos.result import DemoResult
from ..text import printable

DEMOS: dict[str, tuple[Callable[..., DemoResult], str]] = {
    "xor": (xor.main, "the smallest network that learns XOR"),
    "three-class": (three_class.main, "tutorial 1: a 2-5-3 tanh network, one record at a time"),
    "digits": (digits.main, "tutorial 2: handwritten digits, a whole batch at a time"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    demos = parser.add_subparsers(title="demos", dest="demo", required=True)
    for name, (main, purpose) in DEMOS.items():
        demo = demos.add_parser(
            name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}."
        )
        usual = {key: option.default for key, option in signature(main).parameters.items()}
        if name == "digits":
            _add_digits_arguments(demo)
            usual["alpha"] = f"{digits.BUNDLED.alpha}, or {digits.TUTORIAL.alpha} with --data"
        else:
            demo.add_argument(
                "--epochs",
                type=int,
                metavar="N",
                help=f"steps to take (default: {usual['epochs']})",
            )
        demo.add_argument(
            "--learning-rate",
            dest="alpha",
            type=float,
            metavar="RATE",
            help=f"the step size α (default: {usual['alpha']})",
        )
        demo.add_argument(
            "--seed", type=int, metavar="N", help="decides everything random (default: 0)"
        )
        demo.add_argument("--report", metavar="PAGE.html", help="save the pictures as a web page")


def _add_digits_arguments(demo: argparse.ArgumentParser) -> None:
    demo.add_argument(
        "--data",
        metavar="PATH",
        help="a CSV file with the label first, an IDX file of images, or MNIST's folder "
        "(default: the bundled 8 × 8 digits)",
    )
    demo.add_argument(
        "--test",
        metavar="FILE",
        help="a second file to score on (default: the test images in --data's folder, if any)",
    )
    demo.add_argument(
        "--images",
        type=int,
        metavar="N",
        help="train on at most N images (default: all that are not held out)",
    )
    demo.add_argument(
        "--iterations",
        "--epochs",
        type=int,
        metavar="N",
        help=f"steps to take (default: {digits.BUNDLED.iterations}, "
        f"or {digits.TUTORIAL.iterations} with --data)",
    )


def run(arguments: argparse.Namespace) -> int:
    main, _ = DEMOS[arguments.demo]
    given = vars(arguments)
    options = {name: given[name] for name in signature(main).parameters if given[name] is not None}
    if arguments.report is not None:
        require_writable(arguments.report, files_read(options.get("data"), options.get("test")))
        require_same_kind(arguments.report, *PAGE)
    result = main(**options)
    if arguments.report is not None:
        result.report().save(arguments.report)
        sys.stdout.flush()
        print(f"Saved the report to {printable(arguments.report)}.", file=sys.stderr)
    return 0
