import gc
import json
import sys
from argparse import Namespace

from portal.commands import CommandFailed
from portal.history.reading import Choices, read_history
from portal.history.records import History, PastCar, PastOrder, Question
from portal.history.tables import MAX_BYTES
from portal.shop.vin_text import tidy_vin
from procedures.refusals import Refused

LONGEST_VIN = 30
_HOW_TO_ANSWER = {
    Question.DATES: "Give --day-first or --month-first.",
    Question.DECIMAL_MARK: "Give --decimal-mark . or --decimal-mark ,",
    Question.CAR: "Give --car VIN.",
}


def run(arguments: Namespace) -> None:
    # A long file makes millions of objects that all stay in use; searching them for garbage only takes time.
    gc.set_threshold(100_000)
    history, outcome = History(), ""
    try:
        history = _read(arguments)
        if history.is_sound:
            checked = f"Orders read: {len(history.orders):,}. Nothing was saved."
            outcome = checked if arguments.check else _save(history, arguments)
    except Refused as refusal:
        history.errors.append(str(refusal))
    errors = [f"{why} {_HOW_TO_ANSWER[question]}" for question, why in history.questions.items()] + history.errors
    if arguments.json:
        print(json.dumps({"orders": list(map(_as_json, history.orders)), "errors": errors}, indent=2))
    elif arguments.check:
        for order in history.orders:
            print(_as_line(order))
    for warning in history.warnings:
        print(f"Warning: {warning}", file=sys.stderr)
    if errors:
        raise CommandFailed("Nothing was saved." if arguments.json else "\n".join([*errors, "Nothing was saved."]))
    print(outcome, file=sys.stderr if arguments.json else sys.stdout)


def _read(arguments: Namespace) -> History:
    vin = tidy_vin(arguments.car)
    if len(vin) > LONGEST_VIN or not vin.isprintable():
        raise Refused("bad-vin", f"--car takes a VIN or a frame number, of up to {LONGEST_VIN} characters.")
    try:
        with arguments.file.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Refused("cannot-open", f"{arguments.file}: {error.strerror}.") from error
    day_first = True if arguments.day_first else False if arguments.month_first else None
    return read_history(
        data, Choices(day_first=day_first, decimal_mark=arguments.decimal_mark, car=PastCar(vin) if vin else None)
    )


def _save(history: History, arguments: Namespace) -> str:
    from portal.commands import site

    site.require_data()
    with site.opened():
        from portal.history.saving import import_history, outcome
        from portal.shop.models import Shop

        shops = list(Shop.objects.all())
        if not shops:
            raise Refused("no-shop", "There is no shop yet. Run `baybook serve` and follow its link to set one up.")
        shop = next((one for one in shops if arguments.shop.casefold() in ("", one.name.casefold())), None)
        if shop is None:
            raise Refused("no-shop", f'No shop is called "{arguments.shop}". There are: {", ".join(map(str, shops))}.')
        name = arguments.file.name.encode(errors="replace").decode()
        plan = import_history(history, shop, arguments.unit or "", None, name)
        history.warnings += plan.warnings
        return outcome(plan)


def _as_json(order: PastOrder) -> dict[str, object]:
    return {
        "vin": order.car.vin,
        "date": order.closed_on.isoformat(),
        "odometer": order.odometer,
        "description": order.summary,
        "total": str(order.total) if order.is_total_known else None,
    }


def _as_line(order: PastOrder) -> str:
    car = order.car.vin or order.car.plate or order.car.description
    odometer = "" if order.odometer is None else f"{order.odometer:,} {order.unit}".strip()
    total = order.total if order.is_total_known else "unknown"
    return f"{order.closed_on}  {car:17}  {odometer:>10}  {total:>10}  {' '.join(order.summary.split())[:80]}"
