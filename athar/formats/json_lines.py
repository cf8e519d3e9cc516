"""JSON Lines, written: one object for each line, with its evidence and its decision."""

import json
from typing import Any

from athar.domain import LineRecord, PageRecord


def _object(page: str, record: LineRecord) -> dict[str, Any]:
    line, reading, decision = record.line, record.reading, record.decision
    advice = record.standing_advice
    suggests = any(entry.suggested is not None for entry in advice.entries)
    return {
        "page": page,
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
        "parallel": {"state": "abstain", "matches": []},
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
    rows = (json.dumps(_object(page.page.name, record), ensure_ascii=False) for record in page.lines)
    return "".join(f"{row}\n" for row in rows).encode()
