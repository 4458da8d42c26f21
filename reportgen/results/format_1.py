"""Results of format 1, which held their own sentences, as today's. The sentences become `wording`."""

from reportgen.core.versioned import Payload

SENTENCES = ("finding", "headlines", "departures")


def _picture(old: Payload) -> Payload:
    """Its edges ran between two points, and now run between two nodes, the earlier one first."""
    points = [node["at"] for node in old["nodes"]]
    edges = []
    for edge in old["edges"]:
        start, end = sorted((points.index(edge["from"]), points.index(edge["to"])))
        edges.append({"start": start, "end": end, "share": edge["share"]})
    return {"nodes": old["nodes"], "edges": edges}


def experiment(old: Payload) -> Payload:
    claims = {str(number): claim for number, claim in enumerate(old["claims"], 1)}
    facts = old["facts"]
    if "pictures" in facts:
        facts = facts | {"pictures": [_picture(picture) for picture in facts["pictures"]]}
    return {key: value for key, value in old.items() if key not in SENTENCES} | {
        "facts": facts,
        "wording": {key: old[key] for key in SENTENCES} | {"claims": claims},
        "claims": [
            {"paper": claim["paper"], "name": name, "verdict": claim["verdict"], "table": claim["table"]}
            for name, claim in claims.items()
        ],
        "certificates": [
            one | {"met": None not in (one["worst"], one["bound"]) and one["worst"] <= one["bound"]}
            for one in old["certificates"]
        ],
        "tolerances": {},
    }


def method(old: Payload) -> Payload:
    steps = [step["text"] for step in old["example"]]
    return {
        "example": [{"table": step["table"], "values": {}} for step in old["example"]],
        "source": old["source"],
        "wording": {"title": old["title"], "summary": old["summary"], "steps": steps},
    }
