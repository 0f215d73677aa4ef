"""What keeps a feature in its folder, where the compiler cannot."""

import re

from harness import ROOT

SOURCES = ROOT / "Sources"
FITNESS = SOURCES / "PacerFitness"
LOWER = ["System", "Time", "Store", "Engine", "Delivery", "Members"]
WRITE = r"\b(?:INTO|UPDATE|DELETE\s+FROM)\s+(pacer_\w+)"


def code(folder):
    text = "".join(path.read_text() for path in sorted(folder.rglob("*.swift")))
    return re.sub(r"(?m)(^| )//.*", "", text)


def features():
    """The code of each, by its name and in the order of the list."""
    folders = {path.name.lower(): path for path in FITNESS.iterdir() if path.is_dir()}
    listed = re.search(r"\[(.*?)\]", (FITNESS / "Features.swift").read_text(), re.DOTALL)[1]
    names = [name.lower() for name in re.findall(r"\.(\w+)", listed)]
    assert sorted([*names, "files"]) == sorted(folders), "each folder is one line of the list"
    return {folders[name].name: code(folders[name]) for name in names}


def calls_to_later(features):
    def declared(text):
        types = re.findall(r"\b(?:struct|class|enum|protocol|typealias) (\w+)", text)
        members = re.findall(r"(?m)^ {0,4}(?:[\w@()]+ )*?(?:func|var|let) (\w+)", text)
        cases = re.findall(r"\w+", " ".join(re.findall(r"\bcase ([\w, ]+)", text)))
        return {*types, *members, *cases}

    def offered(text):
        """Its types, and what it adds to the types of others, such as `scope.quotas`."""
        types = set(
            re.findall(r"(?m)^(?:package |final )*(?:struct|class|enum|typealias) (\w+)", text)
        )
        extensions = re.findall(r"(?ms)^extension (\w+)(.*?)^\}", text)
        added = "".join(body for name, body in extensions if name not in types)
        return types | set(re.findall(r"(?m)^  (?:package |static )*(?:func|var|let) (\w+)", added))

    known = declared("".join(code(SOURCES / f"Pacer{name}") for name in LOWER))
    names, found = list(features), []
    for index, name in enumerate(names):
        known |= declared(features[name])
        bare = re.sub(r'"[^"\\\n]*"', "", features[name])
        used = set(re.findall(r"(?<![\w.])[A-Z]\w+|(?<=\.)[a-z]\w*|\b[a-z]\w*(?=\()", bare))
        # These also have the names of settings and fields, so they count wherever they are known.
        operations = set(re.findall(r"(?:\bscope|\$\d|scope\(\w+\))\.(\w+)\.", bare))
        for later in names[index + 1 :]:
            own = set(
                re.findall(r"(?m)^  (?:package )?var (\w+): \w+ \{ \w+\(scope:", features[later])
            )
            crossed = (used - known) & offered(features[later]) | operations & own
            found += [f"{name} uses {word} of {later}" for word in sorted(crossed)]
    return found


def foreign_writes(features):
    lower = {name: code(SOURCES / f"Pacer{name}") for name in LOWER}
    parts = lower | features | {name: code(SOURCES / name) for name in ("PacerAPI", "pacer")}
    owners = {
        table: name
        for name in ["Members", *features]
        for table in re.findall(r'OwnedTable\(\s*"(\w+)"', parts[name])
    }
    owners |= {"pacer_meta": "Store", "pacer_watch": "Engine", "pacer_watch_samples": "Engine"}
    for name in ("Store", "Engine", "Delivery"):
        for script in (SOURCES / f"Pacer{name}").glob("Files/migrations/*/*.sql"):
            for table in re.findall(r"CREATE TABLE (\w+)", script.read_text()):
                owners[table] = name if owners.get(table, "Members") == "Members" else owners[table]
    return [
        f"{name} writes to {table} of {owners.get(table)}"
        for name, text in parts.items()
        for table in sorted(set(re.findall(WRITE, text)))
        # An inbox is for others to write to, as the triggers on the app's users do.
        if owners.get(table) != name and (name, table) != ("Roster", "pacer_inbox_members")
    ]


def test_a_feature_calls_only_those_before_it():
    found = features()
    assert calls_to_later(found) == []
    found["Quotas"] += "\nfunc f(_ plan: Plan) { scope.bookings.trim() }"
    assert calls_to_later(found) == [
        "Quotas uses Plan of Plans",
        "Quotas uses bookings of Bookings",
    ]


def test_only_its_owner_writes_to_a_table():
    found = features()
    assert foreign_writes(found) == []
    found["Plans"] += "UPDATE pacer_members SET tier = 'premium'"
    assert foreign_writes(found) == ["Plans writes to pacer_members of Members"]


def test_each_feature_has_the_name_of_its_folder():
    """That is how its migrations and texts are found."""
    for name, text in features().items():
        assert re.findall(r': Feature = \.init\(\s*"(\w+)"', text) == [name]


def test_the_api_and_the_commands_hold_no_sql():
    for name in ("PacerAPI", "pacer"):
        assert re.findall(r"\b(?:FROM|INTO|UPDATE) pacer_\w+", code(SOURCES / name)) == []


def test_no_state_is_shared_by_the_whole_process():
    """But for the cache of the system's zone files, which every store reads alike."""
    kinds = r"let \w+: (?:Mutex|Atomic|Mailbox)|let shared\b|var \w+[^{\n]* = "
    shared = rf"(?m)^ *(?:\w+ )*static (?:{kinds})"
    holders = [
        path.name for path in SOURCES.rglob("*.swift") if re.search(shared, path.read_text())
    ]
    assert holders == ["ZoneDatabase.swift"]
