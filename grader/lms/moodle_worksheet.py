"""The words of Moodle's offline grading worksheet, which is both a roster and a gradebook.

They are in English, German, French, Spanish, Portuguese and Italian, where those differ.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import datetime

from grader.core.tables import has_heading
from grader.lms.layouts.upload import local_time

IDENTIFIER = ("Identifier", "Identifiant", "Identificador", "Identificativo", "ID")
NAME = (
    *("Full name", "Vollständiger Name", "Nom complet", "Nombre completo", "Nome completo"),
    "Nome",
)
EMAIL = (
    *("Email address", "E-Mail-Adresse", "Adresse de courriel", "Dirección de correo"),
    *("E-mail", "Endereço de email", "Indirizzo email"),
)
STATUS = ("Status", "Statut", "Estado", "Stato")
GROUP = ("Group", "Gruppe", "Groupe", "Grupo", "Gruppo")
GRADE = ("Grade", "Bewertung", "Note", "Calificación", "Avaliação", "Nota", "Valutazione")
MAXIMUM = (
    *("Maximum grade", "Bestwertung", "Note maximale", "Calificación máxima", "Nota máxima"),
    "Valutazione massima",
)
CHANGEABLE = (
    *("Grade can be changed", "Bewertung kann geändert werden", "La note peut être modifiée"),
    *("La calificación puede ser cambiada", "A nota pode ser alterada"),
    "La valutazione può essere cambiata",
)
GRADED_AT = (
    *("Last modified (grade)", "Zuletzt geändert (Bewertung)", "Dernière modification (note)"),
    *("Última modificación (calificación)", "Última atualização (avaliação)"),
    *("Última modificação (nota)", "Ultima modifica (valutazione)"),
)
SUBMITTED_AT = (
    *("Last modified (submission)", "Zuletzt geändert (Abgabe)"),
    *("Dernière modification (travail remis)", "Última modificación (entrega)"),
    *("Última atualização (submissão)", "Última modificação (envio)"),
    "Ultima modifica (consegna)",
)
NO = ("no", "nein", "non", "não")

_LATE = re.compile(
    r"\d.* (late|später|zu spät|después|de retraso|atrasado|in ritardo)\b|en retard de \d",
    re.IGNORECASE,
)
# How each month's name starts.
_MONTHS = (
    *("jan|jän|ene|gen", "feb|fév|fev", "mar|mär", "apr|avr|abr", "may|mai|mag", "jun|juin|giu"),
    *("jul|juil|lug", "aug|aoû|ago", "sep|set", "oct|okt|out|ott", "nov", "dec|dez|déc|dic"),
)
# As in "Montag, 2. März 2026, 21:05" and "lunes, 2 de marzo de 2026, 21:05".
_DAY_FIRST = re.compile(
    r"\D*(?P<day>\d\d?)\.? (?:de )?(?P<month>[^\W\d]+)\.? (?:de )?(?P<year>\d{4})\D+(?P<clock>.+)"
)


def is_header(cells: Sequence[str]) -> bool:
    return has_heading(*IDENTIFIER)(cells) and has_heading(*GRADE)(cells)


def participant_number(identifier: str) -> str:
    """731, from `Participant 731` in any language."""
    found = re.fullmatch(r"\D*(\d+)", identifier)
    return found[1] if found else ""


def says_late(status: str) -> bool:
    return bool(_LATE.search(status))


def submission_time(text: str) -> datetime | None:
    """None if it cannot be read beyond doubt."""
    if found := _DAY_FIRST.fullmatch(text):
        for month, starts in enumerate(_MONTHS, 1):
            if re.match(starts, found["month"], re.IGNORECASE):
                return local_time(f"{found['year']}-{month}-{found['day']} {found['clock']}")
    return local_time(text)
