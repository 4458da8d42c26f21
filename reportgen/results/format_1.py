"""Results of format 1, which held their own sentences, as today's. The sentences become `wording`."""

from reportgen.core.versioned import Payload

SENTENCES = ("finding", "headlines", "departures")


def experiment(old: Payload) -> Payload:
    claims = {str(number): claim for number, claim in enumerate(old["claims"], 1)}
    return {key: value for key, value in old.items() if key not in SENTENCES} | {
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
