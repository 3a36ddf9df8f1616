"""A PDF's form fields, typed notes and drawn tick boxes, as words beside their labels."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from stackroom.documents.layout.page_content import PageContent, Token
from stackroom.documents.layout.shapes import Rect, overlap_x, overlap_y
from stackroom.documents.pdf.pdf_file import (
    annotation_text,
    form_environment,
    has_appearance,
    place_of,
    shown_annotations,
    text_value,
    wide_string,
)
from stackroom.documents.symbols import TICKED, UNTICKED, tick_box

_TICKABLE = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_LISTS = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_TICK = re.compile(r"[xX×✓✔✕✖✗✘√●•■]")
_LABEL_REACH = 2.5  # Ems between a tick box and its label.
_LETTER_WIDTH = 0.5  # Ems.
_MOST_SQUARES = 400  # More make a chart or a pattern.


@dataclass(frozen=True, slots=True)
class Field:
    place: Rect
    text: str | None  # None where its appearance says it better, and is read with the page.


def take_fields(page: pdfium.PdfPage) -> list[Field]:
    """Those whose value is read are hidden, so that the page does not also draw them."""
    fields = []
    with form_environment(page) as form:
        for annotation in shown_annotations(page):
            kind = raw.FPDFAnnot_GetSubtype(annotation)
            if kind == raw.FPDF_ANNOT_WIDGET:
                text = _value(form, annotation)
            elif kind == raw.FPDF_ANNOT_FREETEXT:
                text = None if has_appearance(annotation) else annotation_text(annotation)
            else:
                continue
            fields.append(Field(place_of(page, annotation), text and " ".join(text.split())))
            if text is not None:
                raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
    return fields


def _value(form: Any, widget: Any) -> str | None:
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    value = wide_string(raw.FPDFAnnot_GetFormFieldValue, form, widget)
    if kind in _TICKABLE:
        state = text_value(widget, "AS")
        if not state and kind == raw.FPDF_FORMFIELD_CHECKBOX:
            state = text_value(widget, "V")
        return tick_box(state not in ("", "Off") or raw.FPDFAnnot_IsChecked(form, widget))
    if kind in _LISTS:
        labels = [
            wide_string(raw.FPDFAnnot_GetOptionLabel, form, widget, index)
            for index in range(raw.FPDFAnnot_GetOptionCount(form, widget))
            if raw.FPDFAnnot_IsOptionSelected(form, widget, index)
        ]
        return ", ".join(labels) or value
    if kind != raw.FPDF_FORMFIELD_TEXTFIELD or not value:
        return None
    if raw.FPDFAnnot_GetFormFieldFlags(form, widget) & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
        return ""
    # A script may have drawn 0.15 as 15%.
    event = raw.FPDF_ANNOT_AACTION_FORMAT
    script = wide_string(raw.FPDFAnnot_GetFormAdditionalActionJavaScript, form, widget, event)
    return None if script and has_appearance(widget) else value


def with_fields(content: PageContent, fields: Sequence[Field]) -> PageContent:
    """A file draws its fields after all else, which would make them a column of their own."""
    if not (fields or content.artwork.squares):
        return content
    tokens = list(content.tokens)
    size = median([token.size for token in tokens] or [10])
    like = Token(
        "", 0, 0, 0, 0, size, False, tokens[0].turns if tokens else 0, 0, content.number, 100, ()
    )
    rects = content.frame.rects(np.array([field.place for field in fields]).reshape(-1, 4)).tolist()
    placed = [(Rect(*rect), field.text) for rect, field in zip(rects, fields, strict=True)]
    drawn = dict(_drawn_boxes(content, [rect for rect, _ in placed]))
    for rect, text in sorted(
        [*placed, *drawn.items()], key=lambda each: (each[0].top, each[0].left)
    ):
        own = []
        if text is None or text in (TICKED, UNTICKED):
            own = [
                token
                for token in tokens
                if rect.holds(token) and (not text or len(token.text) == 1)
            ]
            tokens = [token for token in tokens if token not in own]
        if text is not None:
            own = (
                [_token(text, rect, like._replace(place=content.frame.place(rect)))] if text else []
            )
        if own:
            _insert(own, tokens)
    art = content.artwork
    rules, curves, panels = (
        [mark for mark in marks if not any(_is_inside(mark, box) for box in drawn)]
        for marks in (art.rules, art.curves, art.panels)
    )
    return replace(
        content,
        tokens=[token._replace(order=order) for order, token in enumerate(tokens)],
        artwork=replace(art, rules=rules, curves=curves, panels=panels),
    )


def _token(text: str, rect: Rect, like: Token) -> Token:
    """Its box is the whole field. For layout it takes about the room that its text would."""
    height = 1.15 * like.size
    top = rect.top + min(rect.height - height, height) / 2
    width = rect.width if len(text) == 1 else _LETTER_WIDTH * like.size * len(text)
    right = rect.left + min(rect.width, width, 2 * like.size * len(text))
    return like._replace(text=text, left=rect.left, top=top, right=right, bottom=top + height)


def _insert(own: list[Token], tokens: list[Token]) -> None:
    """After the word on its left or above it. A tick box goes against the nearer label."""
    first = own[0]
    level = [(n, t) for n, t in enumerate(tokens) if overlap_y(t, first) > 0.4 * t.size]
    if level and first.text in (TICKED, UNTICKED):
        index, label = max(
            level, key=lambda each: overlap_x(each[1], first) + (each[1].left > first.left)
        )
        if -overlap_x(label, first) < _LABEL_REACH * label.size and label.text != first.text:
            space, is_after = 0.25 * label.size, label.left < first.left
            left, right = (
                (label.right + space, first.right) if is_after else (first.left, label.left - space)
            )
            tick = first._replace(left=left, right=right, top=label.top, bottom=label.bottom)
            tokens.insert(index + is_after, tick)
            return
    before = [(t.left, n) for n, t in level if t.left < first.left]
    above = [(t.bottom, n) for n, t in enumerate(tokens) if t.bottom < first.bottom]
    index = max(before or above, default=(0, -1))[1] + 1
    tokens[index:index] = own


def _drawn_boxes(content: PageContent, fields: Sequence[Rect]) -> Iterator[tuple[Rect, str]]:
    """Small squares that stand alone beside a word, and hold nothing but a tick."""
    art = content.artwork
    squares = {Rect(*map(round, square)): square for square in art.squares}.values()
    for square in squares if len(squares) < _MOST_SQUARES else ():
        near = square.grown(1)
        if sum(map(near.touches, squares)) > 1 or any(map(near.holds, fields)):
            continue
        level = [
            t for t in content.tokens if overlap_y(t, square) > 0.4 * min(t.size, square.height)
        ]
        inside = [token for token in level if square.holds(token)]
        is_labelled = any(0 < -overlap_x(t, square) < _LABEL_REACH * t.size for t in level)
        if is_labelled and all(_TICK.fullmatch(token.text) for token in inside):
            strokes = [mark for mark in art.curves if _is_inside(mark, square)]
            strokes += [mark for mark in art.panels if _is_inside(mark, square.grown(-4))]
            yield square, tick_box(bool(inside or strokes))


def _is_inside(mark: Rect, box: Rect) -> bool:
    return box.grown(3).holds(mark) and max(mark.width, mark.height) < box.width + 6
