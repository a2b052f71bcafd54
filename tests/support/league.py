"""A class's folder of submissions, as an instructor gets it."""

from pathlib import Path

HTML_NAME = "<img src=x onerror=alert(1)>"
BOT = """from yokohama import *
{top}
class MyBot(Player):
    def next_move(self, spot):
        {move}
"""


def write(path, move="return Call()", top=""):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(BOT.format(move=move, top=top))


def playing(share):
    """It plays that share of the best hands, and bets them."""
    return (
        f"return spot.bet_pot(0.5) if preflop_top(spot.cards) < {share} and not spot.to_call "
        f"else Call() if preflop_top(spot.cards) < {share} or not spot.to_call else Fold()"
    )


def write_class(folder, plain=24):
    """`plain` ordinary bots, four awkward ones that play, and three entries that cannot."""
    for number in range(plain):
        write(folder / f"student{number:02}.py", playing((number + 1) / (plain + 1)))
    write(folder / f"{HTML_NAME}.py", playing(0.5))
    write(folder / "=crash.py", "return 1 / 0")
    for name, move in ("ann", "Fold"), ("bo", "Call"):
        write(folder / name / "bot.py", "return helper.MOVE()", "import helper")
        (folder / name / "helper.py").write_text(f"from yokohama import {move} as MOVE\n")
    write(folder / "syntax.py", "return Call(")
    write(folder / "endless.py", top="while True: pass")
    for skipped in ".hidden.py", "__pycache__/x.py", "notes.txt", "__MACOSX/bot.py":
        write(folder / skipped)
