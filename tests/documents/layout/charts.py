"""Draws the charts that tests read."""

import io

from matplotlib.figure import Figure

PORTS = ["Leith", "Oban", "Wick", "Brora"]
YEARS = ["2019", "2020", "2021", "2022"]
SERIES = {"Ferries": [73, 41, 58, 26], "Trawlers": [19, 64, 33, 87]}
SHARES = [43, 27, 18, 12]
KINDS = ("column", "bar", "grouped", "stacked", "line", "pie")


def chart(kind, *, printed=True):
    figure = Figure(figsize=(6.4, 4.2), layout="constrained")
    axes = figure.subplots()
    axes.set_title("Harbour arrivals")
    if kind == "pie":
        axes.pie(SHARES, labels=PORTS, autopct="%.0f%%" if printed else None)
        return figure
    if kind == "bar":
        bars = axes.barh(PORTS, SERIES["Ferries"])
        axes.set_xlabel("Ferries")
        axes.bar_label(bars) if printed else None
        return figure
    for n, (name, values) in enumerate(list(SERIES.items())[: 1 if kind == "column" else 2]):
        if kind == "line":
            axes.plot(values, label=name)
            for point in enumerate(values) if printed else ():
                axes.annotate(point[1], point, (0, 6), textcoords="offset points", ha="center")
            continue
        places = [x + (0.4 * n - 0.2) * (kind == "grouped") for x in range(4)]
        feet = SERIES["Ferries"] if n and kind == "stacked" else 0
        bars = axes.bar(places, values, 0.4, bottom=feet, label=name)
        if printed:
            axes.bar_label(bars, label_type="center" if kind == "stacked" else "edge")
    axes.set_xticks(range(4), YEARS if kind == "line" else PORTS)
    if kind == "column":
        axes.set_ylabel("Ferries")
    else:
        figure.legend(loc="outside right upper")
    return figure


def values_of(kind):
    """By category and series."""
    if kind == "pie":
        return {(port, "Share"): share for port, share in zip(PORTS, SHARES, strict=True)}
    return {
        (category, name): value
        for name, values in list(SERIES.items())[: 1 if kind in ("column", "bar") else 2]
        for category, value in zip(YEARS if kind == "line" else PORTS, values, strict=True)
    }


def unreadable():
    """Its two series have no legend."""
    figure = chart("grouped", printed=False)
    figure.legends.clear()
    return figure


def as_file(figure, format="pdf"):
    figure.savefig(file := io.BytesIO(), format=format, dpi=130)
    return file.getvalue()
