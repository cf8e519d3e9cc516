"""JSON Lines, written: one object for each line, with its evidence and its decision."""

import json
from collections.abc import Sequence
from typing import Any

from athar.domain import Difference, LineRecord, Page, PageRecord, Parallel, Verdict


def parallel_object(parallel: Parallel, differences: Sequence[Difference] = ()) -> dict[str, Any]:
    matches = [
        {
            "source": m.source.title,
            "author": m.source.author,
            "file": m.source.file,
            "location": m.location,
            "text": m.text,
        }
        for m in parallel.matches
    ]
    tested = [
        {"visual": d.visual, "parallel": d.edition, "wording": d.wording, "label": d.verdict}
        for d in differences
        if d.verdict is not Verdict.AGREES
    ]
    return {"state": parallel.state, "reason": parallel.reason, "matches": matches, "differences": tested}


def _object(page: Page, record: LineRecord) -> dict[str, Any]:
    line, reading, decision = record.line, record.reading, record.decision
    advice = record.standing_advice
    suggests = any(entry.suggested is not None for entry in advice.entries)
    return {
        "page": page.name,
        "folio": page.folio or None,
        "line": line.name,
        "polygon": line.polygon,
        "region": line.region,
        "visual": reading.visual if reading else "",
        "confidence": round(reading.confidence, 4) if reading else None,
        "words": [
            {
                "text": entry.text,
                "confidence": round(entry.confidence, 4),
                "polygon": record.outline(entry),
                "alternatives": [vars(choice) for choice in entry.choices],
            }
            for entry in record.advice.entries
        ],
        "alternatives": [vars(alternative) for alternative in reading.alternatives] if reading else [],
        "suggestion": {"text": advice.text, "model": advice.model} if suggests else None,
        "parallel": parallel_object(advice.parallel, advice.differences),
        "second_reading": (second := record.second_reading) and {"text": second.text, "model": second.origin},
        "second_look": record.second_look,
        "sources": [vars(citation) for citation in record.citations],
        "variants": [{"lemma": v.lemma and v.lemma[1], "reading": v.text, "source": v.origin} for v in record.variants],
        "marks": [
            {"kind": m.kind, "id": m.id, "start": m.start, "end": m.end, "value": m.value, "detail": m.detail}
            for m in record.marks(record.text)
        ],
        "conflict": [{"status": r.status, "text": r.text, "reviewer": r.reviewer} for r in record.rivals],
        "imported": [{"text": t.text, "file": t.origin, "machine": t.by_machine} for t in reversed(record.transcripts)],
        "decision": decision
        and {
            "status": decision.status,
            "text": decision.text,
            "reviewer": decision.reviewer,
            "time": decision.time.isoformat(),
        },
    }


def write(page: PageRecord) -> bytes:
    rows = (json.dumps(_object(page.page, record), ensure_ascii=False) for record in page.lines)
    return "".join(f"{row}\n" for row in rows).encode()
